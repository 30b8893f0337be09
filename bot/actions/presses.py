"""The one confirm path: a button, or its code typed back."""

import time

import sqlalchemy as sa

from adapters.im.base import Card, Chat, Event
from bot import audit, cards, logs
from bot.actions.ledger import ENDINGS, Ledger, State
from bot.actions.writes import WRITE
from bot.identity import Identity
from bot.inbox import PRESS, Inbox, chat_of
from bot.jobs import Job, Queue
from bot.outbox import Outbox
from bot.store.database import Row, Store, Transaction
from bot.store.tables import actions

_NO_SUCH_CARD = "没有找到等你确认的这张卡片，请重新发起。"
_NOT_YOURS = "这张卡片只有发起人本人能确认或取消。"
_TOO_LATE = "卡片已过期，没有执行。需要的话请重新发起。"
_DUPLICATE = "同一件事已经确认过了，这张卡片不再执行。"


class Presses:
    def __init__(
        self,
        store: Store,
        queue: Queue,
        inbox: Inbox,
        outbox: Outbox,
        ledger: Ledger,
        identity: Identity,
        execute_seconds: float,
    ) -> None:
        self._store = store
        self._queue = queue
        self._inbox = inbox
        self._outbox = outbox
        self._ledger = ledger
        self._identity = identity
        self._execute_seconds = execute_seconds
        queue.handlers[PRESS] = self._handle

    def _handle(self, job: Job) -> None:
        logs.of_turn(job.ref)
        press = self._inbox.event(job.ref)
        with job.finish() as tx:
            reply = "抱歉，这次操作没能处理，请重新发起。" if job.keeps_crashing else self._apply(tx, press, job.ref)
            self._outbox.post(tx, self._outbox.text(press.chat, reply, press.route), job.ref)
            self._inbox.close(tx, job.ref)

    def _apply(self, tx: Transaction, press: Event, turn_id: int) -> str:
        """Carries the press out, and returns what to tell the presser beyond what the card's chat hears."""
        presser = self._identity.user_key(press.chat.channel, press.user_id)
        key, action = _pressed(tx, press, presser)
        if action is None or key not in (cards.CONFIRM.key, cards.CANCEL.key):
            return _NO_SUCH_CARD
        if action.user_key != presser:
            audit.record(
                tx, presser, "press", action.skill, action.args, "refused", turn_id=turn_id, action_id=action.id
            )
            return _NOT_YOURS
        if action.state in ENDINGS:
            return f"这张卡片已经处理过了：{ENDINGS[action.state]}。"
        if action.state != State.PROPOSED:  # a double press needs no answer: the outcome is on its way
            return "" if key == cards.CONFIRM.key else "已经在执行了，来不及取消。"

        same_chat = _same(press.chat, chat_of(action))
        origin = {"turn_id": turn_id, "route": press.route if same_chat else {}}
        if time.time() > action.expires_at:
            self._ledger.settle(tx, action, State.PROPOSED, State.EXPIRED, _TOO_LATE, **origin)
        elif key == cards.CANCEL.key:
            self._ledger.settle(tx, action, State.PROPOSED, State.CANCELLED, "已取消，没有执行。", **origin)
        elif action.business_key and tx.execute(_claimed(action.business_key)).first():
            self._ledger.settle(tx, action, State.PROPOSED, State.FAILED, _DUPLICATE, **origin)
        else:
            claim = {"claimed_key": action.business_key, "execute_by": time.time() + self._execute_seconds}
            if self._ledger.move(tx, action, State.PROPOSED, State.QUEUED, **claim, **origin):
                self._queue.add(tx, WRITE, action.id)
        return "收到，结果会发在卡片所在的会话里。" if press.chat.is_group and not same_chat else ""


def card_once_pressed(store: Store, press: Event, presser: str) -> Card | None:
    """For a platform that lets a card change only while the press is acknowledged, before its job has run.

    None if the press does not count, so that a bystander cannot take the buttons away.
    """
    action = store.first(actions.select().where(actions.c.card_id == press.card_id))
    button = next((button for button in (cards.CONFIRM, cards.CANCEL) if button.key == press.text), None)
    if action is None or button is None or action.user_key != presser:
        return None
    if action.state != State.PROPOSED:
        return cards.settled_card(action, ENDINGS.get(action.state, f"已收到{cards.CONFIRM.label}"))
    late = time.time() > action.expires_at
    return cards.settled_card(action, ENDINGS[State.EXPIRED] if late else f"已收到{button.label}")


def _pressed(tx: Transaction, press: Event, presser: str) -> tuple[str, Row | None]:
    """The button's key and its action, locked until the transaction ends."""
    if typed := None if press.card_id else cards.typed_press(press.text):
        key, which = typed[0], sa.and_(actions.c.user_key == presser, actions.c.code == typed[1])
    else:
        key, which = press.text, actions.c.card_id == press.card_id
    return key, tx.execute(actions.select().where(which).order_by(actions.c.id.desc()).with_for_update()).first()


def _claimed(business_key: str) -> sa.Executable:
    return sa.select(actions.c.id).where(actions.c.claimed_key == business_key)


def _same(one: Chat, other: Chat) -> bool:
    """Two DMs with the presser are one chat, however the platform spelt the id."""
    return one == other or (one.channel == other.channel and not one.is_group and not other.is_group)
