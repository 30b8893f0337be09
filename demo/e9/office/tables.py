"""E9's tables of leave, attendance, assets, meetings, documents and modules."""

from demo.e9.schema import table

kq_leaverules = table("kq_leaverules", "id", "minimumunit balanceenable isenable isdelete", "leavename")
kq_balanceofleave = table(
    "kq_balanceofleave",
    "id",
    "resourceid leaverulesid isdelete",
    "belongyear effectivedate expirationdate",
    decimals="baseamount extraamount usedamount baseamount2 extraamount2 usedamount2 tiaoxiuamount",
    index="resourceid",
)
kq_format_total = table(
    "kq_format_total",
    None,
    "resourceid workdays belate belatemins gravebelate gravebelatemins leaveeearly leaveearlymins graveleaveearly"
    " graveleaveearlymins absenteeism forgotcheck leavemins",
    "kqdate",
    decimals="attendancedays",
    index="resourceid",
)
kq_flow_split_leave = table(
    "kq_flow_split_leave",
    None,
    "",
    "requestid resourceid newleavetype belongdate leavebackrequestid",
    decimals="duration",
)

cptcapitalstate = table("cptcapitalstate", "id", "", "name description issystem")
cptcapitaltype = table("cptcapitaltype", "id", "", "name description typecode")
cptcapitalassortment = table(
    "cptcapitalassortment", "id", "supassortmentid", "assortmentname assortmentmark supassortmentstr"
)
cptcapital = table(
    "cptcapital",
    "id",
    "datatype capitaltypeid stateid resourceid departmentid blongdepartment blongsubcompany capitalgroupid",
    "mark name capitalspec isdata sptcount location selectdate stockindate fnamark",
    decimals="capitalnum startprice frozennum depreyear",
    index="resourceid",
)
cptuselog = table(
    "cptuselog", "id", "capitalid useresourceid usedeptid userequest", "usedate usestatus", decimals="usecount"
)

meetingroom = table("meetingroom", "id", "subcompanyid", "name status")
meeting = table(
    "meeting",
    "id",
    "caller contacter creater repeattype meetingstatus requestid",
    "name address customizeaddress begindate begintime enddate endtime cancel",
    "hrmmembers",
)
meeting_member2 = table("meeting_member2", "id", "meetingid membertype memberid", "isattend", index="memberid")

docdetail = table("docdetail", "id", "doccreaterid ownerid ishistory seccategory", "docsubject doccreatedate docstatus")
shareinnerdoc = table("shareinnerdoc", "id", "sourceid type content seclevel seclevelmax sharelevel", index="content")
docimagefile = table("docimagefile", None, "docid imagefileid versionid")
imagefile = table("imagefile", "imagefileid", "", "imagefilename filerealpath")

modetreefield = table("modetreefield", "id", "superfieldid isdelete", "treefieldname")
modeinfo = table("modeinfo", "id", "formid modetype isdelete", "modename modedesc")
moderightinfo = table("moderightinfo", "id", "modeid righttype")

ecology_biz_ec = table("ecology_biz_ec", "id", "", "appid name")
systemset = table("systemset", None, "", "oaaddress")
