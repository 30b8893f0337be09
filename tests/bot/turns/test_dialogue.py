"""A question, choices or a card, and the message that comes next."""

import pytest
import time_machine

from bot.store.tables import actions
from tests.standins.model import calls, says

BOOK = "def handle(room, people):\n    return f'{room} {people}'"
ROOM = {"type": "string", "title": "会议室", "enum": ["东厅", "西厅"]}


@pytest.fixture
def booking(office):
    properties = {"room": ROOM, "people": {"type": "integer", "title": "人数", "x-ask": "几个人参加？"}}
    parameters = {"properties": properties, "required": ["room", "people"]}
    examples = ["预订场地", "预订<room=东厅>场地，<people=5>个人"]
    office.add_skill("book", BOOK, title="预订场地", effect="write", parameters=parameters, examples=examples)
    return office.person("employee")


def states(office):
    return [(row.state, row.args) for row in office.rows(actions)]


def asked(office, *messages, login="employee", **options):
    office.bot.start(sweep=False)
    return [office.bot.terminal.ask(login, message, **options) for message in messages][-1]


@pytest.mark.parametrize("answer", ["2", "第二个", "西厅", "就西厅吧"])
def test_missing_inputs_are_asked_for_one_at_a_time(office, booking, answer):
    assert "1：东厅" in (question := booking.says("我要预订场地").text) and "几个人" not in question
    assert booking.says(answer).text == "几个人参加？"
    assert booking.says("八个").card
    assert states(office) == [("proposed", {"room": "西厅", "people": 8})]


def test_a_wrong_answer_is_explained_and_the_question_stays_open(office, booking):
    booking.says("预订东厅场地")
    assert "整数" in booking.says("一大群").text
    assert booking.says("12").card and states(office)[0][1]["people"] == 12


@pytest.mark.parametrize(
    "correction",
    [
        "不对，是西厅",
        "改成西厅",
        "说错了，西厅",
        "不是东厅，是西厅",
        "还是西厅吧",
        "我看错了，西厅",
        "会议室选错了，是西厅",
    ],
)
def test_a_correction_replaces_the_card(office, booking, correction):
    first = booking.says("预订东厅场地，5个人").card
    booking.says(correction)
    booking.clicks(first, "确认")
    assert states(office) == [("cancelled", {"room": "东厅", "people": 5}), ("proposed", {"room": "西厅", "people": 5})]


@pytest.mark.parametrize("words", ["算了", "不用了", "算了，先不订了", "还是算了吧"])
def test_a_request_is_dropped_at_a_question_or_at_its_card(office, booking, words):
    booking.says("预订东厅场地")
    assert "不办了" in booking.says(words).text
    booking.says("5")
    assert states(office) == []
    booking.says("预订东厅场地，5个人")
    booking.says(words)
    assert [state for state, _ in states(office)] == ["cancelled"]


def test_what_was_confirmed_is_neither_dropped_nor_corrected(office, booking):
    booking.clicks(booking.says("预订东厅场地，5个人").card, "确认")
    assert "不办了" not in booking.says("算了").text
    booking.says("改成西厅")
    assert [state for state, _ in states(office)] == ["done"]


@pytest.mark.parametrize("other", ["我的待办", "待办", "先看看有啥要我批的"])
def test_the_subject_may_change_at_a_question(office, booking, other):
    booking.says("预订东厅场地")
    assert "条待办" in booking.says(other).text


def test_the_models_call_waits_for_an_answer_in_the_same_way(office, booking):
    office.model.will(calls("book", room="东厅"))
    assert booking.says("给我们组找个地方碰头").text == "几个人参加？"
    assert booking.says("6个人").card and states(office) == [("proposed", {"room": "东厅", "people": 6})]


def test_a_word_that_changes_the_meaning_is_never_ignored_and_a_number_runs_the_choice(office):
    offered = asked(office, "除了请假的待办")
    assert (offered["route"], offered["calls"], offered["choices"][0]["skill"]) == ("choices", [], "list_todos")
    assert "“除了”" in offered["reply"]
    assert [(call["skill"], call["args"].get("workflow")) for call in asked(office, "1")["calls"]] == [
        ("list_todos", None)
    ]


def test_a_read_names_the_words_that_it_ignored_and_a_write_ignores_none(office):
    partial = asked(office, "我的待办有哪些是粉色的")
    assert partial["route"] == "partial" and "粉色" in partial["reply"]
    write = asked(office, "悄悄同意第1条")
    assert (write["route"], write["card"], write["choices"][0]["skill"]) == ("choices", None, "approve_request")
    assert asked(office, "1")["card"]["code"]


def test_a_date_and_a_strange_word_run_nothing(office):
    assert asked(office, "这周的小本本")["calls"] == []


def test_a_bare_number_opens_that_row(office):
    for question, skill in (("我的待办", "oa_form_analyze"), ("财务部有哪些人", "find_person")):
        (call,) = asked(office, question, "2")["calls"]
        assert (call["skill"], call["result"]["success"]) == (skill, True)


def test_the_words_that_lead_in_are_no_part_of_the_value(office, mailbox):
    for said, line in (
        (["给陈静发邮件，内容是：结论是：可行"], "正文：结论是：可行"),
        (["给陈静发邮件，主题是：年会通知，内容如下：明天开会"], "主题：年会通知"),
        (["给陈静发邮件，内容是明天不来了"], "正文：明天不来了"),
        (["给陈静发邮件，内容是不用来了"], "正文：不用来了"),
        (["给陈静发邮件，内容为期三天的培训改到下周"], "正文：为期三天的培训改到下周"),
        (["给陈静发邮件，主题：培训，内容为明天开会"], "主题：培训"),
        (["给陈静发邮件，内容是否需要翻译请告知"], "正文：是否需要翻译请告知"),
        (["给陈静发邮件，主题是周会改期，内容是改到周五"], "主题：周会改期"),
        (["发邮件给赵磊，正文是请查收"], "正文：请查收"),
        (["我的待办", "同意第1条，备注写早去早回"], "意见：早去早回"),
        (["我的待办", "同意第1条，备注一下尽快采购"], "意见：尽快采购"),
        (["我的待办", "同意第1条，意见是：没问题"], "意见：没问题"),
        (["发起工作联系单", "内容是：盘点仓库", "陈静"], "事项：盘点仓库"),
    ):
        assert line in asked(office, "新对话", *said)["reply"].splitlines()


def test_a_correction_may_say_which_value_was_wrong(office):
    assert ("报销金额", "860") in asked(office, "报销昨天打车680元", "金额看错了，860")["card"]["fields"]


def test_may_not_switched_off_and_cannot_are_each_said_as_such(office):
    office.configure(routing={"contact": "行政前台"}, skills={"list_assets": {"enabled": False}})
    employee = office.person("employee")
    assert "没有使用「资产统计」的权限" in employee.says("全公司的固定资产一共值多少钱").text
    assert "「资产台账」目前没有启用" in employee.says("我名下有哪些资产").text
    assert "还办不了，可以问问行政前台" in employee.says("中午帮我点份外卖").text
    assert "不客气" in employee.says("好嘞，多谢啦🙏").text and "你好" in employee.says("早啊").text


def test_the_time_is_told_and_a_wish_for_a_person_names_the_contact(office):
    with time_machine.travel("2026-03-08 23:30 +0000"):
        assert asked(office, "现在几点了")["reply"] == "现在是 07:30，3月9日，周一。"
        assert asked(office, "后天星期几？")["reply"] == "后天是3月11日，周三。"
    assert "分机 8001" in asked(office, "转人工")["reply"]


def test_a_name_that_the_last_skill_cannot_take_is_not_looked_up_instead(office):
    after = asked(office, "我的假期余额", "赵磊呢")
    assert after["calls"] == [] and "“赵磊”" in after["reply"]


def test_a_row_is_approved_in_the_dm_that_a_groups_question_was_answered_in(office):
    in_group = asked(office, "我的待办", login="manager", group="研发群")
    assert "私聊" in in_group["reply"] and "条待办" in in_group["dm"]
    assert ("意见", "请做好交接") in asked(office, "同意第1条，请做好交接", login="manager")["card"]["fields"]


def test_a_row_of_a_quoted_list_is_that_lists_row(office):
    manager = office.person("manager", on="dingtalk")
    older = manager.says("我的待办").text
    manager.says("同意第2条")
    manager.clicks(manager.says("同意第1条").card, "确认")
    manager.says("我的待办")
    manager.says("同意第2条")
    manager.sends(office.dingtalk.quoting("manager", "同意第2条", older))
    second_then, _, second_now, quoted = (row.args["request"] for row in office.rows(actions))
    assert quoted == second_then != second_now

    manager.says("新对话")
    manager.says("我的待办")
    assert "请先查一下" in manager.sends(office.dingtalk.quoting("manager", "同意第1条", older)).text
    assert len(office.rows(actions)) == 4


def test_an_operator_lets_the_model_work_on_pasted_text_whose_figures_are_evidence(office):
    office.configure(routing={"general_help": True})
    pasted = "帮我总结一下：本月待办共处理了 132 条，其中报销 47 条，库存盘点推迟到了下个月。"
    office.model.will(says("本月处理待办 132 条，盘点推迟。"))
    assert "132 条" in office.person("employee").says(pasted).text
    assert "general work" in str(office.model.requests[0])
    office.model.will(says("本月处理待办 150 条。"))
    assert "150" not in office.person("hr").says(pasted).text


def test_a_kind_of_leave_that_has_no_balance_is_answered_from_the_handbook(office):
    assert "出自" in asked(office, "婚假还有几天")["reply"]


def test_asking_for_leave_in_two_words_begins_the_request(office):
    for words in ("请假", "请病假", "帮忙请个事假", "想休年假", "请调休", "出差申请", "申请系统权限"):
        assert [call["skill"] for call in asked(office, "新对话", words)["calls"]] == ["submit_request"], words
    fields = dict(asked(office, "新对话", "请个病假", "下周二一天，去医院复查")["card"]["fields"])
    assert (fields["请假类型"], fields["请假事由"]) == ("病假", "去医院复查")


def test_saying_what_was_wrong_corrects_the_card_and_is_no_part_of_it(office):
    fields = dict(asked(office, "下周一到下周二出差去苏州，现场支持", "地方改了，去杭州")["card"]["fields"])
    assert (fields["目的地"], fields["事由"]) == ("杭州", "现场支持")
    asked(office, "不用了，撤了吧")
    assert "proposed" not in [state for state, _ in states(office)]


def test_a_card_holds_the_persons_own_words_and_not_the_asking(office):
    assert ("请假事由", "孩子想申报夏令营") in asked(office, "下周一请一天事假，孩子想申报夏令营")["card"]["fields"]
    assert ("请假类型", "年假") in asked(office, "事假要扣钱啊，那换成年假")["card"]["fields"]
    assert "要用章" not in str(asked(office, "新对话", "我要用章", "公章，盖在职证明，3份")["card"])


def test_a_forms_name_inside_a_corrected_reason_does_not_change_the_form(office):
    fields = dict(asked(office, "我要报销昨天的打车费86元", "事由改成杭州出差")["card"]["fields"])
    assert (fields["流程"], fields["报销事由"]) == ("费用报销", "杭州出差")


@pytest.mark.parametrize("aside", ["不用改了", "别忘了", "把周三的会议改到四点", "改密码", "哈" * 19 + "笑"])
def test_an_aside_leaves_the_card_as_it_is(office, aside):
    asked(office, "下周一请一天事假", aside)
    assert [state for state, _ in states(office)] == ["proposed"]


def test_a_question_outlasts_a_wrong_number_and_a_side_question(office, booking):
    booking.says("我要预订场地")
    assert "东厅" in booking.says("9").text
    booking.says("2")
    assert "座机" in booking.says("赵磊的电话").text
    assert booking.says("8").card and states(office) == [("proposed", {"room": "西厅", "people": 8})]


def test_a_group_is_sent_to_the_dm_that_holds_its_card(office, booking):
    assert "私聊" in asked(office, "预订东厅场地，5个人", "算了", group="研发群")["reply"]
    asked(office, "算了")
    assert [state for state, _ in states(office)] == ["cancelled"]


def test_a_row_is_cancelled_by_the_skill_of_its_list(office):
    employee = office.person("employee")
    employee.clicks(employee.says("每天9点把我的待办发给我").card, "确认")
    employee.says("我的定时推送")
    assert "定时推送" in employee.says("取消第1个").card.text


def test_a_request_is_named_in_answer_to_which_one(office):
    assert asked(office, "催办")["route"] == "question"
    assert [call["skill"] for call in asked(office, "我的请假")["calls"]] == ["remind_approver"]
