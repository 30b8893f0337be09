"""Drafts from a sentence. The reader itself is tested in tests/bot/language."""

from datetime import timedelta

from bot.skills.calls import ASKER, Caller
from tests.skills.e9.staff import account, today


def day(ahead):
    return str(today() + timedelta(ahead))


def says(e9, *lines, **args):
    return e9.call("employee", "create_workflow", text="\n".join(lines), **args)


def test_a_sentence_gives_the_workflow_and_its_values(e9):
    for lines, expected in (
        (["我明天请一天年假"], {"流程": "请假申请", "申请人": "林晓", "请假类型": "年假", "结束日期": day(1)}),
        (["明天请一天年假", "不对，是后天", "是事假"], {"请假类型": "事假", "开始日期": day(2), "结束日期": day(2)}),
        (["明天和陈静去深圳出差三天"], {"目的地": "深圳", "结束日期": day(3), "同行人": "陈静（人力资源部）"}),
        (["出差，目的地：深圳，出发日期：明天", "结束日期：两天"], {"目的地": "深圳", "结束日期": day(2)}),
        (["销售合同盖合同章，2份"], {"印章类型": "合同章", "文件名称": "销售合同", "份数": "2"}),
        (["开通vpn和ERP的权限"], {"流程": "系统权限申请", "申请系统": "VPN、ERP"}),
        (["打车费86元，请客户吃饭350元", "打车改成90元"], {"流程": "费用报销", "报销金额": "440"}),
        (["我要请假", "请假类型：先存着"], {"还没填": "请假类型、开始日期、结束日期"}),
    ):
        assert expected.items() <= dict(says(e9, *lines).fields).items(), lines


def test_one_thing_is_asked_at_a_time(e9):
    for lines, parameter, label, options in (
        (["我要请假"], "text", "请假类型", ["年假", "病假", "事假", "调休"]),
        (["我要请假", "请假类型：年假"], "text", "开始日期", []),
        (["我要报销打车费"], "text", "报销金额", []),
        (["明天跟王磊去北京出差两天"], "text", "同行人", ["行政部的王磊", "华南销售部的王磊"]),
        (["发起评审"], "workflow", "", ["合同评审", "技术方案评审"]),
    ):
        awaited = says(e9, *lines).awaited
        assert (awaited.parameter, awaited.label, awaited.options) == (parameter, label, options)
    assert says(e9, "我要采购").error_code == "fill_in_by_hand"


def test_nothing_is_drafted_for_a_colleague(e9):
    assert "你自己的名义" in says(e9, "帮陈静请明天一天年假").message


def test_a_closed_workflow_is_neither_drafted_nor_offered(office):
    office.configure(packs={"e9": {"closed_workflows": ["请假申请"]}})
    assert says(office, "明天请一天年假").error_code == "forbidden"
    assert "请假申请" not in says(office, "填个单子").awaited.options


def test_impossible_fields_are_asked_for_again_and_the_answer_stands(e9):
    for fields, why, answer in (
        ({"开始日期": "后天", "结束日期": "明天"}, "早于开始", "后天"),
        ({"开始日期": "后天", "请假天数": -3}, "大于 0", "1"),
    ):
        asked = e9.call("employee", "create_workflow", workflow="请假", fields=fields | {"请假类型": "年假"})
        assert why in asked.message
        args = asked.awaited.args | {"text": f"{asked.awaited.args['text']}\n{asked.awaited.label}：{answer}"}
        assert dict(e9.call("employee", "create_workflow", **args).fields)["结束日期"] == day(2)


def test_what_is_frozen_has_no_relative_words_and_gives_the_same_draft(e9):
    card = says(e9, "明天去深圳出差两天，坐高铁", "同行人：我领导")
    assert "text" not in card.args
    assert card.args["fields"].items() >= {"开始日期": day(1), "同行人": "manager"}.items()
    again = e9.call("employee", "create_workflow", **card.args)
    assert (again.fields, again.precondition) == (card.fields, card.precondition)


def test_an_expense_is_saved_with_its_row_and_its_total(e9_writable):
    e9 = e9_writable
    caller = Caller(e9.bot.identity.by_key("login:employee"), ASKER)
    call = e9.bot.gate.call("create_workflow", {"text": "我要报销昨天的打车费86元"}, caller)
    message = e9.bot.gate.write(call.proposal, caller).message
    assert "草稿已保存" in message and "没有存上" not in message
    ((main, who, total),) = e9.sql("SELECT id, sqr, bxje FROM formtable_main_13 ORDER BY id DESC LIMIT 1")
    assert (who, total) == (account(e9, "employee")["id"], "86.00")
    assert e9.sql("SELECT fsrq, fylx, je FROM formtable_main_13_dt1 WHERE mainid = :id", id=main) == [(day(-1), 4, 86)]
