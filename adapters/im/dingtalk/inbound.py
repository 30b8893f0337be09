"""DingTalk's robot messages and card presses, as events."""

import base64
import hmac
import json
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, Json, ValidationError
from pydantic.alias_generators import to_camel

from adapters.http import lies_under
from adapters.im.base import BadCallbackError, Chat, Event


def sign(secret: str, message: str) -> str:
    return base64.b64encode(hmac.digest(secret.encode(), message.encode(), "sha256")).decode()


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
    route = {}
    if message.session_webhook and lies_under(message.session_webhook, webhook_base):
        route = {"webhook": message.session_webhook, "expires": (message.session_webhook_expired_time or 0) / 1000}
    text = _text(message)
    return Event(
        id=message.msg_id,
        chat=Chat(channel, message.conversation_id if is_group else user or message.sender_id, is_group),
        user_id=user,
        kind="unsupported" if text is None else "text",
        text=text or "",
        # Before the robot is published, even colleagues come without a staff id.
        from_outsider=not user and message.sender_corp_id != corp_id,
        route=route,
    )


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
            return "".join(str(part.get("text", "")) for part in parts if isinstance(part, dict)) or None
    return None
