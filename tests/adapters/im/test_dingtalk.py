import time

import pytest

from adapters.im.dingtalk.api import sign
from bot.store.tables import inbox, outbox, signatures
from tests.standins.dingtalk import DingTalk


@pytest.fixture
def employee(office):
    return office.person("employee", on="dingtalk")


def test_signatures_match_the_known_vectors():
    assert sign("demo-secret", "1800000000000\ndemo-secret") == "dufw0c1lWfQFjgXg4VBlL7ON51fhbtBdA8njUE1nGEo="
    assert sign("demo-secret", "1800000000000") == "1Hb02cE70siXJxV6sqnVmQ6khOnznXbI3fbAXcOWj+0="


def test_a_repeated_callback_is_answered_once_through_its_webhook(office, employee):
    heard = employee.sends(*[office.dingtalk.message("employee", "我的待办")] * 3)
    assert [(message.to, message.via) for message in heard] == [("employee", "webhook")]
    assert "条待办" in heard.text


def test_a_seen_signature_is_refused_with_another_body_even_after_a_restart(any_office):
    genuine = any_office.dingtalk.message("employee", "帮助")
    assert any_office.post(genuine).status_code == 200
    any_office.restart()
    forged = any_office.dingtalk.message("vp", "我的待办") | {"headers": genuine["headers"]}
    assert any_office.post(forged).status_code == 403
    assert [row.user_id for row in any_office.rows(inbox)] == ["employee"]


BAD_CALLBACKS = {
    "no signature": lambda d: d.message("employee", "帮助") | {"headers": {}},
    "wrong signature": lambda d: d.message("employee", "帮助") | {"headers": {"timestamp": "1", "sign": "x"}},
    "stale": lambda d: d.message("employee", "帮助", sent_at=time.time() - 7200),
    "another company": lambda d: d.message("employee", "帮助", chatbotCorpId="other"),
    "no message id": lambda d: d.message("employee", "帮助", msgId=None),
    "not JSON": lambda d: d.message("employee", "帮助") | {"content": "<xml/>"},
    "nested without end": lambda d: d.message("employee", "帮助") | {"content": "[" * 100_000},
    "an endless id": lambda d: d.message("e" * 500, "帮助"),
    "over 1 MB": lambda d: d.message("employee", "x" * 1_100_000),
}


def test_a_bad_callback_is_refused_and_stores_nothing(office):
    for fault, callback in BAD_CALLBACKS.items():
        assert 400 <= office.post(callback(office.dingtalk)).status_code < 500, fault
    assert office.rows(inbox) == office.rows(signatures) == []


@pytest.mark.parametrize("group", [None, "cidAb/12+Cd=="])
@pytest.mark.parametrize("known_in_advance", [True, False])
def test_an_expired_webhook_falls_back_to_the_api(office, employee, group, known_in_advance):
    expiry = {"sessionWebhookExpiredTime": 1000} if known_in_advance else {}
    callback = office.dingtalk.message("employee", "帮助", group, **expiry)
    if not known_in_advance:
        office.dingtalk.sessions.clear()
    assert [(message.to, message.via) for message in employee.sends(callback)] == [(group or "employee", "api")]


@pytest.mark.parametrize("url", ["{other}/robot/sendBySession?session=s", "{base}@{other_host}/robot/sendBySession"])
def test_a_reply_url_outside_the_base_is_not_used(office, employee, url):
    other = office.serve(DingTalk())
    other.sessions["s"] = "thief"
    url = url.format(other=other.base, base=office.dingtalk.base, other_host=other.base.removeprefix("http://"))
    assert [message.via for message in employee.says("我的待办", sessionWebhook=url)] == ["api"]
    assert other.seen == []


def test_rich_text_is_read_and_a_spent_quota_is_named(employee):
    parts = [{"text": "@小办 我的"}, {"type": "picture"}, {"text": "待办"}]
    assert "条待办" in employee.says("", msgtype="richText", content={"richText": parts}).text
    assert "额度已经用完" in employee.says("", errorCode=20001).text


def test_a_streaming_card_is_opt_in_and_shows_progress_and_then_the_answer(office, employee):
    assert [message.via for message in employee.says("陈静的电话")] == ["webhook"]
    office.set(DINGTALK_STREAMING_CARDS="true")
    (answer,) = employee.says("陈静的电话")
    assert answer.via == "stream" and "021" in answer.text
    assert office.dingtalk.progress == ["正在思考…", "正在找同事…"]
    assert [message.via for message in employee.says("我的待办")] == ["stream", "webhook"]  # too long for a card
    office.dingtalk.cards_permitted = False
    assert [message.via for message in employee.says("陈静的电话")] == ["webhook"]


def test_an_unprompted_dm_goes_by_the_platform_last_used_and_otherwise_by_wecom(office, employee):
    def notify():
        office.bot.connections.services["messenger"].notify("employee", "提醒")
        office.work()
        return [
            sum(message.text == "提醒" for message in platform.seen) for platform in (office.wecom, office.dingtalk)
        ]

    assert notify() == [1, 0]
    employee.says("帮助", group="team")
    assert notify() == [1, 1]
    office.person("EMPLOYEE").says("帮助")
    assert notify() == [2, 1]


def test_a_group_where_an_outsider_spoke_gets_no_company_data(office, employee):
    heard = office.person("employee", on="dingtalk").says("陈静的电话", group="mixed", senderCorpId="other")
    assert "认不出你的员工身份" in heard.text
    office.configure(chats={"groups": {"供应商群": {"id": "mixed", "skills": ["list_todos"]}}})
    assert "条待办" in employee.says("我的待办", group="mixed").to("employee").text
    heard = employee.says("陈静的电话", group="mixed")
    assert "021" in heard.to("employee").text and "021" not in heard.to("mixed").text


def test_a_sender_with_no_staff_id_is_told_why(employee):
    assert "认不出你的员工身份" in employee.says("我的待办", senderStaffId=None).text


def test_a_stale_token_is_renewed_and_a_lasting_failure_names_its_fix(office, employee):
    employee.says("帮助", sessionWebhook=None)
    office.dingtalk.valid_tokens.clear()
    assert len(employee.says("帮助", sessionWebhook=None)) == 1
    office.dingtalk.faults = [({"code": "Forbidden.AccessDenied.IpNotInWhiteList"}, 403)]
    assert employee.says("帮助", sessionWebhook=None) == []
    assert "outbound IP" in office.rows(outbox)[-1].error


@pytest.mark.parametrize(
    ("public_url", "permitted", "via"),
    [("https://bot.example.com", True, "card"), ("https://bot.example.com", False, "webhook"), ("", True, "webhook")],
)
def test_every_kind_of_card_confirms_once(office, employee, public_url, permitted, via):
    office.set(PUBLIC_URL=public_url)
    office.dingtalk.cards_permitted = permitted
    before = office.approvals()
    employee.says("我的待办")
    card = employee.says("同意第1条").card
    assert (card.via, list(card.buttons)) == (via, ["确认", "取消"])
    assert "已同意" not in office.person("manager", on="dingtalk").clicks(card, "确认").text
    assert office.approvals() == before
    assert "已同意" in employee.clicks(card, "确认", times=2).text
    assert office.approvals() == before + 1
    assert card.status == ("已完成" if via == "card" else "")


def test_no_reply_url_is_kept_once_it_is_used(office, employee):
    employee.says("帮助")
    assert [row.route for row in [*office.rows(inbox), *office.rows(outbox)]] == [{}, {}]
