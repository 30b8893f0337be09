"""The demo company's workflow forms, and what people write in them."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from demo.e9 import forms as kind
from demo.e9.forms import Field, Form
from demo.e9.rows import Row

VEHICLE_LIST, VEHICLES = 1, ["高铁", "飞机", "汽车"]  # a shared option list
PROJECT_NAMES = ["智能网关二代", "苏州产线改造", "客户门户", "能耗平台"]
PROJECT_BROWSER = "xm"

_APPLICANT = [
    Field("sqr", "申请人", kind.PERSON, required=True),
    Field("sqbm", "申请部门", kind.DEPARTMENT),
    Field("sqrq", "申请日期", kind.DATE),
]
_DATES = [Field("ksrq", "开始日期", kind.DATE, required=True), Field("jsrq", "结束日期", kind.DATE, required=True)]
_LEAVE_KINDS = {0: "~`~`7 年假`~`8 Annual leave`~`9 年假`~`~", 2: "病假", 1: "事假", 5: "调休", 3: "探亲假"}
_EXPENSE_KINDS = dict(enumerate(["差旅费", "业务招待费", "办公用品", "培训费", "市内交通费"]))

PROJECTS = Form(-29, "项目档案", [Field("xmmc", "项目名称")], table_name="uf_xmda", ints="")
LEAVE = Form(
    -11,
    "请假单",
    [
        *_APPLICANT,
        Field("qjlx", "请假类型", kind.CHOICE, _LEAVE_KINDS, retired=[3], required=True),
        *_DATES,
        Field("qjts", "请假天数", kind.DECIMAL),
        Field("qjsy", "请假事由", kind.MEMO),
        Field("rsbz", "人事备注"),
    ],
)
TRIP = Form(
    -12,
    "出差外出单",
    [
        *_APPLICANT,
        Field("mdd", "目的地", required=True),
        *_DATES,
        Field("txr", "同行人", kind.PEOPLE),
        Field("sfjk", "预借差旅费", kind.TICK),
        Field("sy", "事由", kind.MEMO),
    ],
    {
        "行程": [
            Field("rq", "日期", kind.DATE),
            Field("cfd", "出发地"),
            Field("ddd", "到达地"),
            Field("jtgj", "交通工具", kind.CHOICE, shared_list=VEHICLE_LIST),
        ]
    },
)
EXPENSES = Form(
    -13,
    "费用报销单",
    [
        *_APPLICANT,
        Field("bxje", "报销金额", kind.AMOUNT_WITH_COMMAS, required=True),
        Field("bxsy", "报销事由", kind.MEMO),
        Field("skzh", "收款账号"),
        Field("fj", "发票附件", kind.ATTACHMENTS),
        Field("pzh", "凭证号"),
    ],
    {
        "费用明细": [
            Field("fsrq", "发生日期", kind.DATE),
            Field("fylx", "费用类型", kind.CHOICE, _EXPENSE_KINDS),
            Field("je", "金额", kind.DECIMAL),
        ]
    },
)
PURCHASE = Form(
    -14,
    "采购申请单",
    [
        *_APPLICANT,
        Field("zje", "总金额", kind.DECIMAL),
        Field("cgfs", "采购方式", kind.CHOICE, {0: "询价", 1: "单一来源"}),
        Field("yt", "用途", kind.MEMO, required=True),
    ],
    {
        "采购明细": [
            Field("wlmc", "物料名称"),
            Field("sl", "数量", kind.INTEGER),
            Field("dj", "单价", kind.DECIMAL),
            Field("je", "金额", kind.DECIMAL),
        ],
        "询价记录": [Field("gys", "供应商"), Field("bj", "报价", kind.DECIMAL)],
    },
)
SEAL = Form(
    -15,
    "用印单",
    [
        *_APPLICANT,
        Field("yzlx", "印章类型", kind.CHOICE, dict(enumerate(["公章", "合同章", "法人章"])), required=True),
        Field("wjmc", "文件名称", required=True),
        Field("fs", "份数", kind.INTEGER),
        Field("sfwd", "外带", kind.TICK),
    ],
)
ACCESS = Form(
    -16,
    "权限申请单",
    [
        *_APPLICANT,
        Field("xt", "申请系统", kind.CHOICES, dict(enumerate(["ERP", "VPN", "代码仓库"])), required=True),
        Field("ly", "申请理由", kind.MEMO),
    ],
)
REVIEW = Form(
    -17,
    "评审单",
    [
        *_APPLICANT,
        Field("famc", "方案名称", required=True),
        Field("ssxm", "所属项目", ("3", 161, f"browser.{PROJECT_BROWSER}")),
        Field("psr", "评审人", kind.PERSON, required=True),
        Field("zy", "方案摘要", kind.MEMO),
    ],
)
LIAISON = Form(
    -18,
    "工作联系单",
    [
        *_APPLICANT,
        Field("sx", "事项", required=True),
        Field("xbr", "协办人", kind.PERSON, required=True),
        Field("wcrq", "期望完成日期", kind.DATE),
        Field("sm", "说明", kind.MEMO),
    ],
)
CONTRACT = Form(
    -19,
    "合同评审单",
    [
        *_APPLICANT,
        Field("dfdw", "对方单位", required=True),
        Field("htje", "合同金额", kind.AMOUNT_WITH_COMMAS),
        Field("htbh", "合同编号", required=True),
    ],
)
MATERIAL = Form(-20, "领料单", [*_APPLICANT, Field("wlmc", "物料名称"), Field("sl", "数量", kind.INTEGER)])
OVERTIME = Form(-21, "加班单", [*_APPLICANT, Field("kssj", "开始时间", kind.TIME), Field("jbxs", "小时", kind.DECIMAL)])


@dataclass(frozen=True)
class Writer:
    """Who fills in a form, when, and the colleague whom they name in it."""

    rng: random.Random
    person: Row
    colleague: Row
    at: datetime

    def day(self, ahead: int = 0) -> str:
        return (self.at + timedelta(days=ahead)).date().isoformat()

    def pick(self, choices: str) -> str:
        return self.rng.choice(choices.split())


@dataclass(frozen=True)
class Paper:
    subject: str
    values: Row = field(default_factory=dict)  # by column
    details: dict[str, list[Row]] = field(default_factory=dict)  # by the detail's title


def written(form: Form | None, writer: Writer) -> Paper:
    """A legacy form is None here, and has only a subject."""
    if form is None:
        return Paper(writer.pick("机场接客户 送样品到苏州 展会运输"))
    paper = _WRITERS[form](writer)
    paper.values.update(sqr=writer.person["id"], sqbm=writer.person.get("departmentid") or 0, sqrq=writer.day())
    return paper


def _leave(writer: Writer) -> Paper:
    choices = [(0, "年假", 2, "回老家探望父母"), (0, "年假", 5, "家庭旅行"), (1, "事假", 1, "办理证件")]
    value, name, days, reason = writer.rng.choice([*choices, (2, "病假", 1, "感冒发烧"), (5, "调休", 1, "周末加过班")])
    dates = {"ksrq": writer.day(3), "jsrq": writer.day(2 + days)}
    return Paper(f"{name}{days}天", {"qjlx": value, "qjts": days, "qjsy": reason, "rsbz": "假期余额已核对", **dates})


def _trip(writer: Writer) -> Paper:
    subject = writer.pick("深圳客户拜访 苏州工厂验收 北京行业展会 成都项目交付")
    city, vehicle = subject[:2], writer.rng.randrange(2)
    legs = [(2, "上海", city), (4, city, "上海")]
    values = {"mdd": city, "ksrq": writer.day(2), "jsrq": writer.day(4), "sy": subject[2:], "sfjk": writer.pick("0 1")}
    values["txr"] = ",".join(str(person) for person in (writer.colleague["id"], writer.person["managerid"]))
    route = [{"rq": writer.day(day), "cfd": start, "ddd": end, "jtgj": vehicle} for day, start, end in legs]
    return Paper(subject, values, {"行程": route})


def _expenses(writer: Writer) -> Paper:
    value, name = writer.rng.choice(list(_EXPENSE_KINDS.items()))
    amounts = [writer.rng.randrange(1000, 6000) / 2 for _ in range(writer.rng.randint(2, 3))]
    lines = [{"fsrq": writer.day(-9 + day), "fylx": value, "je": amount} for day, amount in enumerate(amounts)]
    values = {
        "bxje": f"{sum(amounts):,.2f}",
        "bxsy": f"<p>{writer.at.month}月{name}</p><p>发票&amp;清单见附件</p>",
        "skzh": f"6200 0000 0000 {writer.person['id']:04}",
        "fj": "9001,9002",
    }
    return Paper(name, values, {"费用明细": lines})


def _purchase(writer: Writer) -> Paper:
    name, price = writer.rng.choice([("伺服电机", 2350), ("测试服务器", 28000), ("示波器", 9800), ("包装材料", 12.5)])
    count = writer.rng.randint(2, 8) * (100 if price < 100 else 1)
    line = {"wlmc": name, "sl": count, "dj": price, "je": count * price}
    quotes = [{"gys": "华信机电", "bj": price}, {"gys": "东源科技", "bj": round(price * 1.08, 2)}]
    values = {"zje": count * price, "cgfs": 0, "yt": writer.pick("产线扩容 实验室补充 项目交付")}
    return Paper(name, values, {"采购明细": [line], "询价记录": quotes})


def _seal(writer: Writer) -> Paper:
    name, seal = writer.rng.choice([("销售合同", 1), ("投标文件", 0), ("授权委托书", 2)])
    return Paper(name, {"yzlx": seal, "wjmc": name, "fs": writer.rng.randint(1, 4)})


def _access(writer: Writer) -> Paper:
    name, systems = writer.rng.choice([("ERP账号", "0"), ("VPN", "1"), ("VPN和代码仓库", "1,2")])
    return Paper(name, {"xt": systems, "ly": writer.pick("岗位调整 远程支持客户 加入新项目")})


def _review(writer: Writer) -> Paper:
    project, name = writer.rng.choice(list(enumerate(["网关固件升级", "产线数据采集", "客户门户改版", "能耗看板"], 1)))
    summary = f"{name}分两期实施，先小范围试点。"
    return Paper(name, {"famc": name, "ssxm": str(project), "psr": writer.colleague["id"], "zy": summary})


def _liaison(writer: Writer) -> Paper:
    name = writer.pick("展会样机准备 客户现场支持 季度盘点 新人带教")
    return Paper(name, {"sx": name, "xbr": writer.colleague["id"], "wcrq": writer.day(10), "sm": f"请协助{name}。"})


def _contract(writer: Writer) -> Paper:
    party = writer.pick("远航物流 明川电子 恒通能源")
    return Paper(f"{party}年度合同", {"dfdw": party, "htje": f"{writer.rng.randrange(20, 300) * 5000:,.2f}"})


def _material(writer: Writer) -> Paper:
    name = writer.pick("焊锡丝 防静电手套 线束")
    return Paper(name, {"wlmc": name, "sl": writer.rng.randint(5, 50)})


_WRITERS: dict[Form, Callable[[Writer], Paper]] = {
    LEAVE: _leave,
    TRIP: _trip,
    EXPENSES: _expenses,
    PURCHASE: _purchase,
    SEAL: _seal,
    ACCESS: _access,
    REVIEW: _review,
    LIAISON: _liaison,
    CONTRACT: _contract,
    MATERIAL: _material,
    OVERTIME: lambda writer: Paper("版本发布", {"kssj": "18:30", "jbxs": 3}),
}
FORMS = {form.id: form for form in _WRITERS}
