"""Independent clients against our stand-ins: if they agree, the stand-ins are not merely our own reading.

Each client defaults to its maker's hosts, so every address is overridden, and a guard refuses all but loopback.
"""

import asyncio
import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from demo.loopback import serving
from egress.feishu import card as feishu_card
from tests.standins import dingtalk, feishu, wecom
from tests.standins.dingtalk_stream import MESSAGES, PRESSES, StreamGateway
from tests.standins.feishu_socket import FeishuGateway
from tests.standins.wecom_bot import BOT_ID, BOT_SECRET, SocketBot
from tests.support.servers import eventually

CARD = {
    "card_type": "button_interaction",
    "task_id": "t1",
    "main_title": {"title": "请确认"},
    "horizontal_content_list": [],
    "button_list": [{"text": "确认", "key": "yes"}],
}


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    resolve, connect = socket.getaddrinfo, socket.socket.connect

    def allowed(host):
        assert host == "127.0.0.1", f"a client tried to reach {host}"
        return host

    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **named: resolve(allowed(host), *rest, **named))
    monkeypatch.setattr(socket.socket, "connect", lambda self, to: connect(self, (allowed(to[0]), to[1])))


@pytest.fixture
def resources():
    with ExitStack() as stack:
        yield stack


def served(platform, resources):
    platform.base = resources.enter_context(serving(platform.app))
    return platform


def test_wechatpy_sends_and_uploads(resources):
    from wechatpy.enterprise import WeChatClient
    from wechatpy.exceptions import WeChatClientException

    platform = served(wecom.WeCom(), resources)

    class Client(WeChatClient):
        API_BASE_URL = f"{platform.base}/cgi-bin/"

        def fetch_access_token(self):
            return self._fetch_access_token(
                f"{self.API_BASE_URL}gettoken", {"corpid": self.corp_id, "corpsecret": self.secret}
            )

    client = Client(wecom.CORP_ID, wecom.SECRET)
    client.message.send_markdown(wecom.AGENT_ID, "employee", "**你好**")
    client.message.send_file(wecom.AGENT_ID, "employee", client.media.upload("file", ("a.txt", b"content"))["media_id"])
    assert [(message.text, message.file) for message in platform.seen] == [("**你好**", None), ("a.txt", b"content")]
    with pytest.raises(WeChatClientException, match="45002"):
        client.message.send_markdown(wecom.AGENT_ID, "employee", "长" * 700)


@pytest.mark.parametrize("package", ["aibot", "wecom_aibot_sdk"])
def test_the_smart_bot_sdks_stream_push_and_update_cards(resources, monkeypatch, package):
    sdk = __import__(package)
    bot = SocketBot(served(wecom.WeCom(), resources), resources)

    async def converse():
        if package == "aibot":
            monkeypatch.setattr(sdk.ws, "_SSL_CONTEXT", None)
            client = sdk.WSClient(sdk.WSClientOptions(bot_id=BOT_ID, secret=BOT_SECRET, ws_url=bot.url))
        else:
            client = sdk.WSClient(BOT_ID, BOT_SECRET, ws_url=bot.url)
        frames = asyncio.Queue()
        for name in ("authenticated", "message.text", "message.file", "event.template_card_event"):
            client.on(name, lambda frame=None: frames.put_nowait(frame))

        async def hears(body):
            bot.deliver(body)
            return await frames.get()

        await client.connect()
        await frames.get()
        frame = await hears(bot.message("employee", "你好", "team"))
        await client.reply_stream(frame, "s1", "正在想", False)
        await client.reply_stream(frame, "s1", "想好了", True)
        await client.send_message("team", {"msgtype": "template_card", "template_card": CARD})
        settled = {
            "card_type": "text_notice",
            "task_id": "t1",
            "main_title": {"desc": "好了"},
            "card_action": {"type": 1},
        }
        await client.update_template_card(await hears(bot.press("employee", bot.seen[-1], "确认")), settled)
        with pytest.raises(Exception, match="93006"):
            await client.send_message("stranger", {"msgtype": "markdown", "markdown": {"content": "你好"}})
        sent = (await hears(bot.file("employee", "表.csv", b"a,b")))["body"]["file"]
        assert "b'a,b'" in repr(await client.download_file(sent["url"], sent["aeskey"]))
        if package == "aibot":
            client.disconnect()
        else:
            uploaded = await client.upload_media(b"x" * 600_000, type="file", filename="big.bin")
            await client.send_media_message("team", "file", uploaded["media_id"])
            assert bot.seen[-1].file == b"x" * 600_000
            await client.disconnect()

    asyncio.run(asyncio.wait_for(converse(), 60))
    assert (bot.progress, bot.seen[0].text, bot.seen[1].status) == (["正在想"], "想好了", "好了")


def test_dingtalk_stream_hears_a_message_and_a_press(resources, monkeypatch):
    platform = dingtalk.DingTalk()
    gateway = StreamGateway(platform, resources)
    served(platform, resources)
    import dingtalk_stream as sdk
    import websockets

    monkeypatch.setattr(sdk.stream, "DINGTALK_OPENAPI_ENDPOINT", platform.base)
    monkeypatch.setattr(
        sdk.DingTalkStreamClient, "OPEN_CONNECTION_API", f"{platform.base}/v1.0/gateway/connections/open"
    )
    monkeypatch.setattr(sdk.DingTalkStreamClient, "get_host_ip", lambda self: "127.0.0.1")

    class Echo(sdk.ChatbotHandler):
        async def process(self, callback):
            message = sdk.ChatbotMessage.from_dict(callback.data)
            self.reply_markdown("回声", message.text.content.strip(), message)
            return sdk.AckMessage.STATUS_OK, None

    class Pressed(sdk.CallbackHandler):
        async def process(self, callback):
            press = sdk.CardCallbackMessage.from_dict(callback.data)
            return sdk.AckMessage.STATUS_OK, {
                "by": press.user_id,
                "keys": press.content["cardPrivateData"]["actionIds"],
            }

    client = sdk.DingTalkStreamClient(sdk.Credential(dingtalk.CLIENT_ID, dingtalk.SECRET))
    client.register_callback_handler(MESSAGES, Echo())
    client.register_callback_handler(PRESSES, Pressed())
    client.pre_start()

    async def route(count):
        """The SDK's own loop cannot be stopped, so this one feeds its router."""
        opened = client.open_connection()
        address = f"{opened['endpoint']}?ticket={sdk.stream.quote_plus(opened['ticket'])}"
        async with websockets.connect(address) as client.websocket:
            for _ in range(count):
                await client.route_message(json.loads(await asyncio.wait_for(client.websocket.recv(), 30)))

    with ThreadPoolExecutor() as pool:
        running = pool.submit(asyncio.run, route(3))
        eventually(lambda: gateway.open or running.done())
        assert gateway.push("SYSTEM", "ping", '{"opaque": "x"}') == (200, {"opaque": "x"})
        assert gateway.deliver(platform.message("employee", "你好", "team"))[0] == 200
        card = dingtalk.Seen("employee", "", card_id="c1", buttons={"确认": "yes"})
        assert gateway.deliver(platform.press("employee", card, "确认")) == (
            200,
            {"response": {"by": "employee", "keys": ["yes"]}},
        )
        running.result()
    assert [(message.to, message.text) for message in platform.seen] == [("team", "你好")]


def test_alibabacloud_dingtalk_gets_a_token_and_sends(resources):
    from alibabacloud_dingtalk.oauth2_1_0 import client as oauth
    from alibabacloud_dingtalk.oauth2_1_0 import models as oauth_models
    from alibabacloud_dingtalk.robot_1_0 import client as robot
    from alibabacloud_dingtalk.robot_1_0 import models
    from alibabacloud_tea_openapi.models import Config
    from alibabacloud_tea_util.models import RuntimeOptions

    platform = served(dingtalk.DingTalk(), resources)
    config = Config(protocol="http", endpoint=platform.base.removeprefix("http://"))
    asked = oauth_models.GetAccessTokenRequest(app_key=dingtalk.CLIENT_ID, app_secret=dingtalk.SECRET)
    headers = models.OrgGroupSendHeaders(
        x_acs_dingtalk_access_token=oauth.Client(config).get_access_token(asked).body.access_token
    )

    def send(text):
        content = json.dumps({"title": "周报", "text": text}, ensure_ascii=False)
        message = {"robot_code": dingtalk.CLIENT_ID, "msg_key": "sampleMarkdown", "msg_param": content}
        request = models.OrgGroupSendRequest(open_conversation_id="team", **message)
        robot.Client(config).org_group_send_with_options(request, headers, RuntimeOptions())

    send("订单 12")
    with pytest.raises(Exception, match="tooLong"):
        send("长" * 5000)
    assert [(message.to, message.text) for message in platform.seen] == [("team", "订单 12")]


@pytest.mark.filterwarnings("ignore:websockets.*deprecated")
def test_lark_oapi_calls_the_api_opens_callbacks_and_holds_the_long_connection(resources, monkeypatch):
    """One test, since the SDK takes seconds to import in each process that runs one."""
    import lark_oapi as lark
    from lark_oapi.api.im import v1 as im
    from lark_oapi.event.callback.model.p2_card_action_trigger import P2CardActionTriggerResponse

    platform = feishu.Feishu()
    gateway = FeishuGateway(platform, resources)
    served(platform, resources)
    api = lark.Client.builder().app_id(feishu.APP_ID).app_secret(feishu.SECRET).domain(platform.base).build().im.v1

    def built(kind, **fields):
        builder = kind.builder()
        for name, value in fields.items():
            builder = getattr(builder, name)(value)
        return builder.build()

    def send(kind, content):
        body = built(im.CreateMessageRequestBody, receive_id="team", msg_type=kind, content=json.dumps(content))
        return api.message.create(built(im.CreateMessageRequest, receive_id_type="chat_id", request_body=body))

    sent = send("interactive", feishu_card("订单 12")).data.message_id
    change = built(im.PatchMessageRequestBody, content=json.dumps(feishu_card("已发货")))
    assert api.message.patch(built(im.PatchMessageRequest, message_id=sent, request_body=change)).success()
    assert api.message.get(built(im.GetMessageRequest, message_id=sent)).data.items[0].msg_type == "interactive"
    content = ("a.txt", io.BytesIO(b"content"))
    upload = built(im.CreateFileRequestBody, file_type="stream", file_name="a.txt", file=content)
    key = api.file.create(built(im.CreateFileRequest, request_body=upload)).data.file_key
    holder = send("file", {"file_key": key}).data.message_id
    resource = built(im.GetMessageResourceRequest, message_id=holder, file_key=key, type="file")
    assert api.message_resource.get(resource).file.read() == b"content"
    assert send("interactive", feishu_card("长" * 10_000)).code == 230025
    assert [(each.text, each.status) for each in platform.seen] == [("订单 12", "已发货"), ("a.txt", "")]

    heard = []

    def on_press(press):
        heard.append((press.event.operator.open_id, press.event.action.value, press.event.context.open_chat_id))
        return P2CardActionTriggerResponse({"card": {"type": "raw", "data": feishu_card(f"第 {len(heard)} 次")}})

    def on_message(message):
        event = message.event
        heard.append((event.sender.sender_id.open_id, event.message.content, event.message.mentions[0].id.open_id))

    dispatcher = (
        lark.EventDispatcherHandler.builder(feishu.ENCRYPT_KEY, feishu.TOKEN)
        .register_p2_im_message_receive_v1(on_message)
        .register_p2_card_action_trigger(on_press)
        .build()
    )
    card = platform.seen[0]
    card.buttons = {"确认": {"key": "yes"}}
    callbacks = [platform.message("employee", "你好", "team"), platform.press("employee", card, "确认")]
    for callback in callbacks:
        raw = lark.RawRequest()
        raw.uri, raw.headers, raw.body = callback["path"], callback["headers"], callback["content"].encode()
        assert dispatcher.do(raw).status_code == 200

    async def listen():
        """The SDK's own loop cannot be stopped, so this one runs its parts."""
        monkeypatch.setattr(lark.ws.client, "loop", asyncio.get_running_loop())
        client = lark.ws.Client(feishu.APP_ID, feishu.SECRET, lark.LogLevel.ERROR, dispatcher, platform.base, False)
        await client._connect()
        pinging = asyncio.create_task(client._ping_loop())
        await asyncio.to_thread(eventually, lambda: gateway.pings)
        codes = [await asyncio.to_thread(gateway.deliver, callback, parts=3) for callback in callbacks]
        pinging.cancel()
        await client._conn.close()
        return codes

    assert asyncio.run(asyncio.wait_for(listen(), 60)) == [200, 200]
    expected = [("employee", '{"text": "@_user_1 你好"}', feishu.BOT_ID), ("employee", {"key": "yes"}, "team")]
    assert (heard, card.status) == (expected * 2, "第 4 次")
