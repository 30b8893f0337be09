"""DingTalk's robot messages and card presses, as events."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import structlog
from pydantic import BaseModel, ConfigDict, Field, Json, ValidationError
from pydantic.alias_generators import to_camel

from adapters.http import lies_under
from adapters.im.base import BadCallbackError, Chat, Event, ReplyRoute
from adapters.im.mentions import MENTION_END

log = structlog.get_logger()

_OVER_QUOTA = "20001"
_MENTION = re.compile(r"@\S{1,32}")  # a part of its own, with nothing to divide it from the next
_WORDS = ("text", "content", "value", "recognition", "fileName")


class _Payload(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Message(_Payload):
    msg_id: str = Field(min_length=1)
    conversation_id: str = ""
    conversation_type: str
    chatbot_corp_id: str | None = None
    sender_corp_id: str | None = None
    sender_staff_id: str | None = None
    sender_id: str = ""
    session_webhook: str | None = None
    session_webhook_expired_time: float | None = None
    msgtype: str = ""
    text: Any = None
    content: Any = None
    at_users: list[Any] | None = None
    error_code: str | None = None


class _Pressed(_Payload):
    action_ids: list[str] = Field(min_length=1)


class _PressContent(_Payload):
    card_private_data: _Pressed


class _Press(_Payload):
    out_track_id: str
    corp_id: str | None = None
    user_id: str = Field(min_length=1)
    content: Json[_PressContent]


def message_event(body: bytes, channel: str, corp_id: str, webhook_base: str) -> Event:
    try:
        message = _Message.model_validate_json(body)
    except ValidationError:
        raise BadCallbackError("not a robot message") from None
    _check_corp(message.chatbot_corp_id, corp_id)
    # A staff id is unique only within its own organisation.
    foreign = bool(message.sender_corp_id) and message.sender_corp_id != corp_id
    user = "" if foreign else message.sender_staff_id or ""
    is_group = message.conversation_type != "1"
    route: ReplyRoute = {}
    if message.session_webhook and lies_under(message.session_webhook, webhook_base):
        route = {"webhook": message.session_webhook, "expires": (message.session_webhook_expired_time or 0) / 1000}
    text = _text(message)
    event = Event(
        id=message.msg_id,
        chat=Chat(channel, message.conversation_id if is_group else user or message.sender_id, is_group),
        user_id=user,
        kind="unsupported" if text is None else "text",
        text=text or "",
        # Before the robot is published, even colleagues come without a staff id.
        from_outsider=not user and message.sender_corp_id != corp_id,
        route=route,
        quote=_quote(message),
        names_bot=message.msgtype == "richText" and len(message.at_users or []) == 1,  # plain text comes without it
    )
    if message.error_code == _OVER_QUOTA:
        log.error("DingTalk withholds what people write: the organisation's messages for this month are used up")
        return replace(
            event, kind="unsupported", text="公司本月的钉钉消息额度已经用完，我收不到消息内容。请联系管理员。"
        )
    match message.msgtype, message.content:
        case "file", {"downloadCode": str(code), "fileName": str(name)}:
            return replace(event, kind="file", route=route | {"file": code, "name": name})
    return event


def press_event(body: bytes, channel: str, corp_id: str, delivery: str) -> Event:
    """A press has no id of its own, so `delivery` tells a repeated callback from a second press."""
    try:
        press = _Press.model_validate_json(body)
    except ValidationError:
        raise BadCallbackError("not a card press") from None
    _check_corp(press.corp_id, corp_id)
    key = press.content.card_private_data.action_ids[0]
    press_id = json.dumps([delivery, press.user_id, press.out_track_id, key])
    return Event(press_id, Chat(channel, press.user_id), press.user_id, "press", key, card_id=press.out_track_id)


def _check_corp(given: str | None, corp_id: str) -> None:
    if given and given != corp_id:
        raise BadCallbackError("meant for another organisation: check the CorpId", 403)


def _text(message: _Message) -> str | None:
    match message.msgtype, message.text, message.content:
        case "text", {"content": str(text)}, _:
            return text
        case "audio", _, {"recognition": str(text)}:
            return text
        case "richText", _, {"richText": list(parts)}:
            texts = (str(part.get("text") or "") for part in parts if isinstance(part, dict))
            return "".join(text + MENTION_END if _MENTION.fullmatch(text) else text for text in texts) or None
    return None


def _quote(message: _Message) -> str:
    """Quotes are undocumented, and come in several shapes: text, rich text in parts, or a card's tree."""
    for holder in (message.text, message.content):
        match holder:
            case {"repliedMsg": {"content": content}}:
                return "\n".join(_words(content))
    return ""


def _words(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for item in node:
            yield from _words(item)
    elif isinstance(node, dict) and node.get("msgType") != "picture":
        for key, value in node.items():
            if key in _WORDS or isinstance(value, dict | list):
                yield from _words(value)
