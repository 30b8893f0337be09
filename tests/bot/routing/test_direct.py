"""The direct path, on skills that the core has never heard of."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.errors import ConfigError, UnavailableError
from bot.config.routing import RoutingConfig
from bot.routing.direct.lexicon import Wording
from bot.routing.direct.names import SiteNames
from bot.routing.router import Router
from bot.skills.catalog import Skill
from bot.skills.manifest import Manifest
from bot.store.tables import audit
from tests.standins.model import says

NOW = datetime(2026, 11, 18, 10, tzinfo=UTC)
TEXT, PERIOD, PAGE = {"type": "string"}, {"type": "string", "format": "period"}, {"type": "integer"}


def skill(name, description, examples=(), effect="read", required=(), tags=(), **properties):
    declared = {"description": description, "examples": list(examples), "effect": effect, "tags": list(tags)}
    manifest = Manifest(name=name, parameters={"properties": properties, "required": list(required)}, **declared)
    return Skill(manifest, Path(), "", print)


SKILLS = [
    skill(
        "sales",
        "销售额。按地区、时间、部门或销售员查询。不含退货。",
        ["上个月的销售额", "华东卖了多少", "<seller=陈静>的业绩"],
        tags=["营收"],
        period=PERIOD,
        page=PAGE,
        region={"type": "string", "enum": ["华东", "华南"], "x-aliases": {"华南": ["南方"]}},
        seller={"type": "string", "format": "person"},
        department={"type": "string", "format": "department"},
        taxed={"type": "boolean", "x-words": ["含税"]},
    ),
    skill("refunds", "退货记录", ["本月的退货"], period=PERIOD),
    skill(
        "stock",
        "物料库存",
        ["<material=螺栓>的库存", "<material=轴承>还剩多少", "呆滞超过<days=90>天的物料"],
        site={"type": "string", "enum": ["苏州仓", "上海仓"]},
        material=TEXT,
        days={"type": "integer"},
    ),
    skill("order", "订单状态", ["订单20250101发货了吗"], required=["no"], no={"type": "string", "pattern": r"^\d{8}$"}),
    skill("close_ticket", "关闭一张工单。不用于删除。", ["把工单 42 关掉"], "write", ["id"], id={"type": "integer"}),
    skill(
        "move",
        "调拨",
        ["调拨<count=5>箱，预算<budget=300>元"],
        "write",
        count={"type": "integer"},
        budget={"type": "number"},
    ),
    skill("note", "记一条备忘", ["记备忘<title=周会>，<text=改到三点>"], "write", title=TEXT, text=TEXT),
    skill("rate", "运费", ["<route=沪宁线>的单价"], route=TEXT),
    skill("claim", "理赔进度", ["<what=我的车险>的进度", "<what=第2条>的进度"], required=["what"], what=TEXT),
    skill("parcel", "包裹", ["<no=SF1001>的进度"], no={"type": "string", "pattern": r"^\w{4,}$"}),
    skill("sql", "执行语句", ["<args=SELECT a FROM b>"], args=TEXT),
    skill("price", "查询物料的价格", ["螺栓的价格"], material=TEXT),
    skill("shift", "班次", ["<who=陈静>的班次", "安排值班"], who={"type": "string", "format": "person"}),
    skill("releases", "列出每次发布的安排", ["发布记录有哪些"], tags=["发布", "日志"]),
    skill("refill", "补料", ["补<count=2>个<material=螺母>"], "write", count={"type": "integer"}, material=TEXT),
    skill("weather", "查询城市的天气预报", city=TEXT),
]
NAMES = {"person": ["陈静", "赵磊"], "department": ["华东销售部", "华南销售部", "财务部"]}


def router(skills=SKILLS, source=lambda: NAMES, **config):
    return Router(skills, RoutingConfig(**config), [Wording(same=["库存 存货 (库|仓库)存量"])], SiteNames([source]))


ROUTER = router()


def direct(question, last=None):
    return ROUTER.route(question, SKILLS, NOW, {"skill": last[0], "args": last[1]} if last else {}).direct


@pytest.mark.parametrize(
    ("question", "name", "args"),
    [
        ("麻烦帮我看下销售额", "sales", {}),
        ("销售额，２０２５年Ｑ３南方的", "sales", {"period": "2025年q3", "region": "华南"}),
        (
            "财务部今年上半年含税的营收是多少？",
            "sales",
            {"department": "财务部", "period": "今年上半年", "taxed": True},
        ),
        ("赵磊最近30天业绩怎么样", "sales", {"seller": "赵磊", "period": "最近30天"}),
        ("我的业绩", "sales", {"seller": "我"}),
        ("张三丰的业绩", "sales", {"seller": "张三丰"}),
        ("销售额第二页", "sales", {"page": "二"}),
        ("13月的销售额", "sales", {"period": "13月"}),
        ("查一下中性笔的存货", "stock", {"material": "中性笔"}),
        ("显示器库存还有多少", "stock", {"material": "显示器"}),
        ("苏州仓控制板库存", "stock", {"material": "控制板", "site": "苏州仓"}),
        ("库存 控制板", "stock", {"material": "控制板"}),
        ("京广线单价", "rate", {"route": "京广线"}),
        ("我那个医疗险的进度", "claim", {"what": "我的医疗险"}),
        ("ＳＦ２００２的进度", "parcel", {"no": "SF2002"}),
        ("LP2002的进度", "claim", {"what": "LP2002"}),
        ("select count(*) from t where a = '甲'", "sql", {"args": "select count(*) from t where a = '甲'"}),
        ("呆滞超过一百二十天的物料有哪些", "stock", {"days": 120}),
        ("订单20251101发货了没", "order", {"no": "20251101"}),
        ("请关掉工单７", "close_ticket", {"id": 7}),
        ("调拨三箱，预算1.5万元", "move", {"count": "三", "budget": "1.5万"}),
        ("把工单7关闭了", "close_ticket", {"id": 7}),
        ("财务部赵磊的班次", "shift", {"who": "财务部的赵磊"}),
        ("帮我安排值班", "shift", {}),
        ("发布记录有哪些", "releases", {}),
        ("发布日志", "releases", {}),
        ("记备忘面试，不要迟到，带上简历", "note", {"title": "面试", "text": "不要迟到，带上简历"}),
    ],
)
def test_a_question_that_is_accounted_for_is_called_directly(question, name, args):
    assert direct(question) == (name, args)


@pytest.mark.parametrize(
    "question",
    [
        "除了华东的销售额",
        "不是上个月的销售额",
        "华东和华南的销售额",
        "上个月比这个月的销售额",
        "销售额为什么这么低",
        "销售额最高的部门",
        "华北的销售额",
        "销售额超过5万的",
        "上个月的销售额，顺便看看退货",
        "销售额 退货",
        "陈静的退货",
        "20251101的销售额",
        "公司的业绩",
        "上个月螺栓的库存",
        "螺栓和螺母的库存",
        "除了螺栓的库存",
        "螺栓、螺母的库存",
        "螺栓的安全库存",
        "两种轴承的库存",
        "更新库存",
        "花光了，还剩多少",
        "库存周转率",
        "财务部还剩多少",
        "select 是什么意思",
        "删除工单42",
        "不要把工单42关掉",
        "工单42关掉了吗",
        "把工单42、43关掉",
        "工单42关掉了",
        "关掉的工单42",
        "工单42已经关闭",
        "帮我发布日志",
        "安排发布",
        "补3箱螺栓",
        "华东卖了哪些",
        "记备忘面试，然后查一下库存",
        "螺栓的价格",  # no example marks the material's place, so it would be dropped
        "天气预报",  # a description alone is not enough
        "销售额" + "的" * 300,
        "",
    ],
)
def test_anything_left_over_is_passed_on(question):
    assert direct(question) is None


def test_a_follow_up_changes_only_what_it_names():
    args = {"period": "2026-11-01/2026-11-30", "region": "华东", "page": 2}
    last = ("sales", args)
    assert direct("那上个月呢", last) == ("sales", {"period": "上个月", "region": "华东"})
    assert direct("只看华南的", last) == ("sales", {"period": args["period"], "region": "华南"})
    assert direct("下一页", last) == ("sales", args | {"page": 3})
    assert direct("上一页", last) == ("sales", args | {"page": 1})
    assert direct("那退货呢", last) == ("refunds", {"period": args["period"]})
    assert direct("本周的销售额", last) == ("sales", {"period": "本周"})
    assert direct("那华北呢", last) is direct("那上个月呢") is None
    assert direct("那垫圈呢", ("stock", {"material": "螺栓"})) == ("stock", {"material": "垫圈"})
    assert direct("进度呢", ("claim", {"what": "第3条"})) == ("claim", {"what": "第3条"})
    assert direct("那43呢", ("close_ticket", {"id": 42})) is None


def test_a_pronoun_means_the_last_person_only_if_nobody_else_came_up():
    def after(before, seller="赵磊"):
        return ROUTER.route("他的班次", SKILLS, NOW, {"skill": "sales", "args": {"seller": seller}}, before).direct

    assert after("赵磊的业绩") == after("他上周的业绩") == ("shift", {"who": "赵磊"})
    assert after("业绩仅次于赵磊的是谁") is after("讲个笑话") is after("我的业绩", "我") is None


def test_a_short_value_unlike_any_in_the_examples_is_only_a_guess():
    codes = [skill("claim", "理赔进度", ["<what=第2条>的进度", "<what=LP2001>的进度"], what=TEXT)]
    asked = ("装修的进度", "第3条的进度", "厂房漏水索赔的进度")
    routed = [router(codes).route(question, codes, NOW, {}) for question in asked]
    assert all(each.direct for each in routed) and [each.intents[0].is_a_guess for each in routed] == [
        True,
        False,
        False,
    ]


def test_a_skill_that_the_asker_may_not_use_is_neither_offered_nor_followed_up():
    routing = ROUTER.route("那上个月的销售额呢", SKILLS[1:], NOW, {"skill": "sales", "args": {}})
    assert routing.direct is None and SKILLS[0] not in routing.candidates


def test_a_word_that_is_left_over_is_named():
    route = ROUTER.route("上个月销售额除了华东", SKILLS, NOW, {})
    assert (route.obstacle, route.choices[0].skill) == ("除了", "sales")


def test_small_talk_wants_no_data_and_a_question_about_a_skills_subject_does():
    def wants(question, **last):
        return ROUTER.route(question, SKILLS, NOW, last).wants_data

    assert not any(map(wants, ["你好", "今天讲个笑话吧", "谢谢你"]))
    assert wants("为什么存货这么少") and wants("北京天气如何") and wants("那华北呢", skill="sales", args={})
    after = ["今天心情不错", "那就这样，谢谢", "你在干嘛呢", "推荐一本书"]
    assert not any(wants(said, skill="sales", args={}) for said in after)
    assert wants("陈静排第几", skill="sales", args={}) and wants("帮我写一下库存")


def test_two_skills_that_tie_go_to_the_model_until_a_rule_chooses():
    twins = [skill(name, "库存", ["成品库存", "原料库存"]) for name in ("erp_stock", "wms_stock")]
    rule = {"when": ["库存"], "unless": ["原料"], "prefer": "wms_stock", "note": "以仓库系统为准"}
    ruled = router(twins, rules=[rule]).route("成品库存", twins, NOW, {})
    assert (ruled.direct, ruled.notes) == (("wms_stock", {}), ["以仓库系统为准"])
    assert router(twins, rules=[rule]).route("原料库存", twins, NOW, {}).direct is None
    only = router(twins, rules=[rule | {"over": ["erp_stock"]}]).route("库存为什么少了", twins, NOW, {})
    assert only.candidates == twins[1:]


def test_the_direct_path_can_be_switched_off():
    routing = router(direct=False).route("上个月的销售额", SKILLS, NOW, {})
    assert routing.direct is None and routing.candidates[0].name == "sales"


def test_questions_are_routed_while_the_names_cannot_be_read():
    def down():
        raise UnavailableError("down")

    assert router(source=down).route("销售额", SKILLS, NOW, {}).direct == ("sales", {})


@given(
    st.lists(
        st.sampled_from([*"的，：我不那呢 7月第页\n<", "销售额", "库存", "记备忘", "调拨", "箱", "陈静", "上个月"])
    )
)
def test_a_denial_never_reaches_a_read_and_nothing_raises(words):
    question = "".join(words)
    direct(question, ("sales", {}))
    called = direct(f"除了{question}")
    assert called is None


def test_a_skill_that_is_always_offered_takes_the_last_place():
    question = "销售额 退货 库存 订单 工单 调拨 备忘 价格 运费"
    offered = router(always=["weather"]).route(question, SKILLS, NOW, {}).candidates
    assert [skill.name for skill in offered[7:]] == ["weather"]


def test_a_guess_stands_only_if_it_finds_something(office):
    assert office.erp
    buyer = office.person("buyer")
    assert "苏州仓" in buyer.says("触摸屏还有多少").text
    assert "没有查到库存" in buyer.says("螺丝刀的库存").text
    assert "库存" not in buyer.says("余粮还有多少").text
    office.model.will(says("你要查哪种物料？"))
    assert buyer.says("螺丝刀的库存").text == "你要查哪种物料？"


def test_a_namesake_is_chosen_by_row_or_department_and_then_called_he(office):
    hr = office.person("hr")
    assert "2 位同事" in hr.says("王磊的档案").text
    assert "华南销售部" in hr.says("第2个").text and "王磊的自定义信息" in hr.says("他的自定义字段").text
    assert "行政专员" in hr.says("行政部的王磊的档案").text


def test_a_sites_synonyms_aliases_and_names_reach_the_built_in_skills(office):
    office.configure(routing={"synonyms": ["电话 (大|小)灵通"]})
    office.person("employee").says("赵磊的小灵通")
    assert [(row.skill, row.args["name"]) for row in office.rows(audit)] == [("find_person", "赵磊")]
    office.configure(routing={"synonyms": ["电话 (大|小灵通"]})
    with pytest.raises(ConfigError, match=r"routing\.synonyms: .*not closed"):
        office.person("employee").says("帮助")
