"""Submitting a request, against the stand-in for E9's API."""

import json
from datetime import timedelta

from bot.language import workdays
from bot.skills.calls import ASKER, Caller
from bot.store.tables import action_files, actions, audit
from tests.skills.e9.staff import account, today
from tests.skills.e9.test_writes import confirms, newest, requests
from tests.standins.model import calls

SUBMITS, SAVES = "提交这条申请？", "存为草稿？不会提交"
FREE_DAY = next(workdays.working_from(today() + timedelta(30)))


def asks(e9, *lines, login="employee", **args):
    return e9.call(login, "submit_request", text="\n".join(lines), **args)


def propose(e9, skill, login="employee", /, **args):
    """A function that presses the card."""
    caller = Caller(e9.bot.identity.by_key(f"login:{login}"), ASKER)
    call = e9.bot.gate.call(skill, args, caller)
    assert call.proposal, call.result.message
    return lambda: e9.bot.gate.recheck(call.proposal, caller) or e9.bot.gate.write(call.proposal, caller)


def test_leave_is_submitted_once_and_its_holder_is_named(e9_writable):
    e9, before = e9_writable, requests(e9_writable)
    heard = confirms(e9, "employee", "发起请假申请，请假类型：年假，开始日期：明天，结束日期：明天", times=2)
    assert "已提交" in heard.text and account(e9, "manager")["lastname"] in heard.text and "没有存上" not in heard.text
    assert (requests(e9), e9.e9_api.calls) == (before + 1, ["doCreateRequest"])
    assert newest(e9, "workflow_requestbase", "requestid").currentnodetype == "1"
    again = asks(e9, "明天请一天事假")
    assert again.awaited and "重叠" in again.message and "审批中" in again.message


def test_the_card_says_when_it_will_only_save_a_draft(e9):
    for lines, title, why in (
        (["明天去深圳出差两天"], SUBMITS, ""),
        (["明天去深圳出差两天，先存着"], SAVES, ""),
        (["明天去深圳出差两天", "别提交"], SAVES, ""),
        (["明天去深圳出差两天", "草稿"], SAVES, ""),  # what the dialogue leaves of 改成草稿
        (["明天去深圳出差两天，存草稿", "还是直接提交吧"], SUBMITS, ""),
        (["我要出差", "目的地：先存着"], SAVES, ""),
        (["我要出差", "目的地：跳过", "开始日期：明天，两天"], SAVES, "还有内容没填"),
        (["销售合同盖合同章"], SAVES, "没有开通"),
    ):
        card = asks(e9, *lines)
        assert card.title == title and why in dict(card.fields).get("只存草稿", ""), lines
        assert "事由" not in dict(card.fields)
        assert e9.call("employee", "submit_request", **card.args).precondition == card.precondition
    assert e9.call("employee", "create_workflow", text="明天去深圳出差两天，直接提交").title == SAVES
    trip = {"申请人": "陈静", "目的地": "深圳", "开始日期": "明天", "结束日期": "明天"}
    assert "替别人" in dict(e9.call("employee", "submit_request", workflow="出差", fields=trip).fields)["只存草稿"]


def test_fields_from_a_model_are_completed_or_asked_about(e9):
    fields = {"请假类型": "事假", "开始日期": str(FREE_DAY), "结束日期": str(FREE_DAY)}
    assert dict(e9.call("employee", "submit_request", workflow="请假", fields=fields).fields)["请假天数"] == "1"
    asked = e9.call("employee", "submit_request", workflow="出差", fields={"目的地": "深圳"})
    assert (asked.awaited.label, asked.awaited.args["fields"]["目的地"]) == ("开始日期", "深圳")


def test_leave_must_fit_the_balance(e9_writable):
    e9, past = e9_writable, next(workdays.working_from(today().replace(month=3, day=10)))
    e9.sql("UPDATE workflow_requestbase SET deleted = 1 WHERE creater = :me", me=account(e9, "employee")["id"])
    e9.sql("UPDATE kq_balanceofleave SET baseamount = 1, baseamount2 = 0, usedamount = 0, tiaoxiuamount = 0")
    assert "年假还剩 1 天" in dict(asks(e9, f"{past}请一天年假").fields)["假期余额"]
    assert "还剩 1 天（估算），这次要 2 天" in asks(e9, f"{past}请两天年假").message
    assert "还剩 2 小时（估算），这次要 3 小时" in asks(e9, f"{past}调休3小时").message
    assert asks(e9, f"{past}调休2小时").title == SUBMITS
    assert asks(e9, f"{past}请两天年假", "改成事假").title == SUBMITS
    assert asks(e9, f"{past}请两天年假", "先存着").title == SAVES


def test_two_parts_of_one_day_do_not_clash_and_two_cards_do_not_outdate_each_other(e9_writable):
    e9 = e9_writable
    morning, afternoon, again = (
        propose(e9, "submit_request", text=f"{FREE_DAY}{half}请半天事假") for half in ("上午", "下午", "上午")
    )
    assert morning().success and afternoon().success and again().error_code == "changed"
    assert "重叠" in asks(e9, f"{FREE_DAY}请一天事假").message


def test_a_card_does_not_outlive_the_operators_permission(office):
    employee, before = office.person("employee"), requests(office)
    card = employee.says("发起请假申请，请假类型：事假，开始日期：明天，结束日期：明天").card
    office.configure(packs={"e9": {}})
    assert "有了变化" in employee.clicks(card, "确认").text and requests(office) == before


def test_a_claim_goes_with_its_rows_and_its_file(office):
    employee, content = office.person("employee"), ("出租车票" * 60_000).encode()
    employee.sends(office.wecom.file("employee", "车票.txt", content))
    rows = [{"费用类型": "市内交通费", "金额": 86}, {"费用类型": "业务招待费", "金额": 350.5}]
    office.model.will(calls("submit_request", workflow="报销", details=rows, attach=True))
    asked = employee.says("照老规矩弄一下呗")
    assert "发票附件：车票.txt" in asked.text and "436.5" in asked.text
    heard = employee.clicks(asked.card, "确认")
    assert "已提交" in heard.text and "没有存上" not in heard.text
    form, document = newest(office, "formtable_main_13"), newest(office, "docdetail")
    assert (form.bxje, form.fj, document.docsubject) == ("436.50", str(document.id), "车票.txt")
    assert office.sql("SELECT je FROM formtable_main_13_dt1 WHERE mainid = :id", id=form.id) == [(86,), (350.5,)]
    assert max(len(json.dumps(row.args)) for row in office.rows(audit)) < 2000


def test_files_larger_than_mysqls_packet_wait_for_the_press_and_no_longer(any_office):
    office, employee = any_office, any_office.person("employee")
    employee.sends(office.wecom.file("employee", "车票.txt", b"ticket \n" * 5 * 2**17))
    for button, heard in (("取消", "已取消"), ("确认", "已提交")):
        card = employee.says("报销打车费86元，加上附件").card
        assert sum(len(piece.content) for piece in office.rows(action_files)) == 5 * 2**20
        assert heard in employee.clicks(card, button).text and not office.rows(action_files)
    assert newest(office, "docdetail").docsubject == "车票.txt" and office.e9_api.calls == ["doCreateRequest"]
    assert max(len(json.dumps(row.args)) for row in office.rows(actions)) < 2000


def test_a_file_that_cannot_be_attached_is_asked_about(e9):
    assert "还没有收到文件" in asks(e9, "报销打车费86元，附上发票").message
    assert "没有附件栏" in asks(e9, "明天去深圳出差两天，带上附件").message
    assert "发票" not in str(asks(e9, "报销打车费86元，附上发票", "不要附件").fields)


def test_a_lost_reply_is_unknown_unless_the_request_is_found(office):
    before = requests(office)
    for fault, place, ending in (("late_error", "深圳", "已提交"), ("error", "北京", "没能确认结果")):
        office.e9_api.faults.append(fault)
        seen = len(office.wecom.seen)
        confirms(office, "employee", f"发起出差申请，目的地：{place}，开始日期：明天，结束日期：后天")
        office.later(600)
        assert ending in "".join(message.text for message in office.wecom.seen[seen:])
    assert (requests(office), office.e9_api.calls) == (before + 1, ["doCreateRequest"] * 2)
