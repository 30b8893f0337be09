"""E9's tables. As in E9, there are no foreign keys.

The demo leaves some columns and tables empty. They are here so that rows written for a real E9 can be inserted.
"""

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

workflow_bill = table("workflow_bill", "id", "namelabel", "tablename detailkeyfield detailtablename formdes")
workflow_billfield = table(
    "workflow_billfield",
    "id",
    "billid fieldlabel type viewtype pubchoiceid childfieldid",
    "fieldname fielddbtype fieldhtmltype detailtable qfws selectitemtype",
    decimals="dsporder",
    index="billid",
)
workflow_billdetailtable = table("workflow_billdetailtable", "id", "billid orderid", "tablename title")
workflow_selectitem = table(
    "workflow_selectitem",
    "id",
    "fieldid isbill selectvalue pubid",
    "selectname cancel isdefault childitemid",
    decimals="listorder",
    index="fieldid",
)
mode_selectitempagedetail = table("mode_selectitempagedetail", "id", "mainid cancel disorder pid", "name")
workflow_browserurl = table("workflow_browserurl", "id", "labelid", "tablename columname keycolumname fielddbtype")
mode_browser = table("mode_browser", "id", "customid", "showname")
mode_custombrowser = table("mode_custombrowser", "id", "formid")
mode_custombrowserdspfield = table("mode_custombrowserdspfield", "id", "customid fieldid", "istitle")

workflow_type = table("workflow_type", "id", "dsporder", "typename typedesc")
workflow_base = table(
    "workflow_base",
    "id",
    "workflowtype formid version activeversionid dsporder subcompanyid",
    "workflowname workflowdesc isbill isvalid istemplate issavecheckform custompage versiondescription",
)
workflow_nodebase = table("workflow_nodebase", "id", "totalgroups", "nodename isstart isend isreject nodeattribute")
workflow_flownode = table(
    "workflow_flownode", None, "workflowid nodeid nodeorder", "nodetype notseeeachother", index="workflowid nodeid"
)
workflow_nodelink = table(
    "workflow_nodelink",
    "id",
    "workflowid nodeid destnodeid linkorder wfrequestid nodepasshour nodepassminute",
    "linkname isreject newrule",
    "condition conditioncn",
)
workflow_nodegroup = table("workflow_nodegroup", "id", "nodeid canview", "groupname")
workflow_groupdetail = table(
    "workflow_groupdetail",
    "id",
    "groupid type objid level_n level2_n bhxj",
    "signorder jobobj",
    "conditioncn",
    "orders",
)
workflow_hrmoperator = table(
    "workflow_hrmoperator", None, "", "groupdetailid groupid objid signorder", decimals="orders"
)
workflow_nodeform = table("workflow_nodeform", None, "nodeid fieldid", "isview isedit ismandatory", index="nodeid")
workflow_agent = table(
    "workflow_agent", "agentid", "workflowid beagenterid agenterid", "begindate begintime enddate endtime agenttype"
)
workflow_urgerdetail = table(
    "workflow_urgerdetail", "id", "workflowid utype objid level_n level2_n bhxj", "jobobj", "conditions conditioncn"
)
workflow_monitor_bound = table("workflow_monitor_bound", None, "monitorhrmid workflowid isview")

workflow_datainput_entry = table(
    "workflow_datainput_entry", "id", "workflowid enable", "triggername triggerfieldname type detailindex"
)
workflow_datainput_main = table(
    "workflow_datainput_main", "id", "entryid orderid iscycle", "datasourcename orderstr", "whereclause"
)
workflow_datainput_table = table("workflow_datainput_table", "id", "datainputid formid", "tablename alias")
workflow_datainput_field = table(
    "workflow_datainput_field", "id", "datainputid tableid type pagefieldindex", "dbfieldname pagefieldname"
)
workflow_nodefieldattr = table("workflow_nodefieldattr", None, "fieldid formid nodeid caltype", lobs="attrcontent")
workflow_viewattrlinkage = table(
    "workflow_viewattrlinkage", None, "workflowid nodeid", "selectfieldid selectfieldvalue changefieldids viewattr"
)
workflow_formdetailinfo = table("workflow_formdetailinfo", None, "formid", "rowcalstr colcalstr maincalstr")

workflow_requestbase = table(
    "workflow_requestbase",
    "requestid",
    "workflowid creater creatertype lastoperator lastnodeid currentnodeid requestlevel deleted currentstatus"
    " mainrequestid",
    "requestname requestmark createdate createtime lastoperatedate lastoperatetime lastnodetype currentnodetype status"
    " requestnamenew",
    index="creater workflowid createdate",
)
workflow_currentoperator = table(
    "workflow_currentoperator",
    "id",
    "requestid workflowid workflowtype nodeid userid usertype takisremark islasttimes iscomplete viewtype groupid"
    " agentorbyagentid groupdetailid showorder",
    "isremark preisremark receivedate receivetime operatedate operatetime isbereject isprocessed agenttype",
    index="requestid,userid userid,usertype,islasttimes,isremark",
)
workflow_requestlog = table(
    "workflow_requestlog",
    "logid",
    "requestid workflowid nodeid destnodeid operator operatortype operatordept agentorbyagentid",
    "logtype operatedate operatetime agenttype annexdocids signdocids signworkflowids clientip",
    "remark receivedpersons receivedpersonids",
    index="requestid operator,logtype",
)
workflow_superviseoperator = table(
    "workflow_superviseoperator",
    "id",
    "requestid workflowid workflowtype userid usertype nodeid groupdetailid",
    "nodetype receivedate receivetime logtype",
    index="userid",
)
workflow_nownode = table("workflow_nownode", None, "requestid nownodeid nownodetype nownodeattribute")
workflow_requestdeletelog = table(
    "workflow_requestdeletelog", None, "request_id operate_userid workflow_id", "request_name operate_date"
)
