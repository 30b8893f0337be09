"""Approving, returning, reminding and drafting, against the stand-in for E9's API."""

from datetime import timedelta

import pytest

from adapters.errors import RefusedError
from adapters.office.e9.api import register
from demo.e9.api import APP_ID
from tests.skills.e9.flows import holders
from tests.skills.e9.staff import account, today
from tests.standins.model import calls

LEAVE = "起草请假申请，请假类型：年假，开始日期：明天，结束日期：后天，请假天数：2天，请假事由：搬家，在家<b>休息</b>"


def confirms(office, login, text, times=1):
    person = office.person(login)
    return person.clicks(person.says(text).card, "确认", times=times)


def requests(office):
    return office.sql("SELECT COUNT(*) FROM workflow_requestbase")[0][0]


def newest(office, table, key="id"):
    (row,) = office.sql(f"SELECT * FROM {table} ORDER BY {key} DESC LIMIT 1")
    return row


def test_a_request_is_approved_returned_or_refused_as_it_stands_now(e9_writable):
    e9, flows = e9_writable, e9_writable.flows
    manager, before = e9.person("manager"), e9.approvals()
    leave = flows.started_by("employee", "请假申请")
    stale = manager.says("批准林晓的请假")
    assert all(part in stale.text for part in ("发起人：林晓", "请假类型：", "开始日期："))
    e9.sql("UPDATE formtable_main_11 SET qjts = 30 WHERE requestid = :id", id=leave["requestid"])
    assert "有了变化" in manager.clicks(stale.card, "确认").text and e9.approvals() == before

    overtaken = manager.says("退回林晓的请假").card
    assert "已同意" in confirms(e9, "manager", "批准林晓的请假，意见：<b>好</b>", times=2).text
    assert newest(e9, "workflow_requestlog", "logid").remark == "&lt;b&gt;好&lt;/b&gt;"
    assert "已退回" not in manager.clicks(overtaken, "确认").text
    assert (e9.approvals(), e9.e9_api.calls) == (before + 1, ["submitRequest"])
    assert e9.call("employee", "get_request_status", request="我的请假").data["处理人"] == "陈静"

    e9.e9_api.tokens.clear()  # an expired token is renewed
    assert "已退回" in confirms(e9, "hr", "退回林晓的请假，理由：天数不对").text
    assert e9.call("employee", "get_request_status", request="我的请假").data["状态"] == "已退回发起人"
    last = e9.call("employee", "get_approval_log", request="我的请假").data["rows"][-1]
    assert (last["处理人"], last["操作"], last["意见"]) == ("陈静", "退回", "天数不对")

    unnumbered = flows.first("合同评审", lambda row: flows.nodes[row["currentnodeid"]] == "合同登记")
    refusal = confirms(e9, flows.login(*holders(unnumbered)), f"同意{unnumbered['requestmark']}")
    assert "“合同编号”未填写" in refusal.text and e9.approvals() == before + 1


def test_only_what_awaits_ones_decision_gets_a_card(e9, flows):
    mine = {row["state"]: row for row in flows.taken_part_in("employee") if row["creater"] == row["userid"]}
    copied = next(row for row in flows.taken_part_in("employee") if row["isremark"] == "8")
    asking = flows.first("系统权限申请", lambda row: row["logs"][-1]["logtype"] == "a")
    for login, request in (
        *(("employee", request) for request in (*mine.values(), copied)),
        ("manager", mine["已暂停"]),
        ("manager", mine["已撤销"]),
        ("manager", asking),
        ("oaadmin", asking),
    ):
        for skill in ("approve_request", "reject_request"):
            assert e9.call(login, skill, request=f"#{request['requestid']}").error_code == "not_found"
    at_the_seal = flows.first("XZ-03印章使用申请", lambda row: row["visits"][-1]["agenttype"] == "2")
    agent, number = flows.login(*holders(at_the_seal)), at_the_seal["requestmark"]
    assert "不能退回" in e9.call(agent, "reject_request", request=number).message
    assert ("节点", "行政用印") in e9.call(agent, "approve_request", request=number).fields
    assert "旧版表单" in str(e9.call("manager", "approve_request", request="用车").fields)
    assert "收款账号" not in str(e9.call("manager", "approve_request", request="报销").fields)


def test_deciding_is_off_until_the_workflow_is_named(office):
    office.configure(packs={"e9": {"approve_workflows": ["费用报销"]}})
    for skill in ("approve_request", "reject_request"):
        assert office.call("manager", skill, request="林晓的请假").error_code == "not_enabled"
        assert office.call("manager", skill, request="报销").fields  # it runs on the old version


def test_a_lost_reply_is_settled_from_the_database(e9_writable):
    e9, before = e9_writable, requests(e9_writable)
    for fault, login, text, ending in (
        ("late_error", "manager", "批准林晓的请假", "已同意"),
        ("inner_error", "hr", "退回林晓的请假", "已退回"),
        ("late_error", "employee", LEAVE, "草稿已保存"),
        ("error", "employee", LEAVE, "没能确认结果"),  # the draft before it has the same title
    ):
        e9.e9_api.faults.append(fault)
        seen = len(e9.wecom.seen)
        confirms(e9, login, text)
        e9.later(600)
        said = "\n".join(message.text for message in e9.wecom.seen[seen:])
        assert ending in said and (fault != "error" or "草稿已保存" not in said)
    assert e9.e9_api.calls == ["submitRequest", "rejectRequest", "doCreateRequest", "doCreateRequest"]
    assert requests(e9) == before + 1


def test_a_reminder_reaches_the_holders_once_a_day(e9_writable):
    e9, flows = e9_writable, e9_writable.flows
    accountants = [flows.login(person) for person in holders(flows.started_by("employee", "费用报销"))]
    heard = confirms(e9, "employee", "催一下我的报销，留言：月底要结账")
    assert "已提醒" in heard.to("employee").text and len(accountants) == 2
    assert all(
        "林晓请你尽快处理" in heard.to(login).text and "月底要结账" in heard.to(login).text for login in accountants
    )

    def reminders():
        return sum("请你尽快处理" in message.text for message in e9.wecom.seen)

    employee = e9.person("employee")
    for card in [message for message in employee.says("催一下我的报销") if message.buttons]:
        employee.clicks(card, "确认")
    assert reminders() == 2
    e9.later(24 * 3600)
    confirms(e9, "employee", "催一下我的报销")
    assert reminders() == 4
    for login, words in (("manager", "林晓的报销"), ("employee", "我的出差"), ("employee", "我的盖章")):
        assert e9.call(login, "remind_approver", request=words).error_code == "not_found"


def test_a_draft_holds_stored_values_and_is_never_submitted(e9_writable):
    e9, me, before = e9_writable, account(e9_writable, "employee"), requests(e9_writable)
    heard = confirms(e9, "employee", LEAVE, times=2)
    request, form = newest(e9, "workflow_requestbase", "requestid"), newest(e9, "formtable_main_11")
    assert (
        "草稿已保存" in heard.text and f"requestid={request.requestid}" in heard.text and "没有存上" not in heard.text
    )
    assert (requests(e9), request.creater, request.currentnodetype, request.status) == (before + 1, me["id"], "0", "")
    days = [str(today() + timedelta(days=ahead)) for ahead in range(3)]
    assert (form.requestid, form.sqr, form.sqbm, form.qjlx) == (request.requestid, me["id"], me["departmentid"], 0)
    assert ([form.sqrq, form.ksrq, form.jsrq], form.qjts) == (days, 2)
    assert form.qjsy == "搬家，在家&lt;b&gt;休息&lt;/b&gt;"

    trip = {"目的地": "深圳", "同行人": ["陈静", "行政部的王磊"], "预借差旅费": True}
    legs = [{"日期": "明天", "到达地": "深圳", "交通工具": "飞机"}, {"到达地": "上海", "交通工具": "高铁"}]
    e9.e9_api.code_as_object, e9.e9_api.reads = True, "json"
    e9.set(E9_API_ENCODING="json")
    e9.model.will(calls("create_workflow", workflow="出差", fields=trip, details=legs))
    assert "还没填的必填项：开始日期、结束日期" in confirms(e9, "employee", "下周得跑一趟南边，替我弄好").text
    form = newest(e9, "formtable_main_12")
    companions = f"{account(e9, 'hr')['id']},{account(e9, 'u0042')['id']}"
    assert (form.mdd, form.txr, form.sfjk) == ("深圳", companions, "1")
    lines = e9.sql("SELECT rq, ddd, jtgj FROM formtable_main_12_dt1 WHERE mainid = :id ORDER BY id", id=form.id)
    assert lines == [(days[1], "深圳", 1), (None, "上海", 0)]


def test_what_e9_makes_of_a_draft_is_passed_on(office):
    before = requests(office)
    refused = confirms(office, "employee", "发起盖章申请，份数：2，印章类型：先存着").text
    assert all(part in refused for part in ("“印章类型”、“文件名称”未填写", "份数：2", "workflowid="))
    assert "没有权限" in confirms(office, "employee", "发起生产领料单").text and requests(office) == before
    office.e9_api.reads = "json"  # such a build loses a form post's values, and its wish for a draft
    warning = confirms(office, "employee", LEAVE).text
    assert "直接提交了" in warning and "没有存上" in warning and "请假类型" in warning
    office.set(**dict.fromkeys(["E9_API_BASE", "E9_APP_ID", "E9_SECRET", "E9_SERVER_KEY"], ""))
    assert "请假类型：年假" in office.person("employee").says(LEAVE).text and requests(office) == before + 1


def test_a_form_that_needs_e9s_page_gives_a_checklist(e9):
    for workflow, fields, reason, line in (
        ("报销", {"报销金额": "1.2万元"}, "计算公式", "报销金额：12,000"),
        ("采购申请", {}, "字段联动", "用途：（必填）"),
        ("合同评审", {"对方单位": "远航物流"}, "页面脚本", "对方单位：远航物流"),
        ("用车", {"去哪": "机场"}, "旧版表单", "去哪：机场"),
    ):
        result = e9.call("employee", "create_workflow", workflow=workflow, fields=fields)
        assert result.error_code == "fill_in_by_hand"
        assert all(part in result.message for part in (reason, line, "CreateRequestForward.jsp?workflowid="))


def test_a_value_that_cannot_be_stored_is_named(e9):
    for workflow, fields, problem in (
        ("请假", {"请假类型": "探亲假"}, "只能选 年假、病假、事假、调休"),
        ("请假", {"开始日期": "改天"}, "开始日期“改天”"),
        ("请假", {"请假天数": "两三天"}, "请假天数“两三天”：请填数字"),
        ("请假", {"人事备注": "已核对"}, "没有可以填写的“人事备注”"),
        ("盖章", {"份数": 1.5}, "请填整数"),
        ("盖章", {"文件名称": "长" * 201}, "最多 200 个字"),
        ("盖章", {"外带": "也许"}, "只能填是或否"),
        ("工作联系单", {"协办人": "王磊"}, "华南销售部"),
        ("工作联系单", {"协办人": "陈静、赵磊"}, "只能填一个"),
        ("加班", {}, "已经停用"),
    ):
        assert problem in e9.call("employee", "create_workflow", workflow=workflow, fields=fields).message


def test_registration_returns_the_secret_and_the_key(office):
    assert register(office.e9_api.base, APP_ID) == (office.e9_api.secret, office.e9_api.server_key)
    with pytest.raises(RefusedError, match="ecology_biz_ec"):
        register(office.e9_api.base, "unknown")
