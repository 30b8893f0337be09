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


htmllabelinfo = table("htmllabelinfo", None, "indexid languageid", "labelname", index="indexid")
htmllabelindex = table("htmllabelindex", "id", texts="indexdesc")

workflow_bill = table("workflow_bill", "id", "namelabel", "tablename detailkeyfield detailtablename")
workflow_billfield = table(
    "workflow_billfield",
    "id",
    "billid fieldlabel type viewtype pubchoiceid",
    "fieldname fielddbtype fieldhtmltype detailtable",
    decimals="dsporder",
    index="billid",
)
workflow_billdetailtable = table("workflow_billdetailtable", "id", "billid orderid", "tablename title")
workflow_selectitem = table(
    "workflow_selectitem",
    "id",
    "fieldid isbill selectvalue",
    "selectname cancel",
    decimals="listorder",
    index="fieldid",
)
mode_selectitempagedetail = table("mode_selectitempagedetail", "id", "mainid cancel", "name")
mode_browser = table("mode_browser", "id", "customid", "showname")
mode_custombrowser = table("mode_custombrowser", "id", "formid")
mode_custombrowserdspfield = table("mode_custombrowserdspfield", "id", "customid fieldid", "istitle")

workflow_type = table("workflow_type", "id", "dsporder", "typename")
workflow_base = table(
    "workflow_base",
    "id",
    "workflowtype formid version activeversionid dsporder",
    "workflowname workflowdesc isbill isvalid istemplate issavecheckform custompage",
)
workflow_nodebase = table("workflow_nodebase", "id", "", "nodename isstart isend isreject")
workflow_flownode = table(
    "workflow_flownode", None, "workflowid nodeid nodeorder", "nodetype notseeeachother", index="workflowid nodeid"
)
workflow_nodelink = table(
    "workflow_nodelink", "id", "workflowid nodeid destnodeid linkorder wfrequestid", "linkname isreject", "conditioncn"
)
workflow_nodegroup = table("workflow_nodegroup", "id", "nodeid", "groupname")
workflow_groupdetail = table("workflow_groupdetail", "id", "groupid type objid", "signorder jobobj", "conditioncn")
workflow_hrmoperator = table("workflow_hrmoperator", None, "", "groupdetailid groupid objid")
workflow_nodeform = table("workflow_nodeform", None, "nodeid fieldid", "isview isedit ismandatory", index="nodeid")
workflow_agent = table(
    "workflow_agent", "agentid", "workflowid beagenterid agenterid", "begindate begintime enddate endtime agenttype"
)

workflow_datainput_entry = table("workflow_datainput_entry", "id", "workflowid", "triggername triggerfieldname type")
workflow_datainput_main = table("workflow_datainput_main", "id", "entryid orderid", "datasourcename")
workflow_datainput_table = table("workflow_datainput_table", "id", "datainputid", "tablename alias")
workflow_datainput_field = table(
    "workflow_datainput_field", "id", "datainputid tableid type", "dbfieldname pagefieldname"
)
workflow_nodefieldattr = table("workflow_nodefieldattr", None, "fieldid formid nodeid caltype", lobs="attrcontent")
workflow_viewattrlinkage = table(
    "workflow_viewattrlinkage", None, "workflowid nodeid", "selectfieldid selectfieldvalue changefieldids viewattr"
)
workflow_formdetailinfo = table("workflow_formdetailinfo", None, "formid", "rowcalstr colcalstr maincalstr")

workflow_requestbase = table(
    "workflow_requestbase",
    "requestid",
    "workflowid creater creatertype lastoperator lastnodeid currentnodeid requestlevel deleted currentstatus",
    "requestname requestmark createdate createtime lastoperatedate lastoperatetime lastnodetype currentnodetype status",
    index="creater workflowid createdate",
)
workflow_currentoperator = table(
    "workflow_currentoperator",
    "id",
    "requestid workflowid workflowtype nodeid userid usertype takisremark islasttimes iscomplete viewtype groupid"
    " agentorbyagentid",
    "isremark preisremark receivedate receivetime operatedate operatetime isbereject isprocessed agenttype",
    index="requestid,userid userid,usertype,islasttimes,isremark",
)
workflow_requestlog = table(
    "workflow_requestlog",
    "logid",
    "requestid workflowid nodeid destnodeid operator operatortype operatordept agentorbyagentid",
    "logtype operatedate operatetime agenttype",
    "remark receivedpersons",
    index="requestid operator,logtype",
)
workflow_superviseoperator = table(
    "workflow_superviseoperator", "id", "requestid workflowid userid usertype", index="userid"
)
