"""Model-written sentences, on forms that the demo does not have."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.sdk import Form, FormField, fault_in, fill_form, likely_forms

NOW = datetime(2026, 11, 18, 10, 0, tzinfo=ZoneInfo("Asia/Shanghai"))  # a Wednesday
HALVES = ("上午", "下午")
ABSENCE = Form(
    "员工休假单",
    [
        FormField("假别", "choice", ("年休假", "事假", "病假", "产假"), required=True),
        FormField("起始日", "date", required=True),
        FormField("截止日", "date", required=True),
        FormField("共计天数", "number"),
        FormField("原因", "memo"),
    ],
)
BY_HALVES = Form(
    "请假",
    [
        FormField("开始日期", "date"),
        FormField("开始时段", "choice", HALVES),
        FormField("结束日期", "date"),
        FormField("结束时段", "choice", HALVES),
        FormField("时长", "number"),
    ],
)
OVERTIME = Form(
    "加班申请",
    [
        FormField("开始时间", "datetime", required=True),
        FormField("结束时间", "datetime", required=True),
        FormField("加班小时数", "number"),
        FormField("加班原因", "text", required=True),
    ],
)
CAR = Form(
    "用车申请",
    [
        FormField("用车日期", "date", required=True),
        FormField("出发时间", "time"),
        FormField("返回时间", "time"),
        FormField("出发地", "text"),
        FormField("目的地", "text", required=True),
        FormField("乘车人数", "number"),
        FormField("随行人员", "person", multiple=True),
        FormField("是否需要司机", "tick"),
        FormField("用途", "memo"),
    ],
)
SUPPLIES = Form(
    "物品请购单",
    [FormField("合计金额", "number")],
    [FormField("物品名称"), FormField("数量", "number"), FormField("单价", "number"), FormField("金额", "number")],
)
FORMS = [ABSENCE, OVERTIME, CAR, SUPPLIES]


def filled(form, text):
    return fill_form(text.replace("|", "\n"), form, NOW, colleagues=["陈静", "赵磊"])


def shown(form, text):
    result = filled(form, text)
    assert result.question is None
    return " ".join(result.values.values()).replace("2026-", "")


@pytest.mark.parametrize(
    ("text", "values"),
    {
        "我明天请一天年假": "年休假 11-19 11-19 1",
        "周一下午请半天事假，去医院": "事假 11-23 11-23 0.5 去医院（下午）",
        "周五开始请三天事假": "事假 11-20 11-24 3",
        "周五到下周二请事假": "事假 11-20 11-24 3",
        "周五请事假，下周二回来上班": "事假 11-20 11-23 2",
        "明天请一天半事假": "事假 11-19 11-20 1.5 末日到上午",
        "明天和后天请事假，因为要搬家": "事假 11-19 11-20 2 要搬家",
        "周六请一天事假": "事假 11-21 11-21 1",
        "下周休一周年休假": "年休假 11-23 11-27 5",
        "12月1日起休98天产假": "产假 12-01 2027-03-08 98",
        "发烧三天了，今天请一天假": "病假 11-18 11-18 1 发烧三天了",
        "昨天发烧了，今天请病假": "病假 11-18 11-18 1 昨天发烧了",
        "补请周一的病假": "病假 11-16 11-16 1",
        "假别：事假，开始日期：明天，天数：２，事由：搬家，收拾屋子": "事假 11-19 11-20 2 搬家，收拾屋子",
        "我要请假|假别：事假，明天一天": "事假 11-19 11-19 1",
        "我要请假|假别：明天|假别：病假": "病假 11-19 11-19 1",
        "下周请两天事假|起始日：周四": "事假 11-26 11-27 2",
        "明天请一天事假|不对，是后天": "事假 11-20 11-20 1",
        "明天请一天事假|改成三天|是病假": "病假 11-19 11-23 3",
        "明天下午请半天事假|一天": "事假 11-19 11-19 1",
        "下周二请事假，搬家|周四|去医院": "事假 11-26 11-26 1 去医院",
        "12月8日到12月4日请事假|截止日：12月9日": "事假 12-08 12-09 2",
        "明天请-3天事假|共计天数：2": "事假 11-19 11-20 2",
        "下周二、下周三两天事假": "事假 11-24 11-25 2",
        "明天请一天事假|再加一天": "事假 11-19 11-20 2",
        "明天不请病假了，请事假": "事假 11-19 11-19 1",
        "明天请假|假别：年": "年休假 11-19 11-19 1",
        "明天请假|假别：跳过": "11-19 11-19 1",
        "请事假|起始日：先存着": "事假",
    }.items(),
)
def test_leave(text, values):
    assert shown(ABSENCE, text) == values


@pytest.mark.parametrize(
    ("form", "text", "values"),
    [
        (BY_HALVES, "明天下午到后天上午请假", "11-19 下午 11-20 上午 1"),
        (BY_HALVES, "明天下午开始请一天半", "11-19 下午 11-20 下午 1.5"),
        (BY_HALVES, "明天请假", "11-19 上午 11-19 下午 1"),
        (OVERTIME, "今晚7点到10点半加班，版本发布", "11-18 19:00 11-18 22:30 3.5 版本发布"),
        (OVERTIME, "周六上午9点开始加班四个小时，盘点", "11-21 09:00 11-21 13:00 4 盘点"),
        (OVERTIME, "今晚10点到凌晨2点加班|加班原因：割接", "11-18 22:00 11-19 02:00 4 割接"),
        (OVERTIME, "加班，盘点|开始时间：明天两点到四点", "11-19 14:00 11-19 16:00 2 盘点"),
        (CAR, "明天两点到四点用车，从公司去机场接客户，3个人", "11-19 14:00 16:00 公司 机场 3 接客户"),
        (CAR, "后天和陈静、赵磊去苏州工厂，不需要司机", "11-20 苏州工厂 陈静、赵磊 否"),
        (CAR, "用车|用车日期：周五|目的地：虹桥站|改成浦东", "11-20 浦东"),
    ],
)
def test_other_forms(form, text, values):
    assert shown(form, text) == values


def test_each_listed_thing_is_a_row_and_the_rows_add_up():
    result = filled(SUPPLIES, "请购5台显示器，单价1200，10个鼠标，每个45.5元")
    assert [list(row.values()) for row in result.rows] == [
        ["显示器", "5", "1200", "6000"],
        ["鼠标", "10", "45.5", "455"],
    ]
    assert (result.values, result.derived) == ({"合计金额": "6455"}, ["合计金额"])


@pytest.mark.parametrize(
    ("text", "label", "words"),
    [
        ("我要请假", "假别", "选哪个"),
        ("请事假", "起始日", "哪天开始"),
        ("下周请两天事假", "起始日", "从哪天开始"),
        ("从明天开始请事假", "截止日", "到哪天"),
        ("明天请假|假别：探亲假", "假别", "不在可选"),
        ("12月8日到12月4日请事假", "截止日", "早于开始"),
        ("明天请-3天事假", "共计天数", "大于 0"),
        ("下周一到周五请两天事假", "截止日", "对不上"),
        ("下周一和下周四请事假", "起始日", "不连着"),
        ("9999年12月31日请三天事假", "起始日", "没有这样的日期"),
        (f"明天请{'9' * 30}天事假", "共计天数", "太长"),
        ("2月30日请事假", "起始日", "没有这样的日期"),
    ],
)
def test_what_is_missing_or_wrong_is_asked_for(text, label, words):
    question = filled(ABSENCE, text).question
    assert question.label == label and words in question.text


def test_what_was_derived_and_what_is_missing_are_named():
    result = filled(ABSENCE, "明天请两天假")
    assert (result.derived, result.missing, result.question.options) == (
        ["截止日"],
        ["假别"],
        ABSENCE.fields[0].options,
    )


def test_values_from_elsewhere_are_checked():
    assert fault_in(ABSENCE, {"起始日": "2026-12-08", "截止日": "2026-12-04"}).label == "截止日"
    assert fault_in(ABSENCE, {"共计天数": "-3"}).label == "共计天数"
    assert fault_in(ABSENCE, {"起始日": "2026-12-08", "截止日": "2026-12-08", "共计天数": "1"}) is None


@pytest.mark.parametrize(
    ("text", "meant"),
    [("明天病假", [ABSENCE]), ("想歇两天", [ABSENCE]), ("周六加个班", [OVERTIME]), ("派个车", [CAR]), ("填个单子", [])],
)
def test_the_form_is_told_from_the_sentence(text, meant):
    assert likely_forms(text, FORMS) == meant


PIECES = (
    "明天 下周 周五 3号 到 下午 晚上 9点 半天 -2天 0 两小时 事假 请 ， | "
    "起始日： 结束时间： 数量： 单价： 5台 8元 去 跳过 不是 改成"
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from([*FORMS, BY_HALVES]), st.lists(st.sampled_from(PIECES.split()), max_size=9))
def test_any_words_give_sound_values_or_a_question(form, pieces):
    result = filled(form, "".join(pieces))
    assert result.question or (fault_in(form, result.values) is None)


@pytest.mark.parametrize(
    ("text", "end", "days", "hours"),
    [
        ("明天下午请两个小时事假", "2026-11-19", "0.25", "2"),
        ("明天上午10点到下午3点请事假", "2026-11-19", "0.5", "4"),
        ("明天下午4点到后天上午11点请事假", "2026-11-20", "0.5", "4"),
        ("周五请16小时事假", "2026-11-23", "2", "16"),
        ("明天请一天事假", "2026-11-19", "1", "8"),
    ],
)
def test_leave_is_measured_in_working_time_in_the_unit_of_its_form(text, end, days, hours):
    in_hours = Form("请假", [*ABSENCE.fields[:3], FormField("请假小时数", "number")])
    assert {"截止日": end, "共计天数": days}.items() <= filled(ABSENCE, text).values.items()
    assert filled(in_hours, text).values["请假小时数"] == hours
