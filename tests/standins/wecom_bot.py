"""WeCom's side of a smart bot, in both modes. It shares the app's address and its record of what people see."""

import base64
import hashlib
import json
import os
import time
import uuid
from dataclasses import dataclass

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from flask import request
from wechatpy.enterprise.crypto import PrpCrypto

from tests.standins import sockets
from tests.standins.base import BLANK_PICTURE, Rate, Seen
from tests.standins.wecom import AES_KEY, TOKEN, card_seen

BOT_ID, BOT_SECRET = "aib-demo", "smart-bot-secret"
KEY = base64.b64decode(AES_KEY + "=")

_TEXT_BYTES, _STREAM_S = 20480, 360


def signature(*parts):
    return hashlib.sha1("".join(sorted([TOKEN, *parts])).encode()).hexdigest()


def sealed(body, timestamp=None, receiver=""):
    timestamp, nonce = str(int(timestamp or time.time())), uuid.uuid4().hex
    ciphertext = PrpCrypto(KEY).encrypt(body if isinstance(body, str) else json.dumps(body), receiver).decode()
    query = {"msg_signature": signature(timestamp, nonce, ciphertext), "timestamp": timestamp, "nonce": nonce}
    return {"path": "/im/wecom-bot", "params": query, "content": json.dumps({"encrypt": ciphertext})}


@dataclass
class Origin:
    """A message or event, as far as answers to it are concerned."""

    chat: str
    in_group: bool
    kind: str
    at: float
    stream: str = ""
    finished: bool = False


class SmartBot:
    def __init__(self, wecom):
        self.wecom, self.seen = wecom, wecom.seen
        self.progress = []  # what unfinished streams have shown
        self.encrypts_ids = False

    def message(self, user, text, group=None, **fields):
        text = f"@小办 {text}" if group and "@" not in text else text
        return self._body(user, group) | {"msgtype": "text", "text": {"content": text}} | fields

    def voice(self, user, text):
        return self._body(user) | {"msgtype": "voice", "voice": {"content": text}}

    def picture(self, user, content=BLANK_PICTURE):
        return self._body(user) | {"msgtype": "image", "image": self.file(user, "", content)["file"]}

    def illustrated(self, user, text, pictures, group=None):
        items = [{"msgtype": "image", "image": self.picture(user, content)["image"]} for content in pictures]
        items.append({"msgtype": "text", "text": self.message(user, text, group)["text"]})
        return self._body(user, group) | {"msgtype": "mixed", "mixed": {"msg_item": items}}

    def quoting(self, user, text, quote, group=None):
        return self.message(user, text, group, quote={"msgtype": "text", "text": {"content": quote}})

    def file(self, user, name, content):
        key, extra = self._file_key()
        padding, encryptor = 32 - len(content) % 32, Cipher(algorithms.AES(key), modes.CBC(key[:16])).encryptor()
        stored = self.wecom.host(name, encryptor.update(content + bytes([padding]) * padding) + encryptor.finalize())
        return self._body(user) | {"msgtype": "file", "file": {"url": f"{self.wecom.base}/files/{stored}", **extra}}

    def quoting_file(self, user, text, name, content, group=None):
        return self.message(
            user, text, group, quote={"msgtype": "file", "file": self.file(user, name, content)["file"]}
        )

    def visit(self, user):
        body = self._body(user) | {"msgtype": "event", "event": {"eventtype": "enter_chat"}}
        return {name: value for name, value in body.items() if name != "chattype"}

    def press(self, user, card, label):
        pressed = {"card_type": "button_interaction", "event_key": card.buttons[label], "task_id": card.card_id}
        event = {"eventtype": "template_card_event", "template_card_event": pressed}
        return self._body(user, card.to if card.in_group else None) | {"msgtype": "event", "event": event}

    def _body(self, user, group=None):
        user = self.wecom.encrypted(user) if self.encrypts_ids else user
        chat = {"chattype": "group", "chatid": group} if group else {"chattype": "single"}
        return {"msgid": f"m/{uuid.uuid4().hex}=", "aibotid": BOT_ID, "from": {"userid": user}, **chat}

    def _origin(self, body):
        kind = body["event"]["eventtype"] if body["msgtype"] == "event" else "message"
        return Origin(
            body.get("chatid") or self.wecom.plain(body["from"]["userid"]), "chatid" in body, kind, time.time()
        )

    def _show(self, chat, in_group, body, via):
        """An error code, or 0."""
        kind = body["msgtype"]
        if kind == "template_card":
            if code := self.wecom.card_fault(body[kind]):
                return code
            self.seen.append(card_seen(chat, body[kind], via, in_group, value_length=26))
        elif kind in ("file", "image"):
            name, content = self.wecom.media[body[kind]["media_id"]]
            self.seen.append(Seen(chat, name, via, file=content))
        elif not 0 < len(body[kind]["content"].encode()) <= _TEXT_BYTES:
            return 40058
        else:
            self.seen.append(Seen(chat, body[kind]["content"], via))
        return 0

    def _stream(self, origin, stream):
        if origin.finished or time.time() > origin.at + _STREAM_S:
            return 846608
        origin.stream, origin.finished = stream["id"], stream["finish"]
        if not origin.finished:
            self.progress.append(stream["content"])
            return 0
        return self._show(origin.chat, origin.in_group, {"msgtype": "stream", "stream": stream}, "stream")

    def _acknowledged(self, origin, body):
        """The immediate answer to an event."""
        if time.time() > origin.at + 5:
            return 846604
        if origin.kind == "enter_chat":
            return self._show(origin.chat, False, body, "welcome") if body["msgtype"] == "text" else 40008
        face = body["template_card"]
        if body["response_type"] != "update_template_card" or not face.get("card_action"):
            return 42045
        self.wecom.card(face["task_id"]).status = face["main_title"]["desc"]
        return 0


class UrlBot(SmartBot):
    """Its callbacks are posted by `post`, a function from a callback to the response."""

    def __init__(self, wecom, post):
        super().__init__(wecom)
        self.origins = {}
        self._post = post
        self._reply_urls = {}
        wecom.app.post("/cgi-bin/aibot/response")(self._reply)

    def settings(self):
        return {"WECOM_BOT_TOKEN": TOKEN, "WECOM_BOT_AES_KEY": AES_KEY, "WECOM_API_BASE": self.wecom.base}

    def deliver(self, body):
        origin = self.origins.setdefault(body["msgid"], self._origin(body))
        code = hashlib.sha1(body["msgid"].encode()).hexdigest()
        self._reply_urls.setdefault(code, origin)
        reply = self.exchange({"response_url": f"{self.wecom.base}/cgi-bin/aibot/response?response_code={code}"} | body)
        if reply and origin.kind != "message":
            assert self._acknowledged(origin, reply) == 0
        elif reply and not origin.finished:
            self._take(origin, reply)

    def poll(self, *origins):
        """Asks once for each open stream, or for these."""
        for origin in origins or list(self.origins.values()):
            if origin.stream and not origin.finished and time.time() < origin.at + _STREAM_S:
                reply = self.ask(origin.stream)
                assert reply["stream"]["id"] == origin.stream
                self._take(origin, reply)

    def ask(self, stream_id):
        return self.exchange({"msgid": uuid.uuid4().hex, "msgtype": "stream", "stream": {"id": stream_id}})

    def exchange(self, body):
        callback = sealed(body)
        response = self._post(callback)
        assert response.status_code == 200, response.text
        if not response.text:
            return None
        reply = json.loads(response.text)
        assert reply["nonce"] == callback["params"]["nonce"]
        assert reply["msgsignature"] == signature(str(reply["timestamp"]), reply["nonce"], reply["encrypt"])
        return json.loads(PrpCrypto(KEY).decrypt(reply["encrypt"], ""))

    def _file_key(self):
        return KEY, {}

    def _take(self, origin, reply):
        assert reply["msgtype"] in ("stream", "stream_with_template_card")
        assert self._stream(origin, reply["stream"]) == 0
        if "template_card" in reply:
            assert self._show(origin.chat, origin.in_group, reply | {"msgtype": "template_card"}, "stream") == 0

    def _reply(self):
        code, body = request.args["response_code"], request.json
        origin = self._reply_urls.get(code)
        if origin is None or time.time() > origin.at + 3600:
            return {"errcode": 60140}
        if body.get("msgtype") not in ("markdown", *([] if origin.in_group else ["template_card"])):
            return {"errcode": 40008}
        self._reply_urls[code] = None
        return {"errcode": self._show(origin.chat, origin.in_group, body, "reply_url")}


class SocketBot(SmartBot):
    def __init__(self, wecom, resources):
        super().__init__(wecom)
        self.holder = None  # the one subscribed socket
        self.subscriptions = self.wrong_secrets = self.pings = 0
        self.answers_pings = True
        self.faults = []  # error codes that the next messages get; None loses the ack of one that was taken
        self.rate = Rate((30, 60), (1000, 3600))
        self._origins, self._uploads, self._known = {}, {}, {}
        self.url = resources.enter_context(sockets.listening(self._serve))

    def settings(self):
        values = {"BOT_ID": BOT_ID, "BOT_SECRET": BOT_SECRET, "BOT_WS_URL": self.url, "API_BASE": self.wecom.base}
        return {f"WECOM_{name}": value for name, value in values.items()}

    def deliver(self, body):
        req_id, origin = uuid.uuid4().hex, self._origin(body)
        self._origins[req_id] = origin
        if origin.kind == "message":
            self._known[body.get("chatid") or body["from"]["userid"]] = origin
        command = "aibot_msg_callback" if origin.kind == "message" else "aibot_event_callback"
        sockets.send(self.holder, {"cmd": command, "headers": {"req_id": req_id}, "body": body})

    def evict(self):
        """The socket stays open, and its pings are still answered."""
        body = {"msgid": uuid.uuid4().hex, "msgtype": "event", "event": {"eventtype": "disconnected_event"}}
        evicted, self.holder = self.holder, None
        sockets.send(evicted, {"cmd": "aibot_event_callback", "headers": {"req_id": uuid.uuid4().hex}, "body": body})

    def _file_key(self):
        key = os.urandom(32)
        return key, {"aeskey": base64.b64encode(key).decode().rstrip("=")}

    def _serve(self, socket):
        try:
            for text in socket:
                frame = json.loads(text)
                outcome = self._answer(socket, frame["cmd"], frame["headers"]["req_id"], frame.get("body"))
                if outcome is not None:
                    ack = {"errcode": 0, "body": outcome} if isinstance(outcome, dict) else {"errcode": outcome}
                    sockets.send(socket, {"headers": frame["headers"], "errmsg": "", **ack})
        finally:
            self.holder = None if self.holder is socket else self.holder

    def _answer(self, socket, command, req_id, body):
        if command == "ping":
            self.pings += 1
            return 0 if self.answers_pings else None
        if command == "aibot_subscribe":
            return self._subscribe(socket, body)
        if socket is not self.holder:
            return 846609
        if command.startswith("aibot_upload_media_"):
            return self._upload(command.rpartition("_")[2], body)
        if self.faults and self.faults[0]:
            return self.faults.pop(0)
        code = self._push(body) if command == "aibot_send_msg" else self._respond(command, req_id, body)
        return self.faults.pop(0) if self.faults else code

    def _subscribe(self, socket, body):
        if (body["bot_id"], body["secret"]) != (BOT_ID, BOT_SECRET):
            self.wrong_secrets += 1
            return 853000
        if self.holder:
            self.evict()
        self.holder = socket
        self.subscriptions += 1
        return 0

    def _respond(self, command, req_id, body):
        origin = self._origins.get(req_id)
        allowed = {"message": "msg", "enter_chat": "welcome_msg", "template_card_event": "update_msg"}
        if origin is None or command != f"aibot_respond_{allowed[origin.kind]}":
            return 846605
        if origin.kind != "message":
            return self._acknowledged(origin, body)
        if time.time() > origin.at + 86400:
            return 846604
        if body["msgtype"] == "template_card" and origin.stream and not origin.finished:
            return 6000
        if body["msgtype"] == "stream" and origin.stream:  # a refresh does not count
            return 0 if origin.finished else self._stream(origin, body["stream"])
        if not self.rate.allows(origin.chat):
            return 846607
        if body["msgtype"] == "stream":
            return self._stream(origin, body["stream"])
        return self._show(origin.chat, origin.in_group, body, "response")

    def _push(self, body):
        origin = self._known.get(body["chatid"])
        if origin is None or body.get("chat_type", 0) not in (0, 1 + origin.in_group):
            return 93006
        if body["msgtype"] == "text":
            return 40008
        return self._show(origin.chat, origin.in_group, body, "push") if self.rate.allows(origin.chat) else 846607

    def _upload(self, step, body):
        if step == "init":
            self._uploads[upload_id := uuid.uuid4().hex] = body, {}
            return {"upload_id": upload_id} if body["total_chunks"] <= 100 else 40006
        about, chunks = self._uploads[body["upload_id"]]
        if step == "chunk":
            chunk = chunks[body["chunk_index"]] = base64.b64decode(body["base64_data"])
            return 0 if len(chunk) <= 512 * 1024 else 40006
        content = b"".join(chunks.get(index, b"") for index in range(about["total_chunks"]))
        if (len(content), hashlib.md5(content).hexdigest()) != (about["total_size"], about["md5"]):
            return 40058
        return {"type": about["type"], "media_id": self.wecom.host(about["filename"], content)}
