"""E9's tables, with the columns that the demo fills. As in E9, there are no foreign keys."""

import sqlalchemy as sa

metadata = sa.MetaData()


def _table(name: str, key: str | None, ints: str = "", texts: str = "", lobs: str = "", index: str = "") -> sa.Table:
    kinds = ((ints, sa.Integer()), (texts, sa.String(200)), (lobs, sa.Text()))
    return sa.Table(
        name,
        metadata,
        *([sa.Column(key, sa.Integer, primary_key=True)] if key else []),
        *(sa.Column(column, kind, index=column in index.split()) for names, kind in kinds for column in names.split()),
        mysql_charset="utf8mb4",
    )


hrmsubcompany = _table("hrmsubcompany", "id", "companyid supsubcomid showorder", "subcompanyname canceled")
hrmdepartment = _table(
    "hrmdepartment", "id", "subcompanyid1 supdepid showorder", "departmentmark departmentname canceled"
)
hrmjobtitles = _table("hrmjobtitles", "id", "", "jobtitlemark jobtitlename")
hrmresource = _table(
    "hrmresource",
    "id",
    "status seclevel departmentid subcompanyid1 jobtitle managerid accounttype belongto systemlanguage",
    "lastname loginid workcode telephone mobile email managerstr",
    index="loginid",
)
hrmresourcemanager = _table("hrmresourcemanager", "id", "seclevel status", "loginid lastname")
hrmroles = _table("hrmroles", "id", "", "rolesmark rolesname")
hrmrolemembers = _table(
    "hrmrolemembers", "id", "roleid resourcetype seclevelfrom seclevelto", "resourceid rolelevel jobtitlelevel subdepid"
)
cus_fielddata = _table("cus_fielddata", "seqorder", "scopeid id", "scope field0 field1")

workflow_type = _table("workflow_type", "id", "dsporder", "typename")
workflow_base = _table("workflow_base", "id", "workflowtype version activeversionid", "workflowname isvalid")
workflow_nodebase = _table("workflow_nodebase", "id", "", "nodename isstart isend")
workflow_flownode = _table("workflow_flownode", None, "workflowid nodeid nodeorder", "nodetype")
workflow_nodelink = _table("workflow_nodelink", "id", "workflowid nodeid destnodeid", "linkname isreject")
workflow_nodegroup = _table("workflow_nodegroup", "id", "nodeid", "groupname")
workflow_groupdetail = _table("workflow_groupdetail", "id", "groupid type objid")
workflow_hrmoperator = _table("workflow_hrmoperator", None, "", "groupdetailid groupid objid")

workflow_requestbase = _table(
    "workflow_requestbase",
    "requestid",
    "workflowid creater creatertype lastoperator lastnodeid currentnodeid requestlevel deleted currentstatus",
    "requestname requestmark createdate createtime lastoperatedate lastoperatetime lastnodetype currentnodetype status",
)
workflow_currentoperator = _table(
    "workflow_currentoperator",
    "id",
    "requestid workflowid workflowtype nodeid userid usertype takisremark islasttimes iscomplete viewtype",
    "isremark preisremark receivedate receivetime operatedate operatetime isbereject isprocessed",
    index="requestid userid",
)
workflow_requestlog = _table(
    "workflow_requestlog",
    "logid",
    "requestid workflowid nodeid destnodeid operator operatortype operatordept",
    "logtype operatedate operatetime",
    "remark",
    index="requestid",
)
