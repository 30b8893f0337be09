"""Modules: two that share a form, two with their own, one whose grants were never built, and a deleted one."""

import random
from datetime import date, timedelta

from demo.e9 import forms, schema
from demo.e9.forms import Field, Form, add_form
from demo.e9.office import tables
from demo.e9.office.shares import BRANCH, DEPARTMENT, EVERYONE, JOB, PERSON, grant, to_role
from demo.e9.organisation import Staff
from demo.e9.rows import Row, Rows

PURCHASES, SALES, SUPPLIERS, VEHICLES, LICENCES, DELETED = range(101, 107)


def _form(form_id: int, title: str, table: str, fields: list[Field], **details: list[Field]) -> Form:
    own = {
        "ints": "formmodeid modedatacreater modedatacreatertype requestid",
        "texts": "modedatacreatedate modedatacreatetime",
    }
    return Form(form_id, title, fields, details, table, **own)


_CONTRACT = _form(
    -101,
    "合同台账",
    "uf_httz",
    [
        Field("htmc", "合同名称"),
        Field("htbh", "合同编号"),
        Field("dfdw", "对方单位"),
        Field("htje", "合同金额", forms.AMOUNT_WITH_COMMAS),
        Field("htzt", "合同状态", forms.CHOICE, {0: "履行中", 1: "已完成", 3: "已终止"}),
        Field("jbr", "经办人", forms.PERSON),
        Field("dqrq", "到期日期", forms.DATE),
        Field("bz", "备注", forms.MEMO),
    ],
    收付款计划=[Field("kx", "款项"), Field("je", "金额", forms.DECIMAL), Field("jhrq", "计划日期", forms.DATE)],
)
_SUPPLIER = _form(
    -102,
    "供应商名录",
    "uf_gysml",
    [
        Field("mc", "供应商"),
        Field("zycp", "主营产品"),
        Field("dj", "等级", forms.CHOICE, {0: "战略", 1: "合格", 2: "观察"}),
        Field("djr", "对接人", forms.PERSON),
    ],
)
_VEHICLE = _form(
    -103,
    "车辆台账",
    "uf_cltz",
    [
        Field("cph", "车牌号"),
        Field("cx", "车型"),
        Field("zws", "座位数", forms.INTEGER),
        Field("glbm", "管理部门", forms.DEPARTMENT),
    ],
)
_LICENCE = _form(-104, "证照台账", "uf_zztz", [Field("mc", "证照名称")])

# Name, application, form and description.
_MODULES = {
    PURCHASES: ("采购合同台账", "合同管理", _CONTRACT, "与供应商签订的合同"),
    SALES: ("销售合同台账", "合同管理", _CONTRACT, "与客户签订的合同"),
    SUPPLIERS: ("~`~`7 供应商名录`~`8 Suppliers`~`~", "采购管理", _SUPPLIER, "通过准入的供应商"),
    VEHICLES: ("车辆台账", "行政管理", _VEHICLE, "公务用车"),
    LICENCES: ("证照台账", "行政管理", _LICENCE, "营业执照和资质证书"),
    DELETED: ("旧车辆登记", "行政管理", _VEHICLE, ""),
}
_GRANTS = {
    module: schema.table(
        f"modedatashare_{module}",
        "id",
        "sourceid type content seclevel showlevel2 sharelevel sharesetid joblevel"
        " srcfrom opuser isdefault setid rightid",
        "jobleveltext",
    )
    for module in _MODULES
    if module != LICENCES
}
for _grants in _GRANTS.values():  # the rules from which E9 works the grants out
    schema.table(
        f"{_grants.name}_set",
        "id",
        "sourceid righttype sharetype relatedid rolelevel showlevel showlevel2 isdefault rightid",
    )
_SUPPLIERS = {
    "芯联微电子": "芯片",
    "恒远电路": "电路板",
    "启明五金": "机箱",
    "蓝湾包装": "包装材料",
    "锐达线缆": "线束",
}
_CUSTOMERS = ["江南智造", "东澜能源", "云岭水务", "海川物流"]
_UNKNOWN_KIND = 7


def add_modules(rows: Rows, rng: random.Random, staff: Staff, roles: dict[str, int], today: date) -> None:
    for form in (_CONTRACT, _SUPPLIER, _VEHICLE, _LICENCE):
        add_form(rows, form)
    names = dict.fromkeys(application for _, application, _, _ in _MODULES.values())
    applications = {name: rows.add(tables.modetreefield, treefieldname=name, superfieldid=0)["id"] for name in names}
    for module, (name, application, form, about) in _MODULES.items():
        place = {"formid": form.id, "modetype": applications[application], "isdelete": int(module == DELETED)}
        rows.add(tables.modeinfo, id=module, modename=name, modedesc=about, **place)

    def add(module: int, creator: Row, grants: list[Row], age: int = 200, **values: object) -> Row:
        made = {"modedatacreatedate": str(today - timedelta(days=age)), "modedatacreatetime": "10:00:00"}
        made_by = {"formmodeid": module, "modedatacreater": creator["id"], "modedatacreatertype": 0}
        row = rows.add(_MODULES[module][2].table, **made_by, **made, **values)
        for share in (grant(PERSON, creator["id"], sharelevel=3), *grants) if module in _GRANTS else ():
            rows.add(_GRANTS[module], sourceid=row["id"], **share)
        return row

    def add_contract(module: int, creator: Row, party: str, subject: str, age: int, grants: list[Row]) -> None:
        amount, signed = rng.randrange(20, 900) * 1000, today - timedelta(days=age)
        row = add(module, creator, grants, age, htmc=subject, dfdw=party, htje=f"{amount:,.2f}", jbr=creator["id"])
        row |= {"htbh": f"HT{signed:%Y%m}{row['id']:03}", "htzt": rng.choice([0, 0, 0, 1, 3])}
        row |= {"dqrq": str(signed + timedelta(days=365)), "bz": "<p>含税，<b>验收合格</b>后付尾款。</p>"}
        for name, share, days in (("预付款", 0.3, 10), ("尾款", 0.7, 90)):
            due = {"kx": name, "je": round(amount * share), "jhrq": str(signed + timedelta(days=days))}
            rows.add(_CONTRACT.detail_tables["收付款计划"], mainid=row["id"], **due)

    buyer, employee, office = staff.by_login["buyer"], staff.by_login["employee"], staff.heads["行政部"]
    seller, managers = staff.heads["华东销售部"], staff.by_login["manager"]["jobtitle"]
    overseers = [grant(PERSON, staff.by_login["vp"]["id"]), *to_role(roles["合同管理员"], 2)]
    # Grants that only some purchases have. The last three must open nothing to the employee.
    occasional = [
        grant(PERSON, employee["id"]),
        grant(JOB, managers, joblevel=0, jobleveltext=f"3,{employee['departmentid']}"),
        grant(JOB, managers, joblevel=1, jobleveltext="2"),
        grant(JOB, employee["jobtitle"], joblevel=2),
        grant(JOB, employee["jobtitle"], joblevel=0, jobleveltext=f"1{employee['departmentid']}"),
        grant(DEPARTMENT, employee["departmentid"], lowest=30),
        grant(_UNKNOWN_KIND, employee["id"]),
    ]
    for number in range(28):
        (party, goods), age = rng.choice(list(_SUPPLIERS.items())), (28 - number) * 6
        grants = [*overseers, grant(DEPARTMENT, buyer["departmentid"]), *occasional[number % 14 :][:1]]
        add_contract(PURCHASES, buyer, party, f"{goods}采购合同", age, grants)
        if number % 2:
            subject = f"{rng.choice(['工业网关', '边缘控制器', '运维服务'])}销售合同"
            add_contract(SALES, seller, rng.choice(_CUSTOMERS), subject, age, overseers)
    for name, goods in _SUPPLIERS.items():
        grants = [grant(DEPARTMENT, buyer["departmentid"]), grant(EVERYONE, lowest=50)]
        add(SUPPLIERS, buyer, grants, mc=name, zycp=goods, dj=rng.randrange(3), djr=buyer["id"])
    for plate, model, seats, share in (
        ("沪A·DEMO1", "商务车", 7, grant(EVERYONE)),
        ("沪A·DEMO2", "轿车", 5, grant(BRANCH, 1)),
        ("苏E·DEMO3", "厢式货车", 2, grant(BRANCH, 2)),
        ("沪A·DEMO4", "通勤班车", 39, grant(EVERYONE, showlevel2=20)),
    ):
        add(VEHICLES, office, [share], cph=plate, cx=model, zws=seats, glbm=office["departmentid"])
    add(DELETED, office, [grant(EVERYONE)], cph="沪A·DEMO0", cx="已处置的轿车")
    add(LICENCES, office, [], mc="营业执照")
