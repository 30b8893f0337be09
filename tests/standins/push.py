"""The push targets' other ends, with the limits and the error codes of the real ones."""

import base64
import email
import email.policy
import hashlib
import hmac
import re
import time
from urllib.parse import parse_qsl

from flask import request

from tests.standins.base import Platform

OK = {"errcode": 0, "errmsg": "ok"}


def error(code, message):
    return {"errcode": code, "errmsg": message}


class _Webhook(Platform):
    def __init__(self):
        super().__init__()
        self.texts, self.times, self.too_fast = [], [], 0

    def over_the_limit(self):
        """Twenty a minute."""
        if sum(time.time() - moment < 60 for moment in self.times) >= 20:
            self.too_fast += 1
            return True
        self.times.append(time.time())
        return False


class WeComGroup(_Webhook):
    KEY = "693a91f6-7aaa-4bc4-97a0-0ec2sifa5aaa"

    def __init__(self):
        super().__init__()
        self.files, self.images, self._media = [], [], {}
        self.app.post("/cgi-bin/webhook/send")(self._send)
        self.app.post("/cgi-bin/webhook/upload_media")(self._upload)

    @property
    def url(self):
        return f"{self.base}/cgi-bin/webhook/send?key={self.KEY}"

    def _send(self):
        if request.args.get("key") != self.KEY:
            return error(93000, "invalid webhook url")
        if self.over_the_limit():
            return error(45009, "api freq out of limit")
        kind = request.json["msgtype"]
        body = request.json[kind]
        if kind == "markdown_v2":
            if not body["content"]:
                return error(93017, "empty content")
            if len(body["content"].encode()) > 4096:
                return error(40058, "content exceed max length 4096")
            self.texts.append(body["content"])
        elif kind == "image":
            picture = base64.b64decode(body["base64"])
            if len(picture) > 2 * 2**20:
                return error(93018, "image too large")
            if hashlib.md5(picture).hexdigest() != body["md5"]:
                return error(40058, "md5 does not match")
            self.images.append(picture)
        elif kind == "file" and body["media_id"] in self._media:
            self.files.append(self._media[body["media_id"]])
        else:
            return error(40007, "invalid media_id")
        return OK

    def _upload(self):
        if request.args.get("key") != self.KEY:
            return error(93000, "invalid webhook url")
        if request.args.get("type") != "file":
            return error(40004, "invalid media type")
        content = request.files["media"].read()
        if not 5 < len(content) <= 20 * 2**20:
            return error(40006, "invalid media size")
        media_id = f"media-{len(self._media)}"
        self._media[media_id] = (request.files["media"].filename, content)
        return OK | {"type": "file", "media_id": media_id}


class DingTalkGroup(_Webhook):
    TOKEN, SECRET = "0f3c5e7a9b1d", "SEC5d1f0a7c9e"

    def __init__(self):
        super().__init__()
        self.titles, self.keyword, self.answers_to_lose = [], "", 0
        self._blocked_until, self._uuids = 0, set()
        self.app.post("/robot/send")(self._send)

    @property
    def url(self):
        return f"{self.base}/robot/send?access_token={self.TOKEN}"

    def _send(self):
        timestamp = request.args.get("timestamp", "0")
        signed = hmac.new(self.SECRET.encode(), f"{timestamp}\n{self.SECRET}".encode(), hashlib.sha256).digest()
        if request.args.get("access_token") != self.TOKEN:
            return error(400101, "access_token does not exist")
        if (
            request.args.get("sign") != base64.b64encode(signed).decode()
            or abs(time.time() - int(timestamp) / 1000) > 3600
        ):
            return error(310000, "sign not match")
        if len(request.data) > 20000:
            return error(460101, "message too long")
        message, uuid = request.json["markdown"], request.json.get("msgUuid")
        if self.keyword not in message["text"] or not message["title"]:
            return error(310000, "keywords not in content")
        if time.time() < self._blocked_until or self.over_the_limit():
            self._blocked_until = max(self._blocked_until, time.time() + 600)
            return error(410100, "send too fast")
        if uuid is None or uuid not in self._uuids:
            self._uuids.add(uuid)
            self.texts.append(message["text"])
            self.titles.append(message["title"])
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            return "", 502
        return OK


class LegacySite(Platform):
    """A form in GBK, over a column of 4,000 bytes. Like many such sites, it says no with a 200."""

    TOKEN = "portal-token-1"

    def __init__(self):
        super().__init__()
        self.posts = []
        self.app.post("/notice/add.jsp")(self._add)

    @property
    def url(self):
        return f"{self.base}/notice/add.jsp"

    def _add(self):
        form = dict(parse_qsl(request.get_data(as_text=True), encoding="gbk", errors="strict"))
        is_fine = (
            form.pop("token", "") == self.TOKEN
            and len(form["content"].encode("gbk")) <= 4000
            and set(re.findall("</?([^>]*)>", form["content"])) <= {"p", "br", "b"}
        )
        if is_fine:
            self.posts.append(form)
        return ("保存成功" if is_fine else "保存失败").encode("gbk"), {"Content-Type": "text/html"}


class Mailbox:
    """A handler for aiosmtpd."""

    def __init__(self):
        self.mail, self.recipients, self.unknown = [], [], set()
        self.faults = []  # replies that the next mails get; None takes the mail and hangs up without a word

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        reply = self.faults.pop(0) if self.faults else "250 OK"
        if reply in (None, "250 OK"):
            self.mail.append(email.message_from_bytes(envelope.original_content, policy=email.policy.default))
            self.recipients.append(envelope.rcpt_tos)
        if reply is None:
            server.transport.abort()
        return reply or "250 OK"
