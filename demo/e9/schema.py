"""E9's tables, with the columns that the demo fills. As in E9, there are no foreign keys."""

import sqlalchemy as sa

metadata = sa.MetaData()


def table(
    name: str,
    key: str | None,
    ints: str = "",
    texts: str = "",
    lobs: str = "",
    decimals: str = "",
    index: str = "",
) -> sa.Table:
    """Columns are divided by spaces, and so are indexes. A comma joins the columns of one index."""
    kinds = ((ints, sa.Integer()), (texts, sa.String(200)), (lobs, sa.Text()), (decimals, sa.Numeric(15, 2)))
    return sa.Table(
        name,
        metadata,
        *([sa.Column(key, sa.Integer, primary_key=True)] if key else []),
        *(sa.Column(column, kind) for names, kind in kinds for column in names.split()),
        *(sa.Index(f"ix_{name}_{number}", *columns.split(",")) for number, columns in enumerate(index.split())),
        mysql_charset="utf8mb4",
    )


hrmsubcompany = table("hrmsubcompany", "id", "companyid supsubcomid showorder", "subcompanyname canceled")
hrmdepartment = table(
    "hrmdepartment", "id", "subcompanyid1 supdepid showorder", "departmentmark departmentname canceled"
)
hrmjobtitles = table("hrmjobtitles", "id", "", "jobtitlemark jobtitlename")
hrmresource = table(
    "hrmresource",
    "id",
    "status seclevel departmentid subcompanyid1 jobtitle managerid accounttype belongto systemlanguage",
    "lastname loginid workcode telephone mobile email managerstr",
    index="loginid",
)
hrmresourcemanager = table("hrmresourcemanager", "id", "seclevel status", "loginid lastname")
hrmroles = table("hrmroles", "id", "", "rolesmark rolesname")
hrmrolemembers = table(
    "hrmrolemembers", "id", "roleid resourcetype seclevelfrom seclevelto", "resourceid rolelevel jobtitlelevel subdepid"
)
cus_fielddata = table("cus_fielddata", "seqorder", "scopeid id", "scope field0 field1")

workflow_type = table("workflow_type", "id", "dsporder", "typename")
workflow_base = table("workflow_base", "id", "workflowtype version activeversionid", "workflowname isvalid")
workflow_nodebase = table("workflow_nodebase", "id", "", "nodename isstart isend")
workflow_flownode = table("workflow_flownode", None, "workflowid nodeid nodeorder", "nodetype")
workflow_nodelink = table("workflow_nodelink", "id", "workflowid nodeid destnodeid", "linkname isreject")
workflow_nodegroup = table("workflow_nodegroup", "id", "nodeid", "groupname")
workflow_groupdetail = table("workflow_groupdetail", "id", "groupid type objid")
workflow_hrmoperator = table("workflow_hrmoperator", None, "", "groupdetailid groupid objid")

workflow_requestbase = table(
    "workflow_requestbase",
    "requestid",
    "workflowid creater creatertype lastoperator lastnodeid currentnodeid requestlevel deleted currentstatus",
    "requestname requestmark createdate createtime lastoperatedate lastoperatetime lastnodetype currentnodetype status",
)
workflow_currentoperator = table(
    "workflow_currentoperator",
    "id",
    "requestid workflowid workflowtype nodeid userid usertype takisremark islasttimes iscomplete viewtype",
    "isremark preisremark receivedate receivetime operatedate operatetime isbereject isprocessed",
    index="requestid userid",
)
workflow_requestlog = table(
    "workflow_requestlog",
    "logid",
    "requestid workflowid nodeid destnodeid operator operatortype operatordept",
    "logtype operatedate operatetime",
    "remark",
    index="requestid",
)
