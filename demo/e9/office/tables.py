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

cptcapitalstate = table("cptcapitalstate", "id", "", "name issystem")
cptcapitaltype = table("cptcapitaltype", "id", "", "name")
cptcapital = table(
    "cptcapital",
    "id",
    "datatype capitaltypeid stateid resourceid departmentid blongdepartment blongsubcompany",
    "mark name capitalspec isdata sptcount location selectdate",
    decimals="capitalnum startprice",
    index="resourceid",
)

meetingroom = table("meetingroom", "id", "subcompanyid", "name status")
meeting = table(
    "meeting",
    "id",
    "caller contacter creater repeattype meetingstatus",
    "name address customizeaddress begindate begintime enddate endtime cancel",
    "hrmmembers",
)
meeting_member2 = table("meeting_member2", "id", "meetingid membertype memberid", index="memberid")

docdetail = table("docdetail", "id", "doccreaterid ownerid ishistory", "docsubject doccreatedate docstatus")
shareinnerdoc = table("shareinnerdoc", "id", "sourceid type content seclevel seclevelmax sharelevel", index="content")

modetreefield = table("modetreefield", "id", "superfieldid isdelete", "treefieldname")
modeinfo = table("modeinfo", "id", "formid modetype isdelete", "modename modedesc")

ecology_biz_ec = table("ecology_biz_ec", "id", "", "appid name")
