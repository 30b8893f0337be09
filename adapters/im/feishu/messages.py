"""Feishu's message API: sending, changing and reading messages, and their files."""

import mimetypes
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from adapters.im.base import Chat, ReplyRoute
from adapters.im.feishu import contents
from adapters.im.feishu.api import FeishuApi, FeishuError, Reply
from adapters.im.feishu.contents import Content
from adapters.im.feishu.settings import IdType
from adapters.push.base import MESSAGE_ID
from egress.feishu import Element, as_json
from egress.files import File

_WITHDRAWN = {230011, 231003}
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_OPEN_ID = "ou_"


class Messages:
    def __init__(self, api: FeishuApi, id_type: IdType) -> None:
        self._api = api
        self._id_type = id_type

    def send(self, chat: Chat, kind: str, content: dict[str, Any], route: ReplyRoute) -> str:
        """The message's id. In a group it is a reply, which shows whom it is for and keeps it in their topic."""
        body = {"msg_type": kind, "content": as_json(content)}
        if MESSAGE_ID in route:
            body["uuid"] = route[MESSAGE_ID]  # for an hour, Feishu shows a repeat only once
        if chat.is_group and route.get("reply_to"):
            try:
                return str(self._api.call("POST", f"{_path(route['reply_to'])}/reply", json=body)["message_id"])
            except FeishuError as error:
                if error.code not in _WITHDRAWN:
                    raise
        # Someone whose user_id we were not told is known by their open_id.
        id_type = "chat_id" if chat.is_group else "open_id" if chat.id.startswith(_OPEN_ID) else self._id_type
        addressed = {"params": {"receive_id_type": id_type}, "json": body | {"receive_id": chat.id}}
        return str(self._api.call("POST", "im/v1/messages", **addressed)["message_id"])

    def send_file(self, chat: Chat, file: File, route: ReplyRoute) -> None:
        upload = (file.name, file.content, file.media_type)
        if file.media_type in _PICTURES:
            kept = self._api.call("POST", "im/v1/images", data={"image_type": "message"}, files={"image": upload})
            self.send(chat, "image", {"image_key": kept["image_key"]}, route)
        else:
            about = {"file_type": "stream", "file_name": file.name}
            kept = self._api.call("POST", "im/v1/files", data=about, files={"file": upload})
            self.send(chat, "file", {"file_key": kept["file_key"]}, route)

    def replace_card(self, message_id: str, card: Element) -> None:
        self._api.call("PATCH", _path(message_id), json={"content": as_json(card)})

    def read(self, message_id: str) -> Content:
        """A message, or the words of all those in a forwarded record."""
        as_written = {"card_msg_content_type": "user_card_content"}  # or a card reads "please upgrade"
        items = self._api.call("GET", _path(message_id), params=as_written).get("items") or []
        found = [_content(item) for item in items if not item.get("deleted")]
        if len(items) == 1 and found:
            return found[0]
        return Content("\n".join(filter(None, (each.words or each.file.get("name") for each in found))))

    def download(self, route: ReplyRoute) -> File:
        resource = f"{_path(route['file_in'])}/resources/{quote(route['file'], safe='')}"
        if route.get("media") != "picture":
            return self._api.download(f"{resource}?type=file", route.get("name") or "语音.ogg")
        picture = self._api.download(f"{resource}?type=image", "图片")
        media_type = picture.media_type if picture.media_type.startswith("image/") else "image/png"
        return replace(picture, name=f"图片{mimetypes.guess_extension(media_type) or '.png'}", media_type=media_type)


def _path(message_id: str) -> str:
    return f"im/v1/messages/{quote(message_id, safe='')}"


def _content(item: Reply) -> Content:
    names = {mention.get("key"): mention.get("name", "") for mention in item.get("mentions") or []}
    packed = (item.get("body") or {}).get("content") or ""
    return contents.read(item.get("message_id", ""), item.get("msg_type", ""), packed, names)
