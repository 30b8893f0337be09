import time

import pytest

from adapters.im.dingtalk.inbound import sign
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


@pytest.mark.parametrize("fault", BAD_CALLBACKS)
def test_a_bad_callback_is_refused_and_stores_nothing(office, fault):
    assert 400 <= office.post(BAD_CALLBACKS[fault](office.dingtalk)).status_code < 500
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


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"msgtype": "picture", "content": {"downloadCode": "x"}}, "请发文字"),
        ({"msgtype": "audio", "content": {"recognition": "我的待办。"}}, "条待办"),
        (
            {"msgtype": "richText", "content": {"richText": [{"text": "我的"}, {"type": "picture"}, {"text": "待办"}]}},
            "条待办",
        ),
    ],
)
def test_messages_that_are_not_text(employee, fields, expected):
    assert expected in employee.says("", **fields).text


def test_a_public_answer_stays_in_the_group_and_a_private_one_moves_to_the_dm(employee):
    assert "人力资源部" in employee.says("陈静在哪个部门", group="team").to("team").text
    heard = employee.says("我的待办", group="team")
    assert "条待办" in heard.to("employee").text
    assert heard.to("team").text == "林晓，这个不方便在群里说，我私聊发给你。"


def test_a_card_asked_for_in_a_group_arrives_by_dm(employee):
    assert employee.says("同意网关", group="team").to("team").text.endswith("私聊发给你。")
    employee.says("我的待办", group="team")
    assert employee.says("同意第1条").card.to == "employee"


def test_a_group_where_an_outsider_spoke_gets_no_company_data(office, employee):
    heard = office.person("employee", on="dingtalk").says("陈静的电话", group="mixed", senderCorpId="other")
    assert "认不出你的员工身份" in heard.text
    office.restart()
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
