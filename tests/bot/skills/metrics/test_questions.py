"""What a metrics skill makes of a question. Today is Wednesday, 18 November 2026."""

from dataclasses import replace
from zoneinfo import ZoneInfo

import pytest

from bot.sdk import Person
from tests.support.shop import DECLARED, LIN, VP


@pytest.fixture
def sold(shop):
    shop.sell("2026-10-01 00:00", 100)
    shop.sell("2026-10-31 23:59:59", 50, region="华南区", customer_id=2, product_id=2, owner="gu", owner_name="顾一鸣")
    shop.sell("2026-11-01 00:00", 30, channel="线上", customer_id=3)
    shop.sell("2026-11-18 09:00", 90, region="华南区", customer_id=4, product_id=2, owner="gu", owner_name="顾一鸣")
    shop.sell("2025-11-18 23:00", 60)
    shop.sell("2025-11-19 00:00", 7)
    shop.sell("2026-10-05 00:00", 999, cancelled=1)
    return shop


ANSWERS = {
    "上个月各区域销售额": [("华东区", 100), ("华南区", 50)],
    "华东地区本季度每月的客单价": [("2026-10", 100), ("2026-11", 30)],
    "今年销售额最低的两家客户": [(1, "每日优选", 30), (2, "北京华星贸易", 50)],
    "每日优选有多少单": [(1,)],
    "上海华星科技今年的营收": [(100,)],
    "o'neil 100%_:x的销售额": [(90,)],
    "今年华东和华南的销售额": [("华南区", 140), ("华东区", 130)],
    "今年除了线上，各区域卖了多少": [("华南区", 140), ("华东区", 100)],
    "今年华东以外的销售额": [(140,)],
    "今年线上渠道的订单量": [(1,)],
    "本月销售额同比": [(120, 60, "100.0%")],
    "这个月销售额比上个月怎么样": [(120, 100, "20.0%")],
    "10月和11月的销售额": [(120, 150, "-20.0%")],
    "本月销售额比去年增长了多少": [(120, 60, "100.0%")],
    "本月华南的销售额同比": [(90, 0, None)],
    "本季度每月销售额环比": [("2026-10", 150, 0, None), ("2026-11", 120, 100, "20.0%")],
    "本月销售额下降最多的区域": [("华东区", 30, 100, "-70.0%")],
    "今年每个区域销售额最高的客户": [("华东区", "上海华星科技有限公司", 100), ("华南区", "O'Neil 100%_:x", 90)],
    "今年销售额不低于90元的客户": [("上海华星科技有限公司", 100), ("O'Neil 100%_:x", 90)],
    "本月哪些区域的销售额下降了": [("华东区", 30, 100, "-70.0%")],
    "本月销售额同比下降超过40%的区域": [("华东区", 30, 60, "-50.0%")],
    "本月销售额同比下降超过50%的区域": [],
    "本月销售额同期对比": [(120, 60, "100.0%")],
    "上个月华南的销售额占比": [("华南区", 50, "33.3%")],
    "今年华东销售额排第几": [(2, "华东区", 130)],
    "本周销售额走势": [("2026-11-16", 0), ("2026-11-17", 0), ("2026-11-18", 90)],
    "每年的订单数": [("2025年", 2), ("2026年", 4)],
    "上个月各区域销售额\n按产品呢\n只看华南": [("相机", 50)],
    "上个月华东的销售额\n华南呢\n那本月呢\n订单数呢": [(1,)],
    "本月华东的销售额\n按区域呢\n再加上订单数": [("华南区", 90, 1), ("华东区", 30, 1)],
    "本月销售额\n和上个月比呢": [(120, 100, "20.0%")],
}


def test_questions_in_the_askers_own_words(sold):
    assert {said: sold.rows(said) for said in ANSWERS} == ANSWERS


def test_the_answer_states_what_it_used(sold):
    assert sold.ask("本月华东的销售额环比，不含相机").message == (
        "销售额：**30 元**，上期 100 元，环比 -70.0%\n\n"
        "口径：2026年11月1日至11月18日；上期是2026年10月1日至10月18日；本期还没结束，两边都只算到同一天；"
        "区域是华东区；产品不含相机。"
    )
    assert sold.ask("昨天的销售额").message.startswith("没有符合条件的记录")
    assert "没有用上“华西”" in sold.ask("华西的销售额", "那华东呢").notice


def test_what_it_cannot_place_is_named_and_no_figure_is_given(sold):
    refusals = {
        "华西的销售额": "不认识“华西”",
        "上个月退货的销售额": "不认识“退货”",
        "华北科技的销售额": "不认识“华北科技”",
        "不含税的销售额": "“不含”、“税”",
        "其他区域的销售额": "“其他”",
        "我的销售额": "没有记在“我”名下",
        "超过50元的订单数": "不能筛选单笔记录",
        "各区域超过50元的订单数": "“超过50元”用不上",
        "销售额占比超过10%的区域": "“超过10%”用不上",
        "平均客户数": "不认识“平均”",
        "各区域客单价占比": "不能相加",
        "13月的销售额": "没有这样的日期",
        "8月、9月和10月的销售额": "最多比较两个",
        "近三年每天的销售额": "超过 400 段",
        "按产品呢": "要看哪个指标",
        "销售额" * 70: "太长了",
    }
    for said, reason in refusals.items():
        result = sold.ask(said)
        assert not result.success and reason in result.message, (said, result.message)
    assert "区域里没有“华西”" in sold.ask(measures=["销售额"], filters={"区域": ["华西"]}).message


def test_a_name_that_fits_several_values_is_asked_about(sold):
    awaited = sold.ask("今年华星的销售额").awaited
    assert awaited.options == ["上海华星科技有限公司", "北京华星贸易"]
    assert sold.rows(awaited.args["question"], f"{awaited.label}：北京华星贸易") == [(50,)]
    assert sold.ask(measures=["销售额"], filters={"客户": ["华星"]}).error_code == "ambiguous"


def test_values_that_the_asker_may_not_see_are_neither_offered_nor_told_from_unknown_ones(sold):
    assert sold.ask("华星的销售额").awaited  # someone who sees both has asked before
    assert sold.rows("今年华星的销售额", asker=LIN) == [(100,)]
    hidden, missing = (sold.ask(f"{name}的销售额", asker=LIN).message for name in ("华南", "华北"))
    assert hidden.replace("华南", "华北") == missing
    assert sold.rows("我今年的销售额", asker=LIN) == [(130,)]


def test_a_new_value_is_found_at_once(sold):
    assert not sold.ask("西南的销售额").success
    sold.sell("2026-11-02", 5, region="西南区")
    assert sold.rows("西南的销售额") == [(5,)]


def test_no_fitting_rule_or_a_missing_attribute_gives_no_rows(sold):
    sold.declare(rows=[{"roles": ["vp"], "where": "region <> :asker_department"}, {"roles": ["vp", "sales"]}])
    assert [sold.ask("销售额", asker=each).error_code for each in (VP, Person("x", "某"))] == ["forbidden"] * 2
    assert sold.rows("今年销售额", asker=replace(VP, department="华东区")) == [(140,)]


def test_a_rule_may_look_in_another_table(sold):
    sold.run("CREATE TABLE grants (login TEXT, region TEXT)", "INSERT INTO grants VALUES ('lin', '华南区')")
    sold.declare(rows=[{"where": "region IN (SELECT region FROM grants WHERE login = :asker_login)"}], audience="group")
    assert sold.rows("各区域销售额", asker=LIN) == [("华南区", 140)]
    assert sold.skill.manifest.audience == "asker"


def test_a_join_whose_key_repeats_gives_no_figure(any_shop):
    any_shop.sell("2026-11-02", 100)
    any_shop.run("CREATE TABLE tags (customer INT, tag VARCHAR(9))", "INSERT INTO tags VALUES (1, 'a')")
    joins = {"customer": DECLARED["joins"]["customer"], "t": {"table": "tags", "from": "customer.id", "to": "customer"}}
    any_shop.declare(joins=joins, dimensions={"标签": {"column": "t.tag"}})
    assert any_shop.rows("各标签销售额") == [("a", 100)]
    any_shop.run("INSERT INTO tags VALUES (1, 'b')")
    assert "tags.customer 有重复的值" in any_shop.ask("各标签销售额").message
    assert any_shop.rows("销售额") == [(100,)]


def test_months_of_other_lengths_compare_whole(shop):
    for day in ("2024-02-28", "2024-02-29", "2025-01-31", "2025-02-28", "2023-02-28"):
        shop.sell(day, 1)
    assert shop.rows("2025年2月的订单数同比环比") == [(1, 2, "-50.0%", 1, "0.0%")]
    assert shop.rows("2024年2月28日到29日每天的订单数同比") == [
        ("2024-02-28", 1, 1, "0.0%"),
        ("2024-02-29", 1, 0, None),
    ]


def test_the_connections_codes_and_time_zone_apply(shop):
    shop.sell("2026-10-31 16:00", 5, channel="W")
    shop.sell("2026-10-31 15:59", 2, channel="W")
    shop.run("UPDATE orders SET ordered_at = SUBSTR(ordered_at, 1, 19)")
    times = {"times": ["ordered_at"], "time_format": "%Y-%m-%d %H:%M:%S", "our_zone": ZoneInfo("Asia/Shanghai")}
    shop.translate(codes={"channel": {"W": "网店"}}, **times)
    assert shop.rows("网店每月的销售额") == [("2026-10", 2), ("2026-11", 5)]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"measures": {"额度": {"sum": "customer.credit"}}}, "each row of customer once for every row of orders"),
        ({"measures": {"额": {"sum": "amount", "avg": "amount"}}}, "exactly one of"),
        ({"measures": {"额": {"sum": "SUM(amount)"}}}, "must be about one row"),
        ({"measures": {"率": {"ratio": ["甲", "乙"]}}}, "no measure of a column"),
        ({"dimensions": {"客户": {"column": "custmer.name"}}}, "custmer, which is no join"),
        ({"dimensions": {"区域": {"column": "region", "words": ["营收"]}}}, "营收 means both"),
        ({"rows": [{"where": "owner = :login"}]}, ":login is none of :asker_login"),
        ({"rows": [{"where": "1 = 1; DROP TABLE orders"}]}, "not a column or an SQL expression"),
        ({"rows": [{"role": ["vp"]}]}, "unknown key"),
        ({"rows": [{"where": ""}]}, "at least 1 character"),
        ({"rows": [{"roles": []}]}, "at least 1 item"),
        ({"effect": "write"}, "only reads"),
    ],
)
def test_a_faulty_declaration_does_not_load(shop, changes, problem):
    with pytest.raises(ValueError, match=problem):
        shop.declare(**changes)
