"""DingTalk's robot messages and card presses, as events."""

import json
from dataclasses import replace
from typing import Any

import structlog
from pydantic import BaseModel, ConfigDict, Field, Json, ValidationError
from pydantic.alias_generators import to_camel

from adapters.http import lies_under
from adapters.im.base import BadCallbackError, Chat, Event, ReplyRoute
from adapters.im.brought import bringing
from adapters.im.dingtalk import contents

log = structlog.get_logger()

_OVER_QUOTA = "20001"


class _Payload(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True)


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
    markdown: Any = None
    quote_message: Any = None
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
    event = Event(
        id=message.msg_id,
        chat=Chat(channel, message.conversation_id if is_group else user or message.sender_id, is_group),
        user_id=user,
        # Before the robot is published, even colleagues come without a staff id.
        from_outsider=not user and message.sender_corp_id != corp_id,
        route=route,
        names_bot=message.msgtype == "richText" and len(message.at_users or []) == 1,  # plain text comes without it
    )
    if message.error_code == _OVER_QUOTA:
        log.error("DingTalk withholds what people write: the organisation's messages for this month are used up")
        return replace(
            event, kind="unsupported", text="公司本月的钉钉消息额度已经用完，我收不到消息内容。请联系管理员。"
        )
    return _with_content(event, message)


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


def _with_content(event: Event, message: _Message) -> Event:
    text, content = contents.unpacked(message.text), contents.unpacked(message.content or message.markdown)
    voice = contents.voice_route(message.msgtype, content)
    if "file" in (file := contents.file_route(content) if message.msgtype == "file" else voice):
        return bringing(event, [file])
    event = replace(event, route=event.route | voice)
    typed, quoted = contents.typed(message.msgtype, text, content), _quoted(text, content, message.quote_message)
    if file := contents.file_route(quoted):
        return replace(event, text=typed or "", route=event.route | file)
    pictures = contents.picture_routes(message.msgtype, content) + contents.picture_routes(_quoted_kind(text), quoted)
    if pictures:
        return bringing(replace(event, text=typed or "", quote=contents.words({"content": quoted})), pictures)
    if typed is not None or quoted:
        return replace(event, text=typed or "", quote=contents.words({"content": quoted}))
    if forwarded := contents.words([text, content]):
        return replace(event, kind="forward", quote=forwarded)
    return replace(event, kind="unsupported")


def _quoted_kind(text: Any) -> str:
    match text:
        case {"repliedMsg": {"msgType": str(kind)}}:
            return kind
    return ""


def _quoted(text: Any, content: Any, quote_message: Any) -> Any:
    """The content of the message that this one quotes."""
    for holder in (text, content):
        match holder:
            case {"repliedMsg": {"content": quoted}} | {"repliedMsg": {"text": quoted}} | {"quoteContent": quoted}:
                return quoted
    return quote_message
