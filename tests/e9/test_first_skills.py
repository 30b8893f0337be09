import pytest

from adapters.e9.api import register
from adapters.errors import RefusedError
from demo.e9.api import APP_ID


def waiting_for(office, login):
    return office.sql(
        "SELECT r.requestname, r.requestmark FROM workflow_requestbase r, workflow_currentoperator o, hrmresource h"
        " WHERE r.requestid = o.requestid AND o.userid = h.id AND h.loginid = :login AND o.isremark = '0'",
        login=login,
    )


def test_an_approved_request_moves_on_to_the_next_person(office):
    employee, manager = office.person("employee"), office.person("manager")
    manager.clicks(manager.says("批准林晓的请假").card, "确认")
    assert "当前节点：人事备案\n• 处理人：陈静" in employee.says("我的请假到哪了").text
    hr = office.person("hr")
    hr.clicks(hr.says("同意林晓的请假单").card, "确认")
    assert "已归档" in employee.says("刚才那个到哪了").text


def test_a_request_is_closed_to_those_who_took_no_part(office):
    ((_, number), *_) = waiting_for(office, "vp")
    assert "处理人：孙海峰" in office.person("vp").says(f"{number.lower()}到哪了").text
    assert "没有找到" in office.person("employee").says(f"{number}到哪了").text
    assert "没有找到" in office.person("employee").says(f"同意{number}").text


def test_several_matches_get_a_question_whose_rows_can_be_named(office):
    employee = office.person("employee")
    assert "第几条" in employee.says("同意工作联系单").text
    assert "工作联系单" in employee.says("同意第2条").text
    assert "没有第 9 条" in employee.says("同意第9条").text


def test_approving_is_off_until_the_workflow_is_named(office):
    office.configure(packs={})
    assert "还没有开通" in office.person("manager").says("批准林晓的请假").text


def test_an_expired_e9_token_is_renewed(office):
    for login in ("manager", "hr"):
        person = office.person(login)
        assert "已同意" in person.clicks(person.says("批准林晓的请假").card, "确认").text
        office.e9_api.tokens.clear()


def test_registration_returns_the_secret_and_the_key(office):
    assert register(office.e9_api.base, APP_ID) == (office.e9_api.secret, office.e9_api.server_key)
    with pytest.raises(RefusedError, match="ecology_biz_ec"):
        register(office.e9_api.base, "unknown")
