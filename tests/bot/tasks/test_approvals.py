import re

import pytest

from adapters.errors import ConfigError
from bot.store.tables import actions, audit

LARGE = "采购200台伺服电机"  # at 3,000 yuan each
ORDER = ("伺服电机", 200, "SH")
BY_AMOUNT = {"skill": "create_purchase_order", "amount": {"field": "金额（元）", "above": 500000}}


def rule(office, *approvers, **conditions):
    office.configure(approvals={"rules": [(conditions or BY_AMOUNT) | {"approvers": list(approvers)}]})


def confirm(office, login="buyer", text=LARGE, **options):
    person = office.person(login, **options)
    return person.clicks(person.says(text).card, "确认")


def name_of(office, login):
    return office.bot.identity.by_login(login).name


def test_a_large_order_waits_for_the_vp_and_is_made_once(any_office, orders):
    buyer, vp = any_office.person("buyer"), any_office.person("vp")
    own = buyer.says(LARGE).card
    heard = buyer.clicks(own, "确认")
    card = heard.to("vp").card
    assert list(card.buttons) == ["同意", "拒绝"] and own.status == "等待审批"
    assert all(fact in heard.to("vp").text for fact in (name_of(any_office, "buyer"), "伺服电机", "200", "600,000"))
    assert f"已交给{name_of(any_office, 'vp')}审批" in heard.to("buyer").text
    for other in ("buyer", "oaadmin"):
        assert "不是发给你的" in any_office.person(other).clicks(card, "同意").text
    assert orders() == []
    any_office.restart()
    assert "已创建采购订单草稿" in vp.clicks(card, "同意", times=3).to("buyer").text
    assert (orders(), card.status) == ([ORDER], "已同意")
    trail = [(row.actor, row.outcome) for row in any_office.rows(audit) if row.action_id]
    assert trail[:3] == [("buyer", "awaiting_approval"), ("vp", "agreed"), ("buyer", "queued")]


def test_an_order_at_the_limit_needs_nobody_else(office, orders):
    rule(office, {"role": "vp"}, skill="create_purchase_order", amount={"field": "金额（元）", "above": 600000})
    assert confirm(office).to("vp") == [] and orders() == [ORDER]


def test_the_requester_hears_a_refusal_where_they_asked(office, orders):
    office.configure(chats={"groups": {"buying": {"id": "g1", "skills": ["create_purchase_order"]}}})
    buyer = office.person("buyer", on="dingtalk")
    buyer.clicks(buyer.says(LARGE, group="g1").card, "确认")
    office.person("vp").clicks(office.wecom.seen[-1], "拒绝")
    last = office.dingtalk.seen[-1]
    assert (last.to, orders()) == ("g1", []) and f"{name_of(office, 'vp')}拒绝了" in last.text


def test_levels_are_asked_in_order_and_any_member_of_a_role_answers(office, orders):
    office.config["roles"]["finance"] = {"people": ["hr", "employee", "buyer"]}
    office.config["identity"] = {}
    rule(office, {"role": "finance"}, "manager")
    (manager,) = office.sql(
        "SELECT m.loginid FROM hrmresource h JOIN hrmresource m ON m.id = h.managerid WHERE h.loginid = 'buyer'"
    )[0]
    asked = {message.to: message for message in confirm(office) if message.buttons}
    assert set(asked) == {"hr", "employee"}
    second = office.person("hr").clicks(asked["hr"], "同意").card
    assert "已由他人处理" in office.person("employee").clicks(asked["employee"], "拒绝").text
    assert (second.to, orders()) == (manager, [])
    office.person(manager).clicks(second, "同意")
    assert orders() == [ORDER]


@pytest.mark.parametrize(
    ("approver", "conditions", "reason"),
    [
        ({"person": "buyer"}, BY_AMOUNT, "找不到审批人"),
        ({"person": "nobody"}, BY_AMOUNT, "找不到审批人"),
        ({"role": "misspelt"}, BY_AMOUNT, "找不到审批人"),
        ({"role": "vp"}, {"amount": {"field": "总价", "above": 1}}, "读不出"),
        ({"role": "vp"}, {"amount": {"field": "material", "above": 1}}, "读不出"),
    ],
)
def test_a_rule_that_cannot_be_met_blocks_the_write(office, orders, approver, conditions, reason):
    rule(office, approver, **conditions)
    assert reason in office.person("buyer").says(LARGE).text
    assert office.rows(actions) == []


def test_a_rule_added_after_the_card_holds_and_one_for_an_unknown_skill_stops_start_up(office, orders):
    buyer = office.person("buyer")
    card = buyer.says("采购2台伺服电机").card
    rule(office, {"role": "vp"}, amount={"field": "总价", "above": 1})
    assert "读不出" in buyer.clicks(card, "确认").text and orders() == []
    rule(office, "manager", skill="create_purchase_orders")
    with pytest.raises(ConfigError, match="create_purchase_orders"):
        office.work()


def test_the_consent_of_an_approver_who_has_left_does_not_count(office, orders):
    card = confirm(office).card
    office.sql("UPDATE hrmresource SET status = 5 WHERE loginid = 'vp'")
    assert "找不到审批人" in office.person("vp").clicks(card, "同意").to("buyer").text
    assert orders() == []


def test_the_price_is_checked_again_after_the_approval(office, orders):
    card = confirm(office).card
    with office.erp.database.begin() as connection:
        connection.exec_driver_sql("UPDATE materials SET price = price * 2")
    heard = office.person("vp").clicks(card, "同意").to("buyer")
    assert "有了变化" in heard.text and "1,200,000" in heard.card.text and orders() == []


def test_reminders_keep_quiet_hours_and_the_request_expires(office, orders, at):
    at("2026-09-14 15:00")
    card = confirm(office).card

    def reminders():
        return sum(message.to == "vp" and message.text.startswith("提醒") for message in office.wecom.seen)

    counts = []
    for moment in ("14 18:59", "14 19:01", "14 23:02", "15 07:59", "15 08:01"):
        at(f"2026-09-{moment}")
        counts.append(reminders())
    assert counts == [0, 1, 1, 1, 2]
    at("2026-09-16 15:01")
    assert "到期还没有人审批" in office.wecom.seen[-1].text and office.wecom.seen[-1].to == "buyer"
    assert "已过期" in office.person("vp").clicks(card, "同意").text and orders() == []


def test_the_requester_can_withdraw_until_it_is_approved(office, orders):
    heard = confirm(office)
    assert "已撤回" in office.person("buyer").says(re.search(r"取消 \w{4}", heard.to("buyer").text)[0]).text
    assert "已取消" in office.person("vp").clicks(heard.card, "同意").text and orders() == []


@pytest.mark.parametrize(("names", "asked"), [("甲、乙", False), ("甲、乙，丙", True)])
def test_the_number_of_people_affected_in_a_company_without_e9(office, names, asked):
    office.without_e9()
    people = [{"login": "li", "name": "李", "manager": "wang"}, {"login": "wang", "name": "王"}]
    office.configure(identity={"people": people})
    office.add_skill("invite", "def handle(args): return '已邀请'", effect="write", examples=["邀请：<args=甲>"])
    rule(office, "manager", people={"field": "args", "above": 2})
    heard = confirm(office, "li", f"邀请：{names}")
    assert (bool(heard.to("wang")), "已邀请" in heard.text) == (asked, not asked)


def test_figures_add_up_over_a_window_and_the_approver_sees_the_total(office, orders):
    office.config["roles"]["buyer"] = {"people": ["buyer", "hr"]}
    rule(office, {"role": "vp"}, **BY_AMOUNT, window_hours=24)
    half = "采购100台伺服电机"
    assert confirm(office, text=half).to("vp") == [] == confirm(office, "hr", half).to("vp")
    asked = confirm(office, text=half).to("vp")
    assert "24 小时内累计" in asked.text and "600,000，其中此前 300,000" in asked.text and len(orders()) == 2
    office.person("vp").clicks(asked.card, "拒绝")
    assert confirm(office, text="采购50台伺服电机").to("vp") == []  # what was refused does not count
    assert "还需审批" in office.person("buyer", on="dingtalk").says(half).text
    office.later(24 * 3600 + 60)
    assert confirm(office, text=half).to("vp") == [] and len(orders()) == 4


def test_an_approver_who_has_left_cannot_veto(office, orders):
    office.config["roles"]["vp"] = {"people": ["vp", "hr"]}
    rule(office, {"role": "vp"})
    card = confirm(office).to("vp").card
    office.sql("UPDATE hrmresource SET status = 5 WHERE loginid = 'vp'")
    heard = office.person("vp").clicks(card, "拒绝")
    assert "拒绝了" not in heard.to("buyer").text
    office.person("hr").clicks(heard.to("hr").card, "同意")
    assert orders() == [ORDER]


def code_of(card):
    return re.search(r"(?:同意|确认) (\w{4})", card.text)[1]


def test_the_requester_reads_a_reason_given_with_the_refusal_or_after_the_button(any_office, orders):
    vp, card = any_office.person("vp"), confirm(any_office).card
    for no_press in ("拒绝 {} 吗", "同意 {} 才怪", "拒绝 {}X", "拒绝 {} " + "长" * 201):
        assert vp.says(no_press.format(code_of(card))).to("buyer") == []
    assert "理由：预算 *不够*" in vp.says(f"拒绝 {code_of(card).lower()}，理由：预算 *不够*。").to(
        "buyer"
    ).text.replace("＊", "*")
    card = confirm(any_office).card
    assert f"拒绝 {code_of(card)} 理由" in vp.clicks(card, "拒绝").to("vp").text
    assert "理由：明年再买" in vp.says(f"拒绝 {code_of(card)} 明年再买").to("buyer").text
    assert vp.says(f"拒绝 {code_of(card)} 再说一遍").to("buyer") == [] and orders() == []


def test_someone_who_fills_two_levels_is_asked_once_and_the_next_reads_their_comment(office, orders):
    rule(office, {"person": "vp"}, {"role": "vp"}, {"person": "hr"})
    heard = office.person("vp").says(f"同意 {code_of(confirm(office).card)} 意见：分两批到货")
    assert heard.card.to == "hr" and f"{name_of(office, 'vp')}：分两批到货" in heard.to("hr").text
    office.person("hr").clicks(heard.card, "同意")
    assert orders() == [ORDER]


@pytest.mark.parametrize("typed", [False, True])
def test_a_waiting_approval_is_among_my_tasks_and_the_card_shows_its_end(office, orders, typed):
    buyer = office.person("buyer")
    own = buyer.says(LARGE).card
    asked = buyer.says(f"确认 {code_of(own)}") if typed else buyer.clicks(own, "确认")
    listed = buyer.says("我的任务").text
    assert f"在等{name_of(office, 'vp')}审批" in listed and f"取消 {code_of(own)}" in listed and "600,000" in listed
    assert "在等" not in office.person("hr").says("我的任务").text
    office.person("vp").clicks(asked.card, "同意")
    assert own.status == "已完成" and "在等" not in buyer.says("我的任务").text
