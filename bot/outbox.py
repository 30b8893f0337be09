"""What we have to say: stored with the work that produced it, and sent in order for each chat."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import structlog

import egress
from adapters.errors import RefusedError, RemoteError, UnavailableError
from adapters.im.base import Button, Card, Channel, Chat, Route
from bot import logs
from bot.inbox import chat_columns, chat_of
from bot.jobs import Job, Queue
from bot.store.database import Row, Store, Transaction
from bot.store.tables import outbox
from egress.compose import escape

log = structlog.get_logger()

SEND = "send"
PENDING, SENT, UNDELIVERED = "pending", "sent", "undelivered"
TEXT, CARD, CARD_UPDATE = "text", "card", "card_update"

_RETRY_DELAYS_S = (1, 2, 5, 15, 30, 60, 120, 300, 600, 1200, 1800)


@dataclass(frozen=True)
class Outgoing:
    """One platform message."""

    chat: Chat
    kind: str
    content: dict[str, Any]
    route: Route = field(default_factory=dict)
    card_id: str | None = None


class Outbox:
    def __init__(self, store: Store, queue: Queue, channels: Mapping[str, Channel]) -> None:
        self._store = store
        self._queue = queue
        self._channels = channels
        queue.handlers[SEND] = self._send

    def text(self, chat: Chat, markdown: str, route: Route) -> list[Outgoing]:
        markup = self._markup(chat)
        parts = egress.render(markdown, markup) if markup else [markdown]
        return [Outgoing(chat, TEXT, {"text": part}, route) for part in parts if part]

    def card(self, chat: Chat, card: Card, route: Route) -> list[Outgoing]:
        """The card, after its details in full if it cannot show them."""
        shown = self._as_shown(chat, card)
        details = [] if shown is card else self.text(chat, _details(card), route)
        return [replace(message, card_id=card.id) for message in [*details, Outgoing(chat, CARD, asdict(shown), route)]]

    def card_update(self, chat: Chat, card: Card, route: Route) -> list[Outgoing]:
        return [Outgoing(chat, CARD_UPDATE, asdict(self._as_shown(chat, card)), route, card.id)]

    def post(self, tx: Transaction, messages: Iterable[Outgoing], turn_id: int | None) -> None:
        for message in messages:
            content = {"kind": message.kind, "content": message.content, "card_id": message.card_id}
            address = {"route": message.route, **chat_columns(message.chat)}
            row_id = tx.insert(outbox, turn_id=turn_id, state=PENDING, created_at=time.time(), **content, **address)
            self._queue.add(tx, SEND, row_id, lane=(message.chat.channel, message.chat.id.casefold()))

    def _markup(self, chat: Chat) -> str | None:
        channel = self._channels.get(chat.channel)
        return channel.markup if channel else None

    def _as_shown(self, chat: Chat, card: Card) -> Card:
        channel = self._channels.get(chat.channel)
        return card if channel is None or channel.fits(card) else replace(card, fields=[("内容", "见上一条消息")])

    def _send(self, job: Job) -> None:
        row = self._store.get(outbox, job.ref)
        try:
            if job.keeps_crashing:
                raise RefusedError("sending it crashed the process again and again")
            handle = self._deliver(row)
        except RemoteError as error:
            self._failed(job, row, error)
        else:
            with job.finish() as tx:
                tx.update(outbox, row.id, state=SENT, sent_at=time.time(), route=handle, error=None)

    def _failed(self, job: Job, row: Row, error: RemoteError) -> None:
        reason = logs.masked(str(error))
        if isinstance(error, RefusedError) or job.retries >= len(_RETRY_DELAYS_S):
            log.error("message undelivered", channel=row.channel, outbox_id=row.id, error=reason)
            with job.finish() as tx:
                tx.update(outbox, row.id, state=UNDELIVERED, error=reason, route={})
            return
        log.warning("send will be retried", channel=row.channel, outbox_id=row.id, error=reason)
        asked = error.retry_after if isinstance(error, UnavailableError) else 0
        with job.retry(max(asked, _RETRY_DELAYS_S[job.retries])) as tx:
            tx.update(outbox, row.id, error=reason)

    def _deliver(self, row: Row) -> Route:
        """Sends the row, and returns what a later update of it will need."""
        chat, channel = chat_of(row), self._channels.get(row.channel)
        if channel is None:
            raise RefusedError(f"the channel {row.channel} is not configured")
        if row.kind == TEXT:
            channel.send_text(chat, row.content["text"], row.route)
            return {}
        card = card_from(row.content)
        earlier = self._store.rows(outbox.select().where(outbox.c.card_id == card.id, outbox.c.id < row.id))
        if row.kind == CARD:
            if any(details.state != SENT for details in earlier):
                raise RefusedError("the card's details did not arrive, so the card was held back")
            return channel.send_card(chat, card, row.route)
        for original in earlier:
            if original.kind == CARD and original.state == SENT and chat_of(original) == chat:
                channel.update_card(chat, card, original.route | row.route)
        return {}


def card_from(content: dict[str, Any]) -> Card:
    fields = [(label, value) for label, value in content["fields"]]
    return replace(Card(**content), fields=fields, buttons=[Button(**button) for button in content["buttons"]])


def _details(card: Card) -> str:
    rows = (f"{escape(label)}：" + "\n".join(map(escape, value.splitlines())) for label, value in card.fields)
    return "\n".join([f"**{escape(card.title)}**", *rows])
