"""A Feishu group's custom bot (自定义机器人). It takes no files."""

import base64
import hmac
import time
from typing import Any

from adapters.im.base import Chat, ReplyRoute
from adapters.im.feishu.api import checked
from adapters.push.base import HttpTarget
from egress import feishu


class FeishuWebhook(HttpTarget):
    markup = feishu.Cards(limit=18_000)  # of 20 KB
    send_limits = ((5, 1), (100, 60))

    def __init__(self, target: str, url: str, secret: str, keyword: str) -> None:
        super().__init__(target, url)
        self._secret = secret
        self._keyword = keyword

    def send_text(self, chat: Chat, text: str, route: ReplyRoute) -> None:
        text += "" if self._keyword in text else f"\n\n{self._keyword}"
        body: dict[str, Any] = {"msg_type": "interactive", "card": feishu.card(text)}
        if self._secret:
            timestamp = str(int(time.time()))
            signature = hmac.digest(f"{timestamp}\n{self._secret}".encode(), b"", "sha256")  # all of it is the key
            body |= {"timestamp": timestamp, "sign": base64.b64encode(signature).decode()}
        checked(self._http, self._http.request("POST", self._url, json=body))
