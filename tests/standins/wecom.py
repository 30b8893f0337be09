"""WeCom's side of a self-built app. Callbacks are sealed by wechatpy, not by our own code."""

import itertools
import re
import time
import uuid
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from flask import request
from wechatpy.enterprise.crypto import WeChatCrypto

from tests.standins.base import Platform, Seen

# Tencent's public sample credentials.
CORP_ID, TOKEN, AES_KEY = "wx5823bf96d3bd56c7", "QDG6eK", "jWmYm7qr5nMoAUwZRjGtBxmz3KA1tkAj3ykkR6q2B2C"
AGENT_ID, SECRET = 218, "wecom-app-secret"

_message_ids = itertools.count(7_000_000_000_000_000_000)


def sealed(xml, timestamp=None, corp_id=CORP_ID):
    """The query and body of a callback."""
    timestamp = str(int(timestamp or time.time()))
    envelope = ElementTree.fromstring(WeChatCrypto(TOKEN, AES_KEY, corp_id).encrypt_message(xml, "4242", timestamp))
    query = {"msg_signature": envelope.findtext("MsgSignature"), "timestamp": timestamp, "nonce": "4242"}
    return {
        "path": "/im/wecom",
        "params": query,
        "content": f"<xml><Encrypt>{envelope.findtext('Encrypt')}</Encrypt></xml>",
    }


def xml(user, **fields):
    fields = {
        "ToUserName": CORP_ID,
        "FromUserName": user,
        "CreateTime": int(time.time()),
        "AgentID": AGENT_ID,
        **fields,
    }
    return "<xml>" + "".join(f"<{name}>{escape(str(value))}</{name}>" for name, value in fields.items()) + "</xml>"


class WeCom(Platform):
    def __init__(self):
        super().__init__()
        self.response_codes = {}
        self.wrong_secrets = 0
        self.app.get("/cgi-bin/gettoken")(self.get_token)
        self.app.post("/cgi-bin/message/send")(self.send)
        self.app.post("/cgi-bin/message/update_template_card")(self.update)

    def settings(self):
        values = {"CORP_ID": CORP_ID, "AGENT_ID": AGENT_ID, "SECRET": SECRET, "TOKEN": TOKEN, "AES_KEY": AES_KEY}
        return {f"WECOM_{name}": value for name, value in {**values, "API_BASE": self.base}.items()}

    def message(self, user, text, group=None, **fields):
        assert group is None, "a self-built app hears no groups"
        return sealed(xml(user, **{"MsgType": "text", "Content": text, "MsgId": next(_message_ids), **fields}))

    def press(self, user, card, label):
        event = {"EventKey": card.buttons[label], "TaskId": card.card_id, "ResponseCode": self._response_code(card)}
        return sealed(xml(user, MsgType="event", Event="template_card_event", **event))

    def get_token(self):
        if (request.args["corpid"], request.args["corpsecret"]) != (CORP_ID, SECRET):
            self.wrong_secrets += 1
            return {"errcode": 40001, "errmsg": "invalid credential"}
        return {"errcode": 0, "access_token": self.issue_token(), "expires_in": 7200}

    def send(self):
        if refusal := self._refusal():
            return refusal
        body = request.json
        if body["msgtype"] == "template_card":
            return self._send_card(body["touser"], body["template_card"])
        content = body[body["msgtype"]]["content"]
        if not content or len(content.encode()) > 2048:
            return {"errcode": 45002 if content else 44004}
        self.seen.append(Seen(body["touser"].lower(), content))
        return {"errcode": 0, "msgid": uuid.uuid4().hex}

    def update(self):
        if refusal := self._refusal():
            return refusal
        card = self.response_codes.pop(request.json["response_code"], None)
        if card is None:
            return {"errcode": 60140}
        card.status = request.json["button"]["replace_name"]
        return {"errcode": 0}

    def _refusal(self):
        if request.args.get("access_token") not in self.valid_tokens:
            return {"errcode": 42001, "errmsg": "access_token expired"}
        if request.json["agentid"] != AGENT_ID:
            return {"errcode": 40056}
        return {"errcode": 40033} if re.search(rb"(?<!\\)\\u[4-9]", request.data) else None

    def _send_card(self, user, card):
        rows = card["horizontal_content_list"]
        if self.card(card["task_id"]) or not re.fullmatch(r"[\w@-]{1,128}", card["task_id"], re.ASCII):
            return {"errcode": 42014}
        if len(rows) > 6 or not 0 < len(card["button_list"]) <= 6:
            return {"errcode": 40058}
        lines = [card["main_title"]["title"], *(f"{row['keyname'][:5]}：{row['value'][:30]}" for row in rows)]
        buttons = {button["text"]: button["key"] for button in card["button_list"]}
        seen = Seen(user.lower(), "\n".join([*lines, card.get("sub_title_text", "")]), "api", card["task_id"], buttons)
        self.seen.append(seen)
        return {"errcode": 0, "response_code": self._response_code(seen)}

    def _response_code(self, card):
        code = uuid.uuid4().hex
        self.response_codes[code] = card
        return code
