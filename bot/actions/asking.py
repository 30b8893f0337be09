"""Every card: a question with buttons, put to one person, who may answer it once before it expires."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Protocol

import sqlalchemy as sa

from adapters.im.base import Button, Card, Chat, Route
from bot import cards as buttons
from bot.config.approvals import ApprovalsConfig
from bot.inbox import chat_columns, chat_of
from bot.jobs import Job, Queue
from bot.messenger import Address
from bot.outbox import Outbox
from bot.store.database import Row, Store, Transaction
from bot.store.tables import cards
from egress.compose import escape

WATCH_CARD = "card"

Fields = list[tuple[str, str]]

IS_OPEN = sa.and_(cards.c.answer.is_(None), cards.c.status.is_(None))


@dataclass(frozen=True)
class Ask:
    topic: str
    ref: int  # the row of that topic which the card is about
    title: str
    fields: Fields
    buttons: Sequence[Button]
    seconds: float
    note: str = ""
    reminds: bool = False


@dataclass(frozen=True)
class Origin:
    """The event that is being answered, and the way to answer it."""

    turn_id: int | None = None
    route: Route = field(default_factory=dict)


class Topic(Protocol):
    """What one kind of card is about. Each method runs in the transaction that takes the answer or the expiry."""

    def pressed(self, tx: Transaction, card: Row, key: str, origin: Origin) -> None: ...

    def expired(self, tx: Transaction, card: Row, origin: Origin) -> None: ...


def settled(card: Row, status: str) -> Card:
    return Card(card.card_id, card.title, card.fields, status=status)


def about(topic: str, ref: int) -> sa.ColumnElement[bool]:
    return sa.and_(cards.c.topic == topic, cards.c.ref == ref)


class Asking:
    def __init__(self, store: Store, queue: Queue, outbox: Outbox, config: ApprovalsConfig, timezone: tzinfo) -> None:
        self.topics: dict[str, Topic] = {}
        self.patience = config.expire_hours * 3600  # for a card that comes unprompted
        self._store = store
        self._queue = queue
        self._outbox = outbox
        self._config = config
        self._timezone = timezone
        queue.handlers[WATCH_CARD] = self._watch

    def put(self, tx: Transaction, ask: Ask, to: Address, origin: Origin, card_id: str = "") -> None:
        card_id, code, now = card_id or buttons.new_id(), self._unused_code(tx, to.user_key), time.time()
        row_id = tx.insert(
            cards,
            card_id=card_id,
            code=code,
            topic=ask.topic,
            ref=ask.ref,
            title=ask.title,
            fields=ask.fields,
            buttons=[button.key for button in ask.buttons],
            holder=to.login,
            user_key=to.user_key,
            expires_at=now + ask.seconds,
            **chat_columns(to.chat),
        )
        card = Card(card_id, ask.title, ask.fields, f"{ask.note}{_span(ask.seconds)}内有效", code, list(ask.buttons))
        self._outbox.post(tx, self._outbox.card(to.chat, card, origin.route), origin.turn_id)
        remind_in = self._config.remind_hours * 3600 if ask.reminds else math.inf
        self._queue.add(tx, WATCH_CARD, row_id, delay=min(ask.seconds, remind_in))

    def close(self, tx: Transaction, which: sa.ColumnElement[bool], status: str, origin: Origin) -> None:
        """The cards lose their buttons, and show `status`."""
        for card in tx.execute(cards.select().where(which)).all():
            tx.update(cards, card.id, status=status)
            update = self._outbox.card_update(chat_of(card), settled(card, status), origin.route)
            self._outbox.post(tx, update, origin.turn_id)

    def withdraw(self, tx: Transaction, topic: str, ref: int, status: str) -> None:
        """Closes the cards that nobody has answered."""
        self.close(tx, about(topic, ref) & IS_OPEN, status, Origin())

    def decide(self, tx: Transaction, card: Row, key: str, origin: Origin) -> None:
        """For a question put to several people: the first answer stands."""
        self.close(tx, cards.c.id == card.id, f"已{buttons.BUTTONS[key].label}", origin)
        self.withdraw(tx, card.topic, card.ref, "已由他人处理")

    def open_cards(self, user_key: str) -> Sequence[Row]:
        """Those that this person has yet to answer, the newest first."""
        theirs = cards.select().where(cards.c.user_key == user_key, IS_OPEN, cards.c.expires_at > time.time())
        return self._store.rows(theirs.order_by(cards.c.id.desc()))

    def ways_to_answer(self, user_key: str, chat: Chat) -> str | None:
        """What to type in order to answer the newest open card in `chat`."""
        here = (card for card in self.open_cards(user_key) if chat_of(card) == chat)
        return next((buttons.typed_forms(card.buttons, card.code) for card in here), None)

    def locked(self, tx: Transaction, card: Row) -> Row:
        """The card as it is now. Its fellows are locked with it, in one order, so that two answers cannot cross."""
        fellows = cards.select().where(about(card.topic, card.ref)).order_by(cards.c.id).with_for_update()
        return next(fellow for fellow in tx.execute(fellows).all() if fellow.id == card.id)

    def _unused_code(self, tx: Transaction, user_key: str) -> str:
        # An old card's button may type its code again, and must not answer a newer card.
        recent = sa.select(cards.c.code).where(cards.c.user_key == user_key).order_by(cards.c.id.desc()).limit(2000)
        used = set(tx.execute(recent).scalars())
        return next(code for code in iter(buttons.new_code, None) if code not in used)

    def _watch(self, job: Job) -> None:
        """Reminds the holder until the card is answered or expires."""
        card = self._store.first(cards.select().where(cards.c.id == job.ref, IS_OPEN))
        left = card.expires_at - time.time() if card else 0
        if card is None or left < 1:
            with job.finish() as tx:
                if card and (card := self.locked(tx, card)).answer is None and card.status is None:
                    self.topics[card.topic].expired(tx, card, Origin())
            return
        quiet = self._config.quiet_hours.seconds_left(datetime.now(self._timezone))
        with job.retry(min(left, quiet or self._config.remind_hours * 3600)) as tx:
            if not quiet:
                ways = buttons.typed_forms(card.buttons, card.code)
                text = (
                    f"提醒：“{escape(card.title)}”还在等你处理，{_span(left)}后过期。请点卡片上的按钮，或者回复{ways}。"
                )
                self._outbox.post(tx, self._outbox.text(chat_of(card), text, {}), None)


def _span(seconds: float) -> str:
    minutes = math.ceil(round(seconds) / 60)
    return f"{minutes} 分钟" if minutes < 120 else f"{round(minutes / 60)} 小时"
