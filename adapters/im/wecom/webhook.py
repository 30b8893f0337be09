"""A WeCom group's webhook (消息推送)."""

import base64
import hashlib
from typing import Any

import httpx2

from adapters.errors import OutcomeUnknownError, RefusedError
from adapters.im.base import Chat, ReplyRoute
from adapters.im.wecom import dialects
from adapters.im.wecom.api import WeComError, checked
from adapters.push.base import HttpTarget
from egress.files import File

_LARGEST_IMAGE = 2 * 2**20
_FILE_SIZES = range(6, 20 * 2**20 + 1)
_FIXES = {
    93000: "the webhook's key is wrong, or it was removed from the group",
    93001: "the group does not allow pushes",
    93004: "the webhook is disabled",
}


class WeComWebhook(HttpTarget):
    markup = dialects.WEBHOOK
    sends_files = True
    send_limits = ((20, 60),)

    def send_text(self, chat: Chat, text: str, route: ReplyRoute) -> None:
        self._send("markdown_v2", content=text)

    def send_file(self, chat: Chat, file: File, route: ReplyRoute) -> None:
        if len(file.content) not in _FILE_SIZES:
            raise RefusedError(f"WeCom takes files of 6 bytes to 20 MB, and {file.name} has {len(file.content)} bytes")
        if file.media_type in ("image/png", "image/jpeg") and len(file.content) <= _LARGEST_IMAGE:
            checksum = hashlib.md5(file.content, usedforsecurity=False).hexdigest()
            self._send("image", base64=base64.b64encode(file.content).decode(), md5=checksum)
            return
        address = httpx2.URL(self._url)
        upload = address.join("upload_media").copy_with(params=address.params.set("type", "file"))
        reply = self._post(str(upload), files={"media": (file.name, file.content, file.media_type)})
        self._send("file", media_id=reply["media_id"])

    def _send(self, kind: str, **body: str) -> None:
        self._post(self._url, json={"msgtype": kind, kind: body})

    def _post(self, url: str, **options: Any) -> dict[str, Any]:
        reply = self._http.json("POST", url, **options)
        if "errcode" not in reply:
            raise OutcomeUnknownError(f"{self.name} did not answer as WeCom does: check its address")
        if fix := _FIXES.get(reply["errcode"]):
            raise WeComError(reply["errcode"], fix)
        return checked(reply)
