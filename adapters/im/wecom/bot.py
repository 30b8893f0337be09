"""The WeCom smart bot (智能机器人): what its URL mode and its long connection have in common."""

import hashlib
import json
from dataclasses import replace
from typing import Annotated, Any, Self
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import SettingsConfigDict

from adapters.cache import Cache
from adapters.errors import RefusedError
from adapters.http import lies_under
from adapters.im.base import BadCallbackError, Card, Channel, Chat, Event, ReplyRoute, Response
from adapters.im.brought import SPOKEN, bringing
from adapters.im.downloads import download
from adapters.im.envelope import AesKey, decrypt_attachment
from adapters.im.wecom import cards, dialects
from adapters.im.wecom.api import WeComApi
from adapters.settings import Variables
from egress.files import File

STREAM_LIFE_S = 350  # WeCom allows six minutes

_FILE_HOSTS = (".myqcloud.com", ".qq.com", ".qpic.cn")
_USER_ID_KEPT_S = 86400


class UrlSettings(Variables):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_WECOM_BOT_")
    together = ("token", "aes_key")

    token: SecretStr = SecretStr("")
    aes_key: AesKey = SecretStr("")


class SocketSettings(Variables):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_WECOM_BOT_")
    together = ("id", "secret")

    id: str = ""
    secret: SecretStr = SecretStr("")
    ws_url: Annotated[str, Field(pattern=r"^wss?://")] = "wss://openws.work.weixin.qq.com"


class _Payload(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Content(_Payload):
    content: str = ""
    url: str = ""
    aeskey: str = ""
    id: str = ""


class _Item(_Payload):
    text: _Content = _Content()
    image: _Content = _Content()


class _Mixed(_Payload):
    msg_item: list[_Item] = []


class _Body(_Payload):
    """A message, or the one that it quotes."""

    msgtype: str = ""
    text: _Content = _Content()
    voice: _Content = _Content()
    mixed: _Mixed = _Mixed()
    file: _Content = _Content()
    image: _Content = _Content()

    @property
    def words(self) -> str:
        items = (item.text.content for item in self.mixed.msg_item)
        return self.text.content or self.voice.content or " ".join(filter(None, items))

    @property
    def files(self) -> list[ReplyRoute]:
        if self.msgtype == "file":
            return [{"file": self.file.url, "key": self.file.aeskey}]
        pictures = [self.image, *(item.image for item in self.mixed.msg_item)]
        return [{"file": each.url, "key": each.aeskey, "media": "picture"} for each in pictures if each.url]


class _Pressed(_Payload):
    event_key: str = ""
    task_id: str = ""


class _Happening(_Pressed):
    eventtype: str = ""
    template_card_event: _Pressed | None = None


class _Sender(_Payload):
    userid: str = ""


class Message(_Body):
    msgid: str = ""
    chattype: str = "single"
    chatid: str = ""
    sender: _Sender = Field(default_factory=_Sender, alias="from")
    response_url: str = ""
    quote: _Body | None = None
    stream: _Content = _Content()
    event: _Happening = _Happening()

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.msgtype not in ("event", "stream") and not (self.msgid and self.sender.userid):
            raise ValueError("a message needs msgid and from.userid")
        if self.chattype == "group" and self.msgtype != "stream" and not self.chatid:
            raise ValueError("a group needs chatid")
        return self


def parse(body: Any) -> Message:
    try:
        return Message.model_validate_json(body) if isinstance(body, bytes) else Message.model_validate(body)
    except ValidationError:
        raise BadCallbackError("not a smart bot message") from None


class SmartBot(Channel):
    name = "wecom-bot"
    platform = "wecom"
    markup = dialects.BOT
    reports_visits = True
    shows_progress = True

    def __init__(self, api_base: str, app: WeComApi | None, cache: Cache, aes_key: str = "") -> None:
        """Only a self-built `app` can tell whose an encrypted user id is."""
        self._api_base = api_base
        self._app = app
        self._cache = cache
        self._aes_key = aes_key

    def event(self, message: Message, route: ReplyRoute) -> Event | None:
        """The event's id also names the stream that answers it."""
        user, in_group = message.sender.userid, message.chattype == "group"
        chat = Chat(self.name, message.chatid if in_group else user, in_group)
        event_id = hashlib.sha256(json.dumps([message.msgid, user]).encode()).hexdigest()[:32]
        event = Event(event_id, chat, user, route=route | {"user": user})
        if message.msgtype == "event":
            if user and message.event.eventtype == "enter_chat":
                return replace(event, kind="visit", route={})
            if user and message.event.eventtype == "template_card_event":
                pressed = message.event.template_card_event or message.event
                return replace(event, kind="press", text=pressed.event_key, card_id=pressed.task_id)
            return None
        if message.words or message.files or message.msgtype == "text":
            quoted, route = message.quote or _Body(), event.route | (SPOKEN if message.voice.content else {})
            said = replace(event, text=message.words, quote=quoted.words, route=route, names_bot=in_group)
            return bringing(said, [*message.files, *quoted.files])
        return replace(event, kind="unsupported")

    def plain_user_id(self, user_id: str) -> str:
        """Ids are encrypted unless a super administrator made the bot. Those seen so far are long, and begin wo."""
        if self._app is None or not (user_id.startswith("wo") or len(user_id) >= 32):
            return user_id
        plain: str | None = self._cache.get(f"wecom-user:{user_id}")
        if plain is None:
            reply = self._app.post("batch/openuserid_to_userid", {"open_userid_list": [user_id]})
            plain = next((str(found["userid"]) for found in reply.get("userid_list", [])), user_id)
            self._cache.set(f"wecom-user:{user_id}", plain, 60 if plain == user_id else _USER_ID_KEPT_S)
        return plain

    def download(self, route: ReplyRoute) -> File:
        url = route.get("file", "")
        if not lies_under(url, self._api_base) and not _is_tencents(url):
            raise RefusedError("the file is on a host that is not WeCom's")
        sealed = download(url)
        return replace(sealed, content=decrypt_attachment(sealed.content, unquote(route["key"]) or self._aes_key))

    def fits(self, card: Card) -> bool:
        return cards.fits(card, cards.BOT)

    def update_card(self, chat: Chat, card: Card, route: ReplyRoute) -> None:
        """A smart bot's card changes only in the acknowledgement of a press."""


def acknowledgement(event: Event, response: Response) -> dict[str, Any] | None:
    """The immediate answer to a visit or a press."""
    if event.kind == "visit" and response.text:
        return {"msgtype": "text", "text": {"content": response.text}}
    if event.kind == "press" and response.card:
        return {"response_type": "update_template_card", "template_card": cards.notice(response.card)}
    return None


def _is_tencents(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return False
    return host.endswith(_FILE_HOSTS) and lies_under(url, f"https://{host}")
