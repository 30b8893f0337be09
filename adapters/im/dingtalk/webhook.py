"""A DingTalk group's custom robot (自定义机器人). It takes no files."""

import time
from typing import Any

import httpx2

from adapters.errors import OutcomeUnknownError, UnavailableError
from adapters.im.base import Chat, ReplyRoute
from adapters.im.dingtalk.api import DIALECT, DingTalkError, checked, markdown_message, sign
from adapters.push.base import MESSAGE_ID, HttpTarget

_TOO_FAST = (130101, 410100)
_BLOCKED_S = 600
_GUARD_REFUSED = 310000


class DingTalkWebhook(HttpTarget):
    markup = DIALECT
    send_limits = ((20, 60),)

    def __init__(self, target: str, url: str, secret: str, keyword: str) -> None:
        super().__init__(target, url)
        self._secret = secret
        self._keyword = keyword

    def send_text(self, chat: Chat, text: str, route: ReplyRoute) -> None:
        text += "" if self._keyword in text else f"\n\n{self._keyword}"
        body: dict[str, Any] = {"msgtype": "markdown", "markdown": markdown_message(text)}
        if MESSAGE_ID in route:
            body["msgUuid"] = route[MESSAGE_ID]  # DingTalk shows a repeat only once
        reply = self._http.json("POST", self._signed_url(), json=body)
        code = reply.get("errcode")
        if code in _TOO_FAST:
            raise UnavailableError(f"DingTalk error {code}: the robot sent too fast and is blocked", _BLOCKED_S)
        if code == _GUARD_REFUSED:
            raise DingTalkError(str(code), "check the robot's secret, keyword and IP list, and this machine's clock")
        checked(reply)
        if code is None:
            raise OutcomeUnknownError(f"{self.name} did not answer as DingTalk does: check its address")

    def _signed_url(self) -> str:
        if not self._secret:
            return self._url
        timestamp = int(time.time() * 1000)
        signature = {"timestamp": str(timestamp), "sign": sign(self._secret, f"{timestamp}\n{self._secret}")}
        return str(httpx2.URL(self._url).copy_merge_params(signature))
