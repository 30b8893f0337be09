"""Every card: a question with buttons, put to one person, who may answer it once before it expires."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import sqlalchemy as sa

from adapters.im.base import Button, Card, Chat, ReplyRoute
from bot.chat import buttons
from bot.chat.messenger import Address
from bot.chat.outbox import Outbox
from bot.config.approvals import ApprovalsConfig
from bot.jobs.queue import Queue
from bot.store.database import Store, Transaction
from bot.store.prepared import Prepared
from bot.store.tables import Action, ActionState, CardRow, actions, cards, chat_columns

WATCH_CARD = "card"

Fields = list[tuple[str, str]]

IS_OPEN = sa.and_(cards.c.answer.is_(None), cards.c.status.is_(None))
_OPEN_ABOUT = Prepared(
    cards.select().filter_by(topic=sa.bindparam("topic"), ref=sa.bindparam("ref")).where(IS_OPEN).order_by(cards.c.id)
)


@dataclass(frozen=True)
class CardDraft:
    topic: str
    ref: int  # the row of that topic which the card is about
    title: str
    fields: Fields
    buttons: Sequence[Button]
    seconds: float
    note: str = ""
    reminds: bool = False
    id: str = field(default="", kw_only=True)  # where rows must name it before it is sent
    links: str = field(default="", kw_only=True)  # Markdown, sent ahead of it


@dataclass(frozen=True)
class Origin:
    """The event that is being answered, and the way to answer it."""

    turn_id: int | None = None
    route: ReplyRoute = field(default_factory=dict)


class Topic(Protocol):
    """What one kind of card is about. Each method runs in the transaction that takes the answer or the expiry."""

    def pressed(self, tx: Transaction, card: CardRow, key: str, origin: Origin) -> None: ...

    def expired(self, tx: Transaction, card: CardRow, origin: Origin) -> None: ...


def settled(card: CardRow, status: str) -> Card:
    return Card(card.card_id, card.title, card.fields, status=status)


def about(topic: str, ref: int) -> sa.ColumnElement[bool]:
    return sa.and_(cards.c.topic == topic, cards.c.ref == ref)


class CardSender:
    """Sends cards and closes them."""

    def __init__(self, store: Store, queue: Queue, outbox: Outbox, config: ApprovalsConfig) -> None:
        self.patience = config.expire_hours * 3600  # for a card that comes unprompted
        self._store = store
        self._queue = queue
        self._outbox = outbox
        self._config = config

    def put(self, tx: Transaction, draft: CardDraft, to: Address, origin: Origin) -> None:
        card_id, code, now = draft.id or buttons.new_id(), self._unused_code(tx, to.user_key), time.time()
        row_id = tx.insert(
            cards,
            card_id=card_id,
            code=code,
            topic=draft.topic,
            ref=draft.ref,
            title=draft.title,
            fields=draft.fields,
            buttons=[button.key for button in draft.buttons],
            holder=to.login,
            user_key=to.user_key,
            expires_at=now + draft.seconds,
            **chat_columns(to.chat),
        )
        reason = f"附理由请回复{buttons.with_a_reason(code)}，" if buttons.REFUSE in draft.buttons else ""
        note = f"{draft.note}{reason}{span_of(draft.seconds)}内有效"
        card = Card(card_id, draft.title, draft.fields, note, code, list(draft.buttons))
        self._outbox.post(tx, self._outbox.card(to.chat, card, origin.route, draft.links), origin.turn_id)
        remind_in = self._config.remind_hours * 3600 if draft.reminds else math.inf
        self._queue.add(tx, WATCH_CARD, row_id, delay=min(draft.seconds, remind_in))

    def close(self, tx: Transaction, which: sa.ColumnElement[bool], status: str, origin: Origin) -> None:
        """The cards lose their buttons, and show `status`."""
        for card in tx.where(CardRow, which):
            self._close(tx, card, status, origin)

    def withdraw(self, tx: Transaction, topic: str, ref: int, status: str) -> None:
        """Closes the cards that nobody has answered."""
        for card in tx.all(CardRow, _OPEN_ABOUT, topic=topic, ref=ref):
            self._close(tx, card, status, Origin())

    def decide(self, tx: Transaction, card: CardRow, key: str, origin: Origin) -> None:
        """For a question put to several people: the first answer stands."""
        self.close(tx, cards.c.id == card.id, f"已{buttons.BUTTONS[key].label}", origin)
        self.withdraw(tx, card.topic, card.ref, "已由他人处理")

    def open_cards(self, user_key: str) -> Sequence[CardRow]:
        """Those that this person has yet to answer, the newest first."""
        theirs = cards.select().where(cards.c.user_key == user_key, IS_OPEN, cards.c.expires_at > time.time())
        return self._store.all(CardRow, theirs.order_by(cards.c.id.desc()))

    def open_since(self, turn_id: int, user_key: str) -> CardRow | None:
        """The card with which that turn proposed a write, while it is unanswered."""
        its_action = sa.exists().where(
            actions.c.id == cards.c.ref, actions.c.card_id == cards.c.card_id, actions.c.turn_id == turn_id
        )
        return self._store.find(CardRow, cards.c.user_key == user_key, IS_OPEN, its_action)

    def written_since(self, turn_id: int, user_key: str, chat: Chat) -> dict[str, str] | None:
        """The subject of the write that the person has finished in `chat` since that turn, if there is just one."""
        newest = sa.select(cards.c.card_id).where(cards.c.user_key == user_key).order_by(cards.c.id.desc()).limit(20)
        theirs = actions.c.card_id.in_([row.card_id for row in self._store.rows(newest)])
        since = self._store.where(Action, theirs, actions.c.turn_id > turn_id)
        done = [action for action in since if action.state == ActionState.DONE]
        return done[0].result.get("subject") if len(done) == 1 and done[0].chat == chat else None

    def ways_to_answer(self, user_key: str, chat: Chat) -> str | None:
        """What to type in order to answer the newest open card in `chat`."""
        here = (card for card in self.open_cards(user_key) if card.chat == chat)
        return next((buttons.typed_forms(card.buttons, card.code) for card in here), None)

    def locked(self, tx: Transaction, card: CardRow) -> CardRow:
        """The card as it is now. Its fellows are locked with it, in one order, so that two answers cannot cross."""
        fellows = tx.where(CardRow, topic=card.topic, ref=card.ref, lock=True)
        return next(fellow for fellow in fellows if fellow.id == card.id)

    def _close(self, tx: Transaction, card: CardRow, status: str, origin: Origin) -> None:
        tx.update(cards, card.id, status=status)
        self._outbox.post(tx, self._outbox.card_update(card.chat, settled(card, status), origin.route), origin.turn_id)

    def _unused_code(self, tx: Transaction, user_key: str) -> str:
        # An old card's button may type its code again, and must not answer a newer card.
        recent = sa.select(cards.c.code).where(cards.c.user_key == user_key).order_by(cards.c.id.desc()).limit(2000)
        used = set(tx.execute(recent).scalars())
        return next(code for code in iter(buttons.new_code, None) if code not in used)


def span_of(seconds: float) -> str:
    minutes = math.ceil(round(seconds) / 60)
    return f"{minutes} 分钟" if minutes < 120 else f"{round(minutes / 60)} 小时"
