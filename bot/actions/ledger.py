"""The action row and its states. Every change of state is conditional on the one before, so it happens once."""

import secrets
import time
from enum import StrEnum
from typing import Any

from adapters.im.base import Chat, Route
from bot import audit, cards, logs
from bot.inbox import chat_columns, chat_of
from bot.jobs import Job, Queue
from bot.outbox import Outbox
from bot.sdk import Person, Preview
from bot.skills.gate import Proposal
from bot.store.database import Row, Store, Transaction, digest
from bot.store.tables import actions

EXPIRE = "expire"


class State(StrEnum):
    PROPOSED = "proposed"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    UNKNOWN = "unknown"


ENDINGS = {
    State.DONE: "已完成",
    State.FAILED: "未执行",
    State.CANCELLED: "已取消",
    State.EXPIRED: "已过期",
    State.UNKNOWN: "结果待核实",
}
_MAY_HAVE_WRITTEN = (State.DONE, State.UNKNOWN)


def proposal_of(action: Row) -> Proposal:
    return Proposal(action.skill, Preview(action.title, action.fields, action.args, action.precondition))


class Ledger:
    def __init__(self, store: Store, queue: Queue, outbox: Outbox, confirm_seconds: float) -> None:
        self._store = store
        self._queue = queue
        self._outbox = outbox
        self._confirm_seconds = confirm_seconds
        queue.handlers[EXPIRE] = self._expire

    def propose(
        self, tx: Transaction, proposal: Proposal, by: Person, user_key: str, chat: Chat, route: Route, turn_id: int
    ) -> None:
        """Freezes the write in a row, and sends its card to `chat`."""
        preview, now = proposal.preview, time.time()
        action_id = tx.insert(
            actions,
            card_id=f"xb_{secrets.token_hex(12)}",
            code=self._unused_code(tx, user_key),
            state=State.PROPOSED,
            skill=proposal.skill,
            args=preview.args,
            title=preview.title,
            fields=preview.fields,
            precondition=preview.precondition,
            business_key=preview.key and digest(preview.key),
            requester=by.login,
            user_key=user_key,
            route={},
            turn_id=turn_id,
            created_at=now,
            expires_at=now + self._confirm_seconds,
            **chat_columns(chat),
        )
        action = tx.execute(actions.select().where(actions.c.id == action_id)).one()
        self._outbox.post(tx, self._outbox.card(chat, cards.open_card(action), route), turn_id)
        self._queue.add(tx, EXPIRE, action_id, delay=self._confirm_seconds)

    def move(self, tx: Transaction, action: Row, old: State, new: State, **values: Any) -> bool:
        """Whether the action was still in the state `old`."""
        if not tx.update(actions, action.id, actions.c.state == old, state=new, **values):
            return False
        turn_id = values.get("turn_id", action.turn_id)
        audit.record(
            tx, action.requester, "action", action.skill, action.args, new, turn_id=turn_id, action_id=action.id
        )
        return True

    def settle(self, tx: Transaction, action: Row, old: State, ending: State, message: str, **values: Any) -> bool:
        """Ends the action. Its card then shows how, and `message`, if any, says more."""
        route = values.pop("route", action.route)
        if ending not in _MAY_HAVE_WRITTEN:
            values["claimed_key"] = None
        if not self.move(tx, action, old, ending, outcome=message, route={}, **values):
            return False
        chat = chat_of(action)
        update = self._outbox.card_update(chat, cards.settled_card(action, ENDINGS[ending]), route)
        self._outbox.post(tx, update + self._outbox.text(chat, message, route), values.get("turn_id", action.turn_id))
        return True

    def waiting_code(self, user_key: str, chat: Chat) -> str | None:
        """The code of the newest card in `chat` that this person has yet to answer."""
        theirs = actions.select().where(actions.c.user_key == user_key, actions.c.state == State.PROPOSED)
        rows = self._store.rows(theirs.where(actions.c.expires_at > time.time()).order_by(actions.c.id.desc()))
        return next((row.code for row in rows if chat_of(row) == chat), None)

    def _unused_code(self, tx: Transaction, user_key: str) -> str:
        # An old card's button may type its code again, and must not confirm a newer card.
        recent = actions.select().with_only_columns(actions.c.code).where(actions.c.user_key == user_key)
        used = set(tx.execute(recent.order_by(actions.c.id.desc()).limit(2000)).scalars())
        return next(code for code in iter(cards.new_code, None) if code not in used)

    def _expire(self, job: Job) -> None:
        action = self._store.get(actions, job.ref)
        logs.of_turn(action.turn_id)
        with job.finish() as tx:
            self.settle(tx, action, State.PROPOSED, State.EXPIRED, "")
