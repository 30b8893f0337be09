"""The action row and its states. Every change of state is conditional on the one before, so it happens once."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from adapters.im.base import Button
from bot import audit
from bot.actions.asking import Ask, Asking, Fields, Origin
from bot.actions.rules import Rules
from bot.cards import CANCEL, CONFIRM, new_id
from bot.inbox import chat_columns, chat_of
from bot.jobs import Queue
from bot.messenger import Address
from bot.outbox import Outbox
from bot.sdk import Preview, Result
from bot.skills.gate import Proposal
from bot.store.database import Row, Transaction, digest
from bot.store.tables import actions, cards

WRITE, APPROVAL = "write", "approval"  # kinds of job
CONFIRMING, APPROVING = "confirming", "approving"  # topics of cards, whose `ref` is the first action on the card


class State(StrEnum):
    PROPOSED = "proposed"
    AWAITING = "awaiting_approval"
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
_DUPLICATE = "同一件事已经确认过了，这张卡片不再执行。"


def proposal_of(action: Row) -> Proposal:
    return Proposal(action.skill, Preview(action.title, action.fields, action.args, action.precondition), action.key)


def in_full(previews: Sequence[Preview]) -> tuple[str, Fields]:
    """The title and the fields of a card that covers all of these writes."""
    if len(previews) == 1:
        return previews[0].title, previews[0].fields
    lines = ("，".join(f"{label} {value}" for label, value in preview.fields) for preview in previews)
    fields = [(f"第{number}项", line) for number, line in enumerate(lines, start=1)]
    return f"{previews[0].title.rstrip('？')}，共 {len(previews)} 项", fields


class Ledger:
    """Several actions may share a card. They are confirmed and approved together, and reported when the last ends."""

    def __init__(
        self, queue: Queue, outbox: Outbox, asking: Asking, rules: Rules, confirm_seconds: float, execute_seconds: float
    ) -> None:
        self.asking = asking
        self.rules = rules
        self.wake_step: Callable[[Transaction, int], None] = lambda tx, step_id: None
        self._queue = queue
        self._outbox = outbox
        self._confirm_seconds = confirm_seconds
        self._execute_seconds = execute_seconds
        asking.topics[CONFIRMING] = self

    def propose(self, tx: Transaction, proposal: Proposal, to: Address, origin: Origin) -> None:
        """Freezes the write in a row, and sends its card."""
        self._put(tx, [(proposal, {})], to, origin, seconds=self._confirm_seconds)

    def propose_for_step(
        self, tx: Transaction, step_id: int, proposals: Mapping[int, Proposal], to: Address, origin: Origin, task: str
    ) -> None:
        """One card for a step's writes, which are given by their places in its list."""
        entries = [(proposal, {"step_id": step_id, "place": place}) for place, proposal in proposals.items()]
        title, fields = in_full([proposal.preview for proposal in proposals.values()])
        self._put(tx, entries, to, origin, title=title, fields=[("任务", task), *fields])

    def offer(
        self, tx: Transaction, choices: Mapping[Button, Proposal], to: Address, title: str, fields: Fields
    ) -> None:
        """A card on which each button confirms another write."""
        entries = [(proposal, {"choice": button.key}) for button, proposal in choices.items()]
        self._put(tx, entries, to, Origin(), title=title, fields=fields, buttons=list(choices))

    def on_card(self, tx: Transaction, card_id: str, *states: State) -> Sequence[Row]:
        sharing = actions.select().where(actions.c.card_id == card_id, actions.c.state.in_(states or list(State)))
        return tx.execute(sharing.order_by(actions.c.id)).all()

    def pressed(self, tx: Transaction, card: Row, key: str, origin: Origin) -> None:
        proposed = self.on_card(tx, card.card_id, State.PROPOSED)
        chosen = [action for action in proposed if action.choice == key]
        keys = [action.business_key for action in chosen if action.business_key]
        if not chosen:
            self.settle_all(tx, proposed, State.CANCELLED, "已取消，没有执行。", origin)
            return
        for other in (action for action in proposed if action.choice != key):
            self.move(tx, other, State.PROPOSED, State.CANCELLED)
        if (
            len(set(keys)) < len(keys)
            or tx.execute(sa.select(actions.c.id).where(actions.c.claimed_key.in_(keys))).first()
        ):
            self.settle_all(tx, chosen, State.FAILED, _DUPLICATE, origin)
            return
        for action in chosen:
            tx.update(actions, action.id, claimed_key=action.business_key, turn_id=origin.turn_id, route=origin.route)
        chosen = list(self.on_card(tx, card.card_id, State.PROPOSED))
        if self.rules.apply_to([proposal_of(action) for action in chosen]):
            for action in chosen:
                self.move(tx, action, State.PROPOSED, State.AWAITING)
            self._queue.add(tx, APPROVAL, chosen[0].id)
        else:
            self.release(tx, chosen)

    def expired(self, tx: Transaction, card: Row, origin: Origin) -> None:
        self.settle_all(tx, self.on_card(tx, card.card_id, State.PROPOSED), State.EXPIRED, "", origin)

    def release(self, tx: Transaction, cleared: Sequence[Row]) -> None:
        """Queues writes that have every press they need. Those of one card run in order."""
        for action in cleared:
            if self.move(tx, action, action.state, State.QUEUED, execute_by=time.time() + self._execute_seconds):
                self._queue.add(tx, WRITE, action.id, lane=(action.card_id,))

    def move(self, tx: Transaction, action: Row, old: State, new: State, by: str = "", **values: Any) -> bool:
        """Whether the action was still in the state `old`. `by` is who moved it, if not its requester."""
        if not tx.update(actions, action.id, actions.c.state == old, state=new, **values):
            return False
        turn_id, actor = values.get("turn_id", action.turn_id), by or action.requester
        audit.record(tx, actor, "action", action.skill, action.args, new, turn_id=turn_id, action_id=action.id)
        return True

    def settle(
        self,
        tx: Transaction,
        action: Row,
        old: State,
        ending: State,
        result: Result,
        origin: Origin | None = None,
        by: str = "",
    ) -> bool:
        """Ends the action. Its card then shows how, and the result's message, if any, says more."""
        origin = origin or Origin(action.turn_id, action.route)
        turn_id = origin.turn_id or action.turn_id
        values: dict[str, Any] = {
            "outcome": result.message,
            "result": result.as_json(),
            "route": {},
            "turn_id": turn_id,
        }
        if ending not in _MAY_HAVE_WRITTEN:
            values["claimed_key"] = None
        if not self.move(tx, action, old, ending, by, **values):
            return False
        fellows = [fellow for fellow in self.on_card(tx, action.card_id) if fellow.choice == action.choice]
        if all(fellow.state in ENDINGS for fellow in fellows):
            self._report(tx, fellows, Origin(turn_id, origin.route))
        return True

    def settle_all(
        self,
        tx: Transaction,
        unsent: Sequence[Row],
        ending: State,
        message: str,
        origin: Origin | None = None,
        by: str = "",
    ) -> bool:
        """Ends actions that never ran. Whether any was still as `unsent` has it."""
        result = Result.failure(ending, message)
        return sum(self.settle(tx, action, action.state, ending, result, origin, by) for action in unsent) > 0

    def resolve(self, tx: Transaction, action: Row, took_effect: bool, by: str) -> bool:
        """A person has looked in the other system, and says how a write of unknown outcome ended."""
        if took_effect:
            return self.settle(tx, action, State.UNKNOWN, State.DONE, Result("管理员已核实：这项操作已经生效。"), by=by)
        then = "我会再发一张卡片" if action.step_id else "需要的话请重新发起"
        failure = Result.failure("not_written", f"管理员已核实：这项操作没有生效，{then}。")
        return self.settle(tx, action, State.UNKNOWN, State.FAILED, failure, by=by)

    def _put(
        self, tx: Transaction, entries: list[tuple[Proposal, dict[str, Any]]], to: Address, origin: Origin, **face: Any
    ) -> None:
        card_id = new_id()
        ids = [
            tx.insert(
                actions,
                card_id=card_id,
                key=f"xb_{secrets.token_hex(12)}",
                state=State.PROPOSED,
                skill=proposal.skill,
                args=proposal.preview.args,
                title=proposal.preview.title,
                fields=proposal.preview.fields,
                precondition=proposal.preview.precondition,
                business_key=proposal.preview.key and digest(proposal.preview.key),
                requester=to.login,
                user_key=to.user_key,
                approvals=[],
                route={},
                turn_id=origin.turn_id,
                created_at=time.time(),
                **{"choice": CONFIRM.key} | values,
                **chat_columns(to.chat),
            )
            for proposal, values in entries
        ]
        first = entries[0][0].preview
        note = "确认后还需审批，" if self.rules.apply_to([proposal for proposal, _ in entries]) else ""
        ask = Ask(CONFIRMING, ids[0], first.title, first.fields, [CONFIRM, CANCEL], self.asking.patience, note)
        self.asking.put(tx, replace(ask, reminds="step_id" in entries[0][1], **face), to, origin, card_id)

    def _report(self, tx: Transaction, ended: Sequence[Row], origin: Origin) -> None:
        first, endings = ended[0], {action.state for action in ended}
        status = ENDINGS[first.state] if len(endings) == 1 else "部分完成" if State.DONE in endings else "未完成"
        # An approver's card goes by its own status, so this changes only one that nobody answered.
        self.asking.withdraw(tx, APPROVING, first.id, status)
        self.asking.close(
            tx, (cards.c.card_id == first.card_id) & cards.c.status.is_distinct_from(status), status, origin
        )
        message = "\n\n".join(dict.fromkeys(action.outcome for action in ended if action.outcome))
        self._outbox.post(tx, self._outbox.text(chat_of(first), message, origin.route), origin.turn_id)
        if first.step_id:
            self.wake_step(tx, first.step_id)
