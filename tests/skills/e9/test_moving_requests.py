"""Withdrawing and forwarding, against the stand-in for E9's API."""

import pytest

from adapters.errors import RefusedError
from tests.skills.e9.staff import account
from tests.skills.e9.test_submitting import propose
from tests.skills.e9.test_writes import confirms, newest


def waits_for(e9):
    return e9.call("employee", "get_request_status", request="我的请假").data["处理人"]


def has_the_todo(e9, login):
    return "请假申请-林晓" in e9.call(login, "list_todos", workflow="请假").message


def test_a_withdrawn_request_leaves_its_approver(e9_writable):
    e9 = e9_writable
    approval = propose(e9, "approve_request", "manager", request="林晓的请假")
    assert "已撤回" in confirms(e9, "employee", "撤回我的请假，原因：<b>错了</b>", times=2).text
    log = newest(e9, "workflow_requestlog", "logid")
    assert (log.logtype, log.remark, e9.e9_api.calls) == ("r", "&lt;b&gt;错了&lt;/b&gt;", ["withdrawRequest"])
    assert not has_the_todo(e9, "manager") and not approval().success
    assert "不能撤回" in e9.call("employee", "withdraw_request", request="我的请假").message


def test_what_was_just_submitted_is_withdrawn_without_its_name(office):
    assert "请假申请" in confirms(office, "employee", "我想休年假，下周三一天").text
    assert "已撤回" in confirms(office, "employee", "算了不请了，把刚才那个假撤回来").text
    assert newest(office, "workflow_requestbase", "requestid").currentnodetype == "0"
    assert office.e9_api.calls == ["doCreateRequest", "withdrawRequest"]


def test_what_a_card_wrote_takes_the_place_of_the_earlier_subject(office):
    employee = office.person("employee")
    assert "费用报销" in employee.says("我的报销到哪了").text
    assert "已提交" in confirms(office, "employee", "我想休年假，下周三一天").text
    asked = employee.says("撤回刚才那个").text
    assert "请假申请" in asked and "费用报销" not in asked


def test_asking_for_an_opinion_is_no_mere_copy(e9):
    assert "征询给：陈静" in e9.person("manager").says("林晓的请假问问陈静的意见").text


def test_only_ones_own_running_request_is_withdrawn(e9):
    assert e9.call("manager", "withdraw_request", request="林晓的请假").error_code == "not_found"
    assert "已归档" in e9.call("employee", "withdraw_request", request="我的出差").message
    assert len(e9.call("employee", "withdraw_request").rows) == 2


def test_each_way_of_forwarding_leaves_the_decision_where_its_card_says(e9_writable):
    e9, manager = e9_writable, account(e9_writable, "manager")["lastname"]
    assert "已转发给陈静" in confirms(e9, "manager", "把林晓的请假转给陈静", times=2).text
    assert has_the_todo(e9, "hr") and waits_for(e9) == manager
    assert e9.call("hr", "forward_request", request="林晓的请假", to="vp", way="转办").error_code == "not_found"

    assert propose(e9, "forward_request", "manager", request="林晓的请假", to="buyer", way="转办")().success
    assert waits_for(e9) == account(e9, "buyer")["lastname"] and not has_the_todo(e9, "manager")

    assert propose(e9, "forward_request", "buyer", request="林晓的请假", to="vp和oaadmin", way="征询")().success
    assert waits_for(e9).count("被征询") == 2 and e9.e9_api.calls == ["forwardRequest"] * 3


def test_a_to_do_is_not_sent_to_the_wrong_people(e9):
    for to, way, why in (
        ("林晓", "转办", "申请人自己"),
        ("我", "转发", "你自己"),
        ("陈静、vp", "转办", "最多 1 位"),
        ("查无此人", "征询", "没有找到"),
    ):
        assert why in e9.call("manager", "forward_request", request="林晓的请假", to=to, way=way).message
    asked = e9.call("manager", "forward_request", request="林晓的请假", to="陈静、王磊").awaited
    assert (asked.parameter, asked.options) == ("to", ["陈静、行政部的王磊", "陈静、华南销售部的王磊"])


def test_lost_replies_refusals_and_the_operators_list(office):
    for login, text, ending in (
        ("manager", "把林晓的请假转办给陈静", "已转办"),
        ("employee", "撤回我的请假", "已撤回"),
    ):
        office.e9_api.faults.append("late_error")
        assert ending in confirms(office, login, text).text
    assert office.e9_api.calls == ["forwardRequest", "withdrawRequest"]

    api = office.bot.gate.connections.seen_by(True)["e9_api"]
    claim = int(office.call("employee", "withdraw_request", request="我的报销").args["request"][1:])
    me, manager, buyer = (account(office, login)["id"] for login in ("employee", "manager", "buyer"))
    for refused in (
        lambda: api.withdraw_request(manager, claim, ""),
        lambda: api.forward_request(buyer, claim, "转发", [manager], ""),
        lambda: api.forward_request(manager, claim, "转办", [buyer], ""),
        lambda: api.forward_request(me, claim, "转发", [99999], ""),
    ):
        with pytest.raises(RefusedError):
            refused()
    office.configure(packs={"e9": {}})
    assert office.call("manager", "forward_request", request="用车", to="陈静").error_code == "not_enabled"
