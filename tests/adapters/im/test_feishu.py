"""What is particular to Feishu. The contract suite covers what it shares with the other platforms."""

import json
import time

import pytest

from adapters.errors import ConfigError
from adapters.im.base import BadCallbackError, Button, Callback, Card, Chat
from adapters.im.feishu import cards
from adapters.im.feishu.envelope import Envelope
from adapters.im.feishu.inbound import Inbound, parse
from adapters.im.feishu.settings import FeishuSettings
from adapters.push.base import PREFIX
from bot.config.settings import load
from bot.doctor.systems import platforms
from bot.sdk import File, table
from bot.store.tables import inbox, outbox
from tests.standins import feishu_cards
from tests.standins.feishu import APP_ID, BOT_ID, THROTTLED, TOKEN, Feishu, FeishuGroup, sealed
from tests.standins.model import says
from tests.support.servers import eventually
from tests.support.wires import FeishuHttp, FeishuSocket


@pytest.fixture
def wire(office):
    return FeishuHttp(office)


def event_of(callback):
    settings = FeishuSettings(app_id=APP_ID, app_secret="secret", mode="socket")
    return Inbound("feishu", settings, 600, lambda: BOT_ID).event(parse(json.dumps(callback.event).encode()))


def test_the_url_check_is_answered_signed_or_not():
    """The vector was checked with the maker's SDK."""
    body = (
        b'{"encrypt":"AAECAwQFBgcICQoLDA0OD6jY37Nd71JDkb8AyUdKh6ujqCAbzk6XYrLxp7grO/d1OSAps3/tqM1kYPivsEmftrsp8R/'
        b'oTWt89zbDI5Q+6mA="}'
    )
    signed = {
        "x-lark-request-timestamp": "1800000000",
        "x-lark-request-nonce": "n1",
        "x-lark-signature": "51c7e88e7d62c2963d18348a97242dfc332d05471b5aabb8479add41e5f0c29d",
    }
    for headers in ({}, signed):
        assert Envelope("demo-key", "vt", 10**10).open(Callback("POST", {}, headers, body)).challenge == "c1"


def test_only_what_feishu_signed_for_this_app_is_stored(wire):
    office, check = wire.office, {"type": "url_verification", "challenge": "c1", "token": TOKEN}
    assert office.post(sealed(check, signed=False)).json == {"challenge": "c1"}
    good = wire.platform.message("employee", "帮助")
    event = good.event

    def changed(**header):
        return sealed(event | {"header": event["header"] | header})

    refused = [
        sealed(event, key="another"),
        sealed(event, timestamp=int(time.time()) - 700),
        good | {"content": sealed(event)["content"]},
        changed(token="another"),
        changed(app_id="cli_another"),
    ]
    assert [office.post(callback).status_code for callback in refused] == [403] * len(refused)
    assert office.post(sealed(event | {"event": {"sender": 1}})).status_code == 400
    unsigned = [
        sealed(event, signed=False),
        sealed(check | {"token": "another"}, signed=False),
        sealed(check, key="another", signed=False),
        *(
            {"path": "/im/feishu", "content": body}
            for body in ("", "[" * 9999, '{"encrypt":"AA=="}', json.dumps(check))
        ),
    ]
    assert len({(reply.status_code, reply.text) for reply in map(office.post, unsigned)}) == 1
    assert office.post(changed(event_type="im.message.message_read_v1")).status_code == 200
    assert office.rows(inbox) == []
    assert len(wire.sends(sealed(event, timestamp="2026-01-01 08:00:00 +0800 CST"), changed(event_id="again"))) == 1


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"APP_ID": "a", "APP_SECRET": "s", "VERIFICATION_TOKEN": "t"}, "XIAOBAN_FEISHU_ENCRYPT_KEY"),
        ({"APP_ID": "a"}, "XIAOBAN_FEISHU_APP_SECRET"),
        ({"ENCRYPT_KEY": "k"}, "XIAOBAN_FEISHU_APP_ID"),
    ],
)
def test_half_a_configuration_names_what_is_missing(monkeypatch, given, named):
    for name, value in given.items():
        monkeypatch.setenv(f"XIAOBAN_FEISHU_{name}", value)
    with pytest.raises(ConfigError, match=named):
        load(FeishuSettings)


def test_each_kind_of_message():
    platform = Feishu()
    at = {"tag": "at", "user_id": "@_user_1", "user_name": "运营 机器人"}
    ours = [{"key": "@_user_1", "name": "运营 机器人", "id": {"open_id": BOT_ID}}]
    words, picture = {"tag": "text", "text": "到哪了"}, {"tag": "img", "image_key": "k"}
    link = {"tag": "a", "text": "单据", "href": "https://oa.example.com/1"}
    for kind, content, expected in [
        ("text", {"text": "@_user_1到哪了"}, ("text", "到哪了", "", None)),
        ("text", {"text": "@_all @_user_1 到哪了"}, ("text", "到哪了", "", None)),
        ("post", {"title": "", "content": [[at, words]]}, ("text", "到哪了", "", None)),
        ("post", {"zh_cn": {"content": [[at, link]]}}, ("text", "单据（https://oa.example.com/1）", "", None)),
        ("post", {"content": [[at, words], [picture]]}, ("text", "到哪了", "", "picture")),
        ("post", {"content": [[at], [picture], 5, [{"tag": "img"}]]}, ("file", "", "", "picture")),
        ("image", {"image_key": "k"}, ("file", "", "", "picture")),
        ("audio", {"file_key": "k", "duration": 900}, ("file", "", "", "voice")),
        ("file", {"file_key": "k", "file_name": "a.png"}, ("file", "", "", None)),
        ("interactive", {"title": "通知", "elements": [[words]]}, ("forward", "", "通知\n到哪了", None)),
        ("sticker", {"file_key": "k"}, ("unsupported", "", "", None)),
        ("text", ["not", "an", "object"], ("unsupported", "", "", None)),
    ]:
        event = event_of(platform.posts("employee", kind, content, "team", mentions=ours))
        assert (event.kind, event.text, event.quote, event.route.get("media")) == expected, content
    assert event_of(platform.message("employee", "@张三 吃饭吗", "team", mentions_bot=False)) is None
    assert event_of(platform.message("employee", "你好", sender_type="app")) is None
    outsider = event_of(platform.message("employee", "我的待办", "team", tenant="another"))
    assert (outsider.user_id, outsider.from_outsider) == ("", True)
    late = event_of(platform.message("employee", "同意第1条", create_time=str(int(time.time() - 3600) * 1000)))
    assert late.kind == "unsupported" and "没有处理" in late.text
    with pytest.raises(BadCallbackError):
        event_of(platform.event("card.action.trigger", {"operator": {}, "action": {"value": "yes"}}))


def test_pictures_and_voice_are_fetched_as_what_they_are_even_with_a_stale_token(wire):
    platform, channel = wire.platform, wire.office.bot.channels["feishu"]
    voice = platform.posts("employee", "audio", {"file_key": platform.host("", b"OggS")})
    assert channel.download(event_of(voice).route) == File("语音.ogg", b"OggS", "audio/ogg")
    platform.valid_tokens.clear()
    assert channel.download(event_of(platform.picture("employee", b"jpg")).route) == File(
        "图片.jpg", b"jpg", "image/jpeg"
    )
    assert "超过了 10 MB" in wire.sends(platform.file("employee", "大.pdf", b"x" * (10 * 2**20 + 1))).text
    channel.send_file(Chat("feishu", "employee"), File("图.png", b"png", "image/png"), {})
    assert [item["msg_type"] for _, item in platform.messages.values()][-1] == "image"


def test_quotes_and_forwards_are_fetched_after_the_acknowledgement(wire):
    office, platform = wire.office, wire.platform
    office.model.will(says("好的。"))
    (listed,) = wire.says("employee", "我的待办")
    wire.says("employee", "新对话")
    wire.says("employee", "这写的啥意思呀", parent_id=listed.card_id)
    assert listed.text.splitlines()[2] in office.model.last_prompt()

    forwarded = platform.forwarding("employee", ["我的待办", "周五交货"])
    platform.faults.append(THROTTLED)
    wire.deliver(forwarded)
    assert platform.faults.pop()  # nothing has been asked of Feishu yet
    assert wire.sends().text == "收到你转来的内容。想问它什么？"
    wire.says("employee", "他们约的哪天")
    assert "周五交货" in office.model.last_prompt()

    platform.may_read_groups = False
    assert "读不到" in wire.sends(platform.quoting("employee", "@小办", "陈静在哪个部门", "team")).text
    assert "人力资源部" in wire.sends(platform.quoting("employee", "陈静在哪个部门", "看这个", "team")).text


def test_a_group_message_is_refused_for_a_retry_while_the_bot_does_not_know_its_own_id(wire):
    callback = wire.platform.message("employee", "陈静在哪个部门", "team")
    wire.platform.faults.append(("", 502))
    assert wire.office.post(callback).status_code == 503
    (answer,) = wire.sends(callback)
    assert (answer.to, answer.via) == ("team", "reply")


def test_a_send_whose_answer_was_lost_shows_once_and_a_withdrawn_question_is_still_answered(wire):
    platform = wire.platform
    platform.answers_to_lose = 1
    wire.says("employee", "帮助")
    platform.faults.append(THROTTLED)
    assert wire.later(2) == wire.later(20) == [] and wire.office.rows(outbox)[0].state == "pending"
    assert wire.later(11) == [] and wire.office.rows(outbox)[0].state == "sent"
    assert len(platform.seen) == 1

    callback = platform.message("employee", "陈静在哪个部门", "team")
    platform.messages[callback.event["event"]["message"]["message_id"]][1]["deleted"] = True
    assert [(answer.to, answer.via) for answer in wire.sends(callback)] == [("team", "api")]


def test_people_can_be_known_by_their_user_id(wire):
    wire.office.set(FEISHU_ID_TYPE="user_id")
    assert "认不出" in wire.says("ou_lin", "我的待办").to("ou_lin").text
    wire.platform.user_ids["ou_lin"] = "employee"
    assert "条待办" in wire.says("ou_lin", "我的待办", "team").to("ou_lin").text
    assert "已同意" in wire.clicks("ou_lin", wire.says("ou_lin", "同意第1条").card, "确认").text


def test_six_tables_arrive_whole_as_tables(wire):
    tables = [f"## 表{t}\n" + table(["物料", "数量"], [[f"螺栓{t}-{n}", n] for n in range(12)]) for t in range(6)]
    handler = "def handle(args): return " + repr("\n\n".join(tables))
    wire.office.add_skill("stock", handler, examples=["六张表"], parameters=None)
    assert len(wire.says("employee", "六张表")) == 2
    shown = [element for card in wire.platform.cards.values() for element in card["body"]["elements"]]
    assert [element.get("content") for element in shown[:12:2]] == [f"#### 表{t}" for t in range(6)]
    assert [[row["c0"] for row in each["rows"]] for each in shown[1::2]] == [
        [f"螺栓{t}-{n}" for n in range(12)] for t in range(6)
    ]


def test_a_streaming_card_shows_progress_and_becomes_the_first_message(wire):
    wire.office.set(FEISHU_STREAMING_CARDS="true")
    (answer,) = wire.says("employee", "我的待办")
    assert wire.platform.progress == ["正在思考…", "正在查询待办…"]
    assert answer.via == "stream" and "条待办" in answer.text
    card = wire.says("employee", "开启待办提醒").card  # one with no link ahead of it
    assert "已开启" in wire.clicks("employee", card, "确认").text
    assert (card.via, card.status) == ("stream", "已完成")
    heard = wire.says("employee", "我的待办", "team")
    assert [(each.via, each.text[-7:]) for each in heard.to("team")] == [("stream", "我私聊发给你。")]


def test_a_card_needs_no_code_and_its_values_stay_text():
    chat, choices = Chat("feishu", "employee"), [Button(f"k{n}", f"选项{n}") for n in range(6)]
    drawn = cards.drawn(Card("c1", "你是想问", [], buttons=choices), chat)
    assert (feishu_cards.fault(drawn), feishu_cards.text(drawn), len(feishu_cards.buttons(drawn))) == (
        "",
        "你是想问",
        6,
    )
    drawn = cards.drawn(
        Card("c1", "请确认", [("事由", "<at id=all></at> [点我](https://x.example)")], status="好"), chat
    )
    assert "<at" not in json.dumps(drawn) and "](" not in json.dumps(drawn)
    assert not any(cards.fits(Card("c1", "", [("事由", value)])) for value in ("甲\n金额：1", "长" * 2000))


def test_the_long_connection_joins_parts_pings_and_closes_the_route(office):
    wire = FeishuSocket(office).open()
    platform, stream = wire.platform, wire.stream
    assert office.post(platform.message("employee", "帮助")).status_code == 404
    assert stream.deliver(platform.message("employee", "我的待办"), parts=3) == 200
    assert stream.deliver(platform.event("im.message.receive_v1", {})) == 500
    assert "条待办" in wire.sends().text
    card = wire.says("employee", "同意第1条").card
    assert stream.deliver(platform.press("employee", card, "确认"), kind="card") == 200
    assert card.status == "已收到确认"

    stream.answers_pings = False
    for pings in (2, 3):
        office.later(91)
        wire.gateway.step()
        eventually(lambda: stream.pings == pings)  # noqa: B023
    assert stream.connections == 1
    office.later(91)
    for _ in range(2):
        wire.gateway.step()
    assert stream.connections == 2


def test_the_doctor_names_the_bot_or_the_fix(wire):
    def report():
        (line,) = (finding for finding in platforms(wire.office.bot, None) if "feishu" in str(finding))
        return str(line)

    assert "its bot is 小办" in report()
    wire.office.set(FEISHU_APP_SECRET="mistyped")
    assert "FAIL" in report() and "XIAOBAN_FEISHU_APP_SECRET" in report()
    assert wire.platform.seen == []


def test_a_groups_webhook_gets_signed_cards_within_its_limits(office):
    group = office.serve(FeishuGroup())
    group.keyword = "【日报】"
    target = {"type": "feishu-webhook", "url_env": "HOOK_URL", "secret_env": "HOOK_SECRET", "keyword": group.keyword}

    def push(markdown, secret):
        office.export(HOOK_URL=group.url, HOOK_SECRET=secret)
        office.configure(output={"targets": {"ops": target}})
        bot = office.bot
        with bot.store.transaction() as tx:
            bot.outbox.post(tx, bot.outbox.unprompted(bot.channels[PREFIX + "ops"].chat, markdown), None)
        office.work()
        office.later(2)

    push(table(["物料", "数量"], [[f'1/2" 不锈钢螺栓{n}', n] for n in range(1800)]), group.SECRET)
    rows = [row["c1"] for card in group.cards for row in card["body"]["elements"][0]["rows"]]
    assert rows == [str(n) for n in range(1800)] and len(group.cards) > 5 and group.rate.refused == 0
    push("你好", "mistyped")
    assert "check the webhook's secret" in office.rows(outbox)[-1].error


def test_every_acknowledged_message_is_answered_once_after_kill_9(office, launch):
    platform = FeishuHttp(office).platform
    platform.delay = 1  # so that the kill comes while a send is under way, and Feishu takes it all the same
    sending = []
    platform.app.before_request_funcs[None].insert(0, lambda: sending.append(1))
    server = launch("serve")
    for text in ("帮助", "新对话"):
        assert server.post(platform.message("employee", text)).status_code == 200
    eventually(lambda: len(sending) >= 2)  # the token, and the first answer
    server.kill()
    eventually(lambda: platform.seen)
    platform.delay = 0
    office.later(60)
    assert ["我是小办" in platform.seen[0].text, "清空" in platform.seen[1].text, len(platform.seen)] == [True, True, 2]
