"""What we have to say: rendered for its channel, and stored with the work that produced it."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import egress
from adapters.errors import RemoteError
from adapters.im.base import Button, Card, Channel, Chat, ReplyRoute
from bot.jobs.queue import Queue
from bot.store.database import Store, Transaction, digest
from bot.store.files import read_file, write_file
from bot.store.tables import CARD, CARD_UPDATE, FILE, PENDING, TEXT, OutboxMessage, chat_columns, outbox, outbox_files
from egress.compose import escape
from egress.files import File

SEND = "send"

LARGEST_FILE_MB = 10  # every platform takes that much of any type
POLL_PATIENCE_S = 15  # a stream that has not been polled for so long is taken for dead


@dataclass(frozen=True)
class Outgoing:
    """One platform message."""

    chat: Chat
    kind: str
    content: dict[str, Any]
    route: ReplyRoute = field(default_factory=dict)
    card_id: str | None = None
    data: bytes | None = field(default=None, repr=False)  # a file's

    def or_else(self, chat: Chat, markdown: str, route: ReplyRoute) -> "Outgoing":
        """The same, with what to say in `chat` if it cannot be delivered."""
        return replace(self, route=self.route | {"else": {"chat": asdict(chat), "markdown": markdown, "route": route}})


def lane_of(chat: Chat) -> str:
    """The lane of the jobs that send to this chat."""
    return digest(SEND, chat.channel, chat.id.casefold())


class Outbox:
    def __init__(self, store: Store, queue: Queue, channels: Mapping[str, Channel], policy: egress.Policy) -> None:
        self._store = store
        self._queue = queue
        self._channels = channels
        self._policy = policy

    def text(self, chat: Chat, markdown: str, route: ReplyRoute) -> list[Outgoing]:
        """What would take many messages becomes a summary and a file, where files can be sent."""
        channel = self._channels.get(chat.channel)
        carriers = [channel, self._sibling(channel)] if channel else []
        return self._text(chat, markdown, route, any(carrier and carrier.sends_files for carrier in carriers))

    def files(self, chat: Chat, files: Sequence[File], route: ReplyRoute) -> list[Outgoing]:
        """Where the channel sends no files, they go by another to the person's DM, or the chat is told."""
        if not files:
            return []
        channel = self._channels.get(chat.channel)
        target = chat if channel and channel.sends_files else self.detour(chat, route)
        messages: list[Outgoing] = []
        notes = []
        for file in files:
            name = f"《{escape(file.name)}》"
            if target is None or not self._channels[target.channel].sends_files:
                notes.append(f"这里不能发文件，{name}没有发出。")
            elif len(file.content) > LARGEST_FILE_MB * 2**20:
                notes.append(f"{name}超过 {LARGEST_FILE_MB} MB，没有发出。请缩小范围再试。")
            else:
                content = {"name": file.name, "media_type": file.media_type, "size": len(file.content)}
                message = Outgoing(target, FILE, content, route if target == chat else {}, data=file.content)
                messages.append(message.or_else(chat, f"{name}没能发出，请联系管理员。", route))
                if target != chat:
                    notes.append(f"这里不能发文件，{name}我通过应用消息私聊发给你。")
        return self._text(chat, "\n".join(notes), route) + messages

    def unprompted(self, chat: Chat, markdown: str, files: Sequence[File] = ()) -> list[Outgoing]:
        return self.text(chat, markdown, {}) + self.files(chat, files, {})

    def card(self, chat: Chat, card: Card, route: ReplyRoute, links: str = "") -> list[Outgoing]:
        """The card, after what it cannot show: `links`, which are Markdown, and its details if they do not fit."""
        shown = self.as_shown(chat, card)
        details = self._text(chat, (links if shown is card else f"{_details(card)}\n{links}").strip(), route)
        return [replace(message, card_id=card.id) for message in [*details, Outgoing(chat, CARD, asdict(shown), route)]]

    def card_update(self, chat: Chat, card: Card, route: ReplyRoute) -> list[Outgoing]:
        return [Outgoing(chat, CARD_UPDATE, asdict(self.as_shown(chat, card)), route, card.id)]

    def post(self, tx: Transaction, messages: Iterable[Outgoing], turn_id: int | None) -> None:
        for message in messages:
            chat, now = message.chat, time.time()
            content = {"kind": message.kind, "content": message.content, "card_id": message.card_id}
            address = {"route": message.route, "lane": lane_of(chat), **chat_columns(chat)}
            row_id = tx.insert(outbox, turn_id=turn_id, state=PENDING, created_at=now, **content, **address)
            if message.data is not None:
                write_file(tx, outbox_files, message.data, outbox_id=row_id)
            # The job of a row that a poll should collect is its fallback.
            polled = message.kind in (TEXT, CARD) and now < message.route.get("polled_until", 0)
            self._enqueue(tx, row_id, chat, POLL_PATIENCE_S if polled else 0)

    def send_again(self, tx: Transaction, row: OutboxMessage) -> None:
        """As an unprompted message, since the way to reply has long expired."""
        tx.update(outbox, row.id, state=PENDING, error=None, failures=0, route={}, created_at=time.time())
        self._enqueue(tx, row.id, row.chat)

    def has_answered(self, turn_id: int) -> bool:
        return self._store.find(OutboxMessage, outbox.c.turn_id == turn_id) is not None

    def file(self, row: OutboxMessage) -> File:
        """The file of a row of that kind. It is kept until sent, and for good where the reader looks at the outbox."""
        content = read_file(self._store, outbox_files.c.outbox_id, row.id)
        if content is None:
            raise ValueError(f"the file of outbox row {row.id} is no longer kept")
        return File(row.content["name"], content, row.content["media_type"])

    def detour(self, chat: Chat, route: ReplyRoute) -> Chat | None:
        """The person's DM on another channel of the same platform that reaches anyone."""
        channel, user_id = self._channels.get(chat.channel), route.get("user") if chat.is_group else chat.id
        sibling = channel and self._sibling(channel)
        try:
            return Chat(sibling.name, channel.plain_user_id(user_id)) if channel and sibling and user_id else None
        except RemoteError:
            return None

    def as_shown(self, chat: Chat, card: Card) -> Card:
        channel = self._channels.get(chat.channel)
        return card if channel is None or channel.fits(card) else replace(card, fields=[("内容", "见上一条消息")])

    def _enqueue(self, tx: Transaction, row_id: int, chat: Chat, delay: float = 0) -> None:
        self._queue.add(tx, SEND, row_id, (chat.channel, chat.id.casefold()), delay)

    def _sibling(self, channel: Channel) -> Channel | None:
        others = (other for other in self._channels.values() if other is not channel and not other.reads_outbox)
        return next(
            (other for other in others if other.platform == channel.platform and other.reaches == "anyone"), None
        )

    def _text(self, chat: Chat, markdown: str, route: ReplyRoute, files_allowed: bool = False) -> list[Outgoing]:
        if not markdown:
            return []
        channel = self._channels.get(chat.channel)
        parts, files = egress.deliverable(markdown, channel.markup if channel else None, self._policy, files_allowed)
        return [Outgoing(chat, TEXT, {"text": part}, route) for part in parts if part] + self.files(chat, files, route)


def card_from(content: dict[str, Any]) -> Card:
    fields = [(label, value) for label, value in content["fields"]]
    return replace(Card(**content), fields=fields, buttons=[Button(**button) for button in content["buttons"]])


def _details(card: Card) -> str:
    rows = (f"{escape(label)}：" + "\n".join(map(escape, value.splitlines())) for label, value in card.fields)
    return "\n".join([f"**{escape(card.title)}**", *rows])
