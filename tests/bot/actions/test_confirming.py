import re

import pytest

from bot.store.tables import actions, audit, outbox
from tests.standins.model import calls

CLOSE_TICKET = """
from pathlib import Path

def handle(ticket):
    with Path("closed").open("a") as closed:
        closed.write(f"{ticket}\\n")
    if ticket == 13:
        raise RuntimeError("after the write")
    return f"工单 {ticket} 已关闭"
"""
TICKET = {"properties": {"ticket": {"type": "integer", "title": "工单"}}, "required": ["ticket"]}


def propose(office, comment=""):
    employee = office.person("employee")
    employee.says("我的待办")
    return employee, employee.says("同意第1条" + (comment and f"，意见：{comment}"))


def states(office):
    return [row.state for row in office.rows(actions)]


@pytest.fixture
def closed(office):
    office.add_skill("close_ticket", CLOSE_TICKET, effect=None, parameters=TICKET, examples=["把工单 42 关掉"])
    return lambda: (office.folder / "closed").read_text().split() if (office.folder / "closed").exists() else []


def test_nothing_changes_before_the_press_and_one_thing_after_it(any_office):
    before = any_office.approvals()
    employee, heard = propose(any_office, "请按<b>预算</b>执行")
    assert list(heard.card.buttons) == ["确认", "取消"] and "请按＜b>预算＜/b>执行" in heard.text
    assert any_office.approvals() == before
    any_office.restart()
    assert "已同意" in employee.clicks(heard.card, "确认", times=3).text
    assert any_office.approvals() == before + 1
    assert heard.card.status == "已完成"
    assert "已经处理过了" in employee.clicks(heard.card, "确认").text
    (remark,) = any_office.sql("SELECT remark FROM workflow_requestlog ORDER BY logid DESC LIMIT 1")[0]
    assert remark == "请按&lt;b&gt;预算&lt;/b&gt;执行"
    trail = [row.outcome for row in any_office.rows(audit) if row.skill == "approve_request"]
    assert trail == ["proposed", "queued", "running", "done"]


def test_a_skill_that_states_no_effect_is_a_write(office, closed):
    employee = office.person("employee")
    card = employee.says("把工单７关掉").card
    assert "工单：7" in card.text and closed() == []
    assert office.person("EMPLOYEE").clicks(card, "确认").text == "工单 7 已关闭"
    assert closed() == ["7"]


def test_only_the_requester_can_press(office, closed):
    card = office.person("employee").says("把工单 7 关掉").card
    for label in ("确认", "取消"):
        assert "只有发起人" in office.person("oaadmin").clicks(card, label).to("oaadmin").text
    assert (closed(), card.status, states(office)) == ([], "", ["proposed"])


def test_a_cancelled_card_stays_cancelled(office, closed):
    employee = office.person("employee")
    card = employee.says("把工单 7 关掉").card
    employee.clicks(card, "取消")
    employee.clicks(card, "确认")
    assert (closed(), card.status) == ([], "已取消")


def test_an_unanswered_card_expires(any_office):
    employee, heard = propose(any_office)
    any_office.later(601)
    assert heard.card.status == "已过期"
    assert "已过期" in employee.clicks(heard.card, "确认").text
    assert states(any_office) == ["expired"]


def test_only_the_code_confirms_by_text(office, closed):
    employee = office.person("employee")
    code = re.search(r"确认 (\w{4})", employee.says("把工单 7 关掉").text)[1]
    assert code in employee.says("确认").text
    for text in ("好的", f"不要确认 {code}", f"确认 {code} 吗", code):
        employee.says(text)
    office.person("manager").says(f"确认 {code}")
    assert closed() == []
    employee.says(f" 确认：{code.lower()}。")
    assert closed() == ["7"]


def test_two_cards_for_one_decision_write_once(any_office):
    before = any_office.approvals()
    (employee, first), (_, second) = propose(any_office), propose(any_office)
    employee.sends(*(any_office.wecom.press("employee", heard.card, "确认") for heard in (first, second)))
    assert any_office.approvals() == before + 1
    assert states(any_office) == ["done", "failed"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("UPDATE hrmresource SET status = 5 WHERE loginid = 'employee'", "离职"),
        ("UPDATE workflow_currentoperator SET isremark = '2'", "没有找到"),
        ("UPDATE workflow_requestbase SET currentnodeid = currentnodeid + 1", "有了变化"),
    ],
)
def test_rights_and_precondition_are_checked_again_at_execution(office, change, reason):
    before = office.approvals()
    employee, heard = propose(office)
    office.sql(change)
    assert reason in employee.clicks(heard.card, "确认").text
    assert (office.approvals(), heard.card.status) == (before, "未执行")


def test_read_only_mode_stops_new_and_waiting_writes(office, closed):
    employee = office.person("employee")
    card = employee.says("把工单 7 关掉").card
    office.set(READ_ONLY="true")
    assert "只读" in employee.clicks(card, "确认").text
    assert "只读" in employee.says("把工单 8 关掉").text
    assert closed() == []


def test_what_the_card_cannot_hold_is_sent_in_full_first(office):
    comment = "这条意见很长" * 20
    details, card = propose(office, comment)[1]
    assert comment in details.text and "见上一条消息" in card.text


def test_the_card_is_held_back_if_its_details_did_not_arrive(office):
    employee = office.person("employee")
    employee.says("我的待办")
    office.wecom.faults = [{"errcode": 40058}]
    assert employee.says("同意第1条，意见：" + "这条意见很长" * 20) == []
    assert [row.state for row in office.rows(outbox)[1:]] == ["undelivered", "undelivered"]


def test_a_write_that_provably_never_left_waits_and_then_runs(office):
    before = office.approvals()
    employee, heard = propose(office)
    office.set(E9_API_BASE="http://127.0.0.1:1")
    assert "已受理，等待系统恢复" in employee.clicks(heard.card, "确认").text
    office.set(E9_API_BASE=office.e9_api.base)
    office.later(5)
    assert (office.approvals(), heard.card.status) == (before + 1, "已完成")


def test_a_waiting_write_is_dropped_after_its_time(office):
    employee, heard = propose(office)
    office.set(E9_API_BASE="http://127.0.0.1:1")
    employee.clicks(heard.card, "确认")
    office.set(E9_API_BASE=office.e9_api.base)
    office.later(3601)
    assert states(office) == ["expired"]


@pytest.mark.parametrize(("fault", "ending"), [("late_error", "已完成"), ("error", "结果待核实")])
def test_a_lost_reply_is_looked_up_and_never_resent(office, fault, ending):
    office.e9_api.faults = [fault]
    employee, heard = propose(office)
    employee.clicks(heard.card, "确认")
    office.later(600)
    assert (office.e9_api.calls, heard.card.status) == (["submitRequest"], ending)


def test_a_handler_that_crashes_leaves_the_outcome_unknown(office, closed):
    employee = office.person("employee")
    assert "没能确认结果" in employee.clicks(employee.says("把工单 13 关掉").card, "确认").text
    office.later(600)
    assert (closed(), states(office)) == (["13"], ["unknown"])


def test_the_models_proposal_ends_the_turn_and_code_words_the_card(office, closed):
    office.model.will(calls("close_ticket", ticket="42"))
    heard = office.person("employee").says("那张打印机的单子不用管了")
    assert heard == [heard.card] and "工单：42" in heard.text
    assert (len(office.model.requests), closed()) == (1, [])
