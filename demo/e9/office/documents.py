"""Documents, shared in every way that E9 has."""

from datetime import date, timedelta

from demo.e9.office import tables
from demo.e9.office.shares import BRANCH, DEPARTMENT, EVERYONE, PERSON, grant, to_role
from demo.e9.organisation import Staff
from demo.e9.rows import Row, Rows

_FOR_EVERYONE = {
    "人力资源部": [
        "员工手册",
        "考勤管理制度",
        "休假管理办法",
        "绩效考核管理办法",
        "新员工入职指南",
        "内部推荐奖励办法",
    ],
    "财务部": ["费用报销管理制度", "差旅费报销标准", "发票开具与报销须知", "备用金管理办法"],
    "行政部": ["印章使用管理规定", "会议室使用规范", "固定资产管理制度", "公务用车管理办法", "节假日放假安排通知"],
    "信息部": ["信息安全管理制度", "VPN使用指南", "OA系统操作手册"],
    "采购部": ["采购管理制度", "供应商准入管理办法"],
}


def add_documents(rows: Rows, staff: Staff, roles: dict[str, int], today: date) -> None:
    def add(subject: str, department: str, grants: list[Row], **changed: object) -> None:
        author = staff.heads[department]["id"]
        usual = {"docsubject": subject, "doccreaterid": author, "ownerid": author, "docstatus": "1"}
        document = rows.add(tables.docdetail, **usual | changed)
        document["doccreatedate"] = str(today - timedelta(days=document["id"] * 37 % 300))
        for share in (grant(PERSON, author, sharelevel=3), *grants):
            rows.add(tables.shareinnerdoc, sourceid=document["id"], **{"seclevelmax": 100} | share)

    everyone, employee = [grant(EVERYONE)], staff.by_login["employee"]
    for department, subjects in _FOR_EVERYONE.items():
        for subject in subjects:
            add(subject, department, everyone)
    add("软件编码规范", "软件研发部", [grant(DEPARTMENT, employee["departmentid"])], docstatus="2")
    add("网关项目技术方案", "硬件研发部", [grant(PERSON, employee["id"])], docstatus="5")
    add("总部食堂就餐须知", "行政部", [grant(BRANCH, employee["subcompanyid1"])], ishistory=0)
    add("车间安全操作规程", "生产部", [grant(BRANCH, staff.heads["生产部"]["subcompanyid1"])])
    add("年度薪酬调整方案", "人力资源部", [grant(EVERYONE, lowest=50)])
    add("基层员工座谈会通知", "人力资源部", [grant(EVERYONE, seclevelmax=20)])
    add("管理干部述职要求", "总经办", to_role(roles["部门负责人"], 0))
    add("合同审查要点", "财务部", to_role(roles["合同管理员"], 2))
    add("董事会会议纪要", "总经办", [])
    add("费用报销管理制度（旧版）", "财务部", everyone, ishistory=1)
    add("远程办公管理办法（草稿）", "人力资源部", everyone, docstatus="0")
