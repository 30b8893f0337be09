"""The demo company's departments, staff and roles. Everyone in it is fictional."""

import random
from dataclasses import dataclass

from demo.e9 import hrm
from demo.e9.rows import Row, Rows

# The people to try the demo as: login, then name, department and job title.
CAST = {
    "employee": ("林晓", "软件研发部", "软件工程师"),
    "manager": ("周建国", "软件研发部", "部门经理"),
    "hr": ("陈静", "人力资源部", "人事专员"),
    "buyer": ("赵磊", "采购部", "采购专员"),
    "vp": ("孙海峰", "总经办", "副总经理"),
    "oaadmin": ("吴敏", "信息部", "系统管理员"),
}
LEAVER = "leaver"

# Name, parent, branch, number of staff, their job title.
_DEPARTMENTS = [
    ("总经办", None, 1, 4, "总经理助理"),
    ("人力资源部", None, 1, 10, "人事专员"),
    ("财务部", None, 1, 14, "会计"),
    ("行政部", None, 1, 10, "行政专员"),
    ("信息部", None, 1, 9, "运维工程师"),
    ("采购部", None, 1, 12, "采购专员"),
    ("研发中心", None, 1, 5, "架构师"),
    ("软件研发部", "研发中心", 1, 36, "软件工程师"),
    ("硬件研发部", "研发中心", 1, 28, "硬件工程师"),
    ("测试部", "研发中心", 1, 18, "测试工程师"),
    ("营销中心", None, 1, 5, "市场专员"),
    ("华东销售部", "营销中心", 1, 26, "客户经理"),
    ("华南销售部", "营销中心", 1, 22, "客户经理"),
    ("售后服务部", "营销中心", 1, 18, "售后工程师"),
    ("生产部", None, 2, 56, "生产技术员"),
    ("质量部", None, 2, 18, "质量工程师"),
    ("仓储物流部", None, 2, 16, "仓库管理员"),
]
_SURNAMES = "王李张刘杨黄徐胡朱高何郭马罗梁宋郑谢韩唐冯于董萧程曹袁邓许傅沈曾彭吕苏卢蒋蔡贾丁魏薛叶"
_GIVEN = (
    "伟 芳 娜 强 军 洋 勇 艳 杰 涛 明 超 霞 平 刚 婷 雪 鹏 斌 宇 "
    "浩然 子涵 思远 雨桐 俊杰 晓东 丽华 志强 佳怡 文博 欣悦 国庆"
)


@dataclass(frozen=True)
class Staff:
    everyone: list[Row]
    by_login: dict[str, Row]
    heads: dict[str, Row]  # by department
    leaver: Row


def add_organisation(rows: Rows, rng: random.Random) -> Staff:
    secrets = {"password": "FAKE-password-1", "salt": "FAKE-salt-1"}
    rows.add(hrm.hrmresourcemanager, id=1, loginid="sysadmin", lastname="系统管理员", seclevel=30, status=1, **secrets)
    for order, name in enumerate(("上海总部", "苏州工厂"), start=1):
        names = {"subcompanyname": name, "subcompanydesc": name, "subcompanycode": f"B{order:02}"}
        rows.add(hrm.hrmsubcompany, companyid=1, supsubcomid=0, showorder=order, **names)
    hiring = _Hiring(rows, rng)
    heads: dict[str, Row] = {}
    for name, parent, branch, size, title in _DEPARTMENTS:
        above = heads[parent]["departmentid"] if parent else 0
        unit = rows.add(
            hrm.hrmdepartment, departmentmark=name, departmentname=name, subcompanyid1=branch, supdepid=above
        )
        unit |= {"showorder": unit["id"], "departmentcode": f"D{unit['id']:03}"}
        if name == "仓储物流部":
            unit["departmentname"] = f"~`~`7 {name}`~`8 Logistics`~`~"
        cast = [(login, person, job) for login, (person, department, job) in CAST.items() if department == name]
        lead = next((member for member in cast if member[2].endswith("经理")), ("", "", "部门经理"))
        heads[name] = hiring.hire(unit, heads.get(parent or "总经办"), *lead, level=50)
        for member in [member for member in cast if member != lead] + [("", "", title)] * size:
            hiring.hire(unit, heads[name], *member)
    closed = {"departmentmark": "海外事业部", "departmentname": "海外事业部", "canceled": "1"}
    rows.add(hrm.hrmdepartment, subcompanyid1=1, supdepid=0, showorder=99, **closed)

    staff = hiring.staff
    staff[40]["lastname"] = staff[200]["lastname"] = "王磊"  # namesakes
    staff[60]["lastname"] = "~`~`7 欧阳雪`~`8 Snow Ouyang`~`~"  # stored in two languages
    leaver = staff.pop(120)
    leaver |= {"loginid": LEAVER, "status": 5}
    by_login = {person["loginid"]: person for person in staff}
    for role, kind, member_id in (
        ("OA管理员", 1, by_login["oaadmin"]["id"]),
        ("人事专员", 3, by_login["hr"]["departmentid"]),
        ("采购员", 3, by_login["buyer"]["departmentid"]),
    ):
        role_id = rows.add(hrm.hrmroles, rolesmark=role, rolesname=role)["id"]
        levels = {"rolelevel": "2", "seclevelfrom": 0, "seclevelto": 100}
        rows.add(hrm.hrmrolemembers, roleid=role_id, resourcetype=kind, resourceid=str(member_id), **levels)
    return Staff(staff, by_login, heads, leaver)


class _Hiring:
    def __init__(self, rows: Rows, rng: random.Random) -> None:
        self.staff: list[Row] = []
        self._rows = rows
        self._titles: dict[str, int] = {}
        self._names = [surname + given for surname in _SURNAMES for given in _GIVEN.split()]
        rng.shuffle(self._names)

    def hire(self, unit: Row, manager: Row | None, login: str, name: str, title: str, level: int = 10) -> Row:
        if title not in self._titles:
            self._titles[title] = self._rows.add(hrm.hrmjobtitles, jobtitlemark=title, jobtitlename=title)["id"]
        number = len(self.staff) + 2  # 1 is sysadmin
        login = login or f"u{number:04}"
        self.staff.append(
            self._rows.add(
                hrm.hrmresource,
                id=number,
                lastname=name or self._names.pop(),
                loginid=login,
                workcode=f"{number:05}",
                status=1,
                seclevel=level,
                departmentid=unit["id"],
                subcompanyid1=unit["subcompanyid1"],
                jobtitle=self._titles[title],
                managerid=manager["id"] if manager else 0,
                managerstr=f",{manager['id']}{manager['managerstr']}" if manager else ",",
                telephone=f"021-5555{number:04}",
                email=f"{login}@example.com",
                systemlanguage=7,
            )
        )
        return self.staff[-1]
