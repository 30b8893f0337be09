"""What Feishu pushes, by callback or over the long connection, as events."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import structlog
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from adapters.im.base import BadCallbackError, Chat, Event, Notice
from adapters.im.feishu import contents
from adapters.im.feishu.settings import FeishuSettings
from adapters.im.mentions import without_mentions

log = structlog.get_logger()

_TOO_LATE = "这条消息过了很久才送到，我没有处理。还需要的话请再发一次。"


class _Payload(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class _Header(_Payload):
    event_id: str = ""
    event_type: str = ""
    create_time: str = ""
    token: str = ""
    app_id: str = ""
    tenant_key: str = ""


class Push(_Payload):
    """An event, or the console's check of the URL."""

    header: _Header = _Header()
    event: dict[str, Any] = {}
    type: str = ""
    token: str = ""
    challenge: str = ""
    uuid: str = ""  # approvals' events have the older form, with this and `ts` in place of a header
    ts: str = ""


class _Person(_Payload):
    open_id: str = ""
    user_id: str | None = None
    tenant_key: str | None = None


class _Sender(_Payload):
    sender_id: _Person
    sender_type: str = "user"
    tenant_key: str | None = None


class _Mention(_Payload):
    key: str
    name: str = ""
    id: _Person = _Person()


class _Message(_Payload):
    message_id: str = Field(min_length=1)
    chat_id: str = ""
    chat_type: str
    message_type: str = ""
    create_time: int | None = None  # milliseconds
    content: str = ""
    parent_id: str | None = None
    mentions: list[_Mention] | None = None


class _Received(_Payload):
    sender: _Sender
    message: _Message


class _Button(_Payload):
    card: str
    key: str
    group: str = ""  # a press does not say what kind of chat it is in


class _Action(_Payload):
    value: _Button


class _Context(_Payload):
    open_message_id: str = ""
    open_chat_id: str = ""


class _Pressed(_Payload):
    operator: _Person
    action: _Action
    context: _Context = _Context()


class _Entered(_Payload):
    operator_id: _Person


Shape = TypeVar("Shape", bound=_Payload)


def parse(body: bytes) -> Push:
    try:
        return Push.model_validate_json(body)
    except ValidationError:
        raise BadCallbackError("not a Feishu event") from None


@dataclass(frozen=True)
class Inbound:
    """Makes events of pushes. None stands for one that is not the bot's business."""

    channel: str
    settings: FeishuSettings
    window: float  # seconds after which a message is too old to act on
    bot_id: Callable[[], str]

    def event(self, push: Push) -> Event | None:
        header = push.header
        if (header.app_id or push.event.get("app_id", "")) not in ("", self.settings.app_id):
            raise BadCallbackError("meant for another app: check the App ID", 403)
        match header.event_type:
            case "im.message.receive_v1":
                return self._message(header, _shaped(_Received, push))
            case "card.action.trigger":
                return self._press(header, _shaped(_Pressed, push))
            case "im.chat.access_event.bot_p2p_chat_entered_v1":
                return replace(self._by(_shaped(_Entered, push).operator_id, header), kind="visit")
        return None

    def notice(self, push: Push) -> Notice:
        """For a push that gave no event."""
        return Notice(
            push.header.event_id or push.uuid, push.header.event_type or str(push.event.get("type")), push.event
        )

    def _by(self, person: _Person, header: _Header, group: str = "") -> Event:
        """An event with who did it, and where."""
        # A user_id is unique only within its own company.
        is_outsider = bool(person.tenant_key and header.tenant_key) and person.tenant_key != header.tenant_key
        user = "" if is_outsider else getattr(person, self.settings.id_type) or ""
        if not user and not is_outsider:
            log.warning("Feishu withholds the sender's user_id: grant contact:user.employee_id:readonly")
        chat = Chat(self.channel, group or user or person.open_id, is_group=bool(group))
        return Event(header.event_id, chat, user, from_outsider=is_outsider)

    def _press(self, header: _Header, press: _Pressed) -> Event:
        button, context = press.action.value, press.context
        event = self._by(press.operator, header, button.group if button.group == context.open_chat_id else "")
        route = {"reply_to": context.open_message_id, "pressed_at": time.time()}
        return replace(event, kind="press", text=button.key, card_id=button.card, route=route)

    def _message(self, header: _Header, received: _Received) -> Event | None:
        sender, message = received.sender, received.message
        in_group, mentions = message.chat_type != "p2p", message.mentions or []
        # An app that may read a group's messages is also sent those that are not for it.
        ours = [each.name for each in mentions if in_group and each.id.open_id == self.bot_id()]
        if sender.sender_type != "user" or (in_group and not ours):
            return None
        person = sender.sender_id.model_copy(update={"tenant_key": sender.tenant_key})
        event = self._by(person, header, message.chat_id if in_group else "")
        # A repeat may have a new event_id.
        event = replace(event, id=message.message_id, route={"reply_to": message.message_id})
        if message.create_time and message.create_time / 1000 < time.time() - self.window:
            return replace(event, kind="unsupported", text=_TOO_LATE)
        return _with_content(event, message, ours)


def _shaped(shape: type[Shape], push: Push) -> Shape:
    try:
        return shape.model_validate(push.event)
    except ValidationError:
        raise BadCallbackError(f"not the event {push.header.event_type}") from None


def _with_content(event: Event, message: _Message, bot_names: list[str]) -> Event:
    if message.message_type == "merge_forward":
        return replace(event, kind="forward", route=event.route | {"quoted": message.message_id})
    names = {mention.key: mention.name for mention in message.mentions or []}
    content = contents.read(message.message_id, message.message_type, message.content, names)
    if not content.words and not content.file:
        return replace(event, kind="unsupported")
    if not content.is_own:
        return replace(event, kind="forward", quote=content.words)
    text = without_mentions(content.words, bot_names, event.chat.is_group, names_bot=bool(bot_names))
    brought = content.file or ({"quoted": message.parent_id} if message.parent_id else {})
    return replace(event, kind="file" if content.file and not text else "text", text=text, route=event.route | brought)
