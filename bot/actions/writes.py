"""Executing a confirmed action. It is sent again only if it provably never left."""

import time

import structlog

from adapters.errors import OutcomeUnknownError, UnavailableError
from bot.actions.ledger import Ledger, State, proposal_of
from bot.identity import Identity, TurnedAwayError
from bot.inbox import chat_of
from bot.jobs import Job, Queue
from bot.outbox import Outbox
from bot.sdk import Result
from bot.skills.context import Caller
from bot.skills.gate import Gate
from bot.store.database import Row, Store
from bot.store.tables import actions
from egress.compose import escape

log = structlog.get_logger()

WRITE = "write"

_LONGEST_WAIT_S = 120


class Writes:
    def __init__(self, store: Store, queue: Queue, outbox: Outbox, ledger: Ledger, identity: Identity, gate: Gate):
        self._store = store
        self._outbox = outbox
        self._ledger = ledger
        self._identity = identity
        self._gate = gate
        queue.handlers[WRITE] = self._handle

    def _handle(self, job: Job) -> None:
        action = self._store.get(actions, job.ref)
        if action.state == State.RUNNING:  # the process died during the call
            self._end_unknown(job, action)
        elif job.keeps_crashing:
            self._end(job, action, State.QUEUED, State.FAILED, "没有执行：小办内部出错了，请联系管理员。")
        elif time.time() > action.execute_by:
            late = f"没有执行：“{escape(action.title)}”没能在时限内完成，请重新发起。"
            self._end(job, action, State.QUEUED, State.EXPIRED, late)
        else:
            self._attempt(job, action)

    def _attempt(self, job: Job, action: Row) -> None:
        state = State.QUEUED
        try:
            caller = self._caller(action)
            result = self._gate.recheck(proposal_of(action), caller)
            if result is None:
                with job.step() as tx:
                    self._ledger.move(tx, action, State.QUEUED, State.RUNNING)
                state = State.RUNNING
                result = self._gate.write(proposal_of(action), caller)
        except TurnedAwayError as refusal:
            result = Result.failure("forbidden", str(refusal))
        except UnavailableError as error:
            self._wait(job, action, state, error)
            return
        except OutcomeUnknownError:
            self._end_unknown(job, action)
            return
        if result.success:
            self._end(job, action, state, State.DONE, result.message or "已完成。")
        else:
            self._end(job, action, state, State.FAILED, f"没有执行：{result.message}")

    def _caller(self, action: Row) -> Caller:
        """The requester, with the rights that they have now."""
        person = self._identity.by_key(action.user_key)
        if person.login != action.requester:
            raise TurnedAwayError("你的账号现在对应另一位员工。")
        return Caller(person, in_group=action.is_group, turn_id=action.turn_id)

    def _wait(self, job: Job, action: Row, state: State, error: UnavailableError) -> None:
        log.warning("write will be retried", action_id=action.id, error=str(error))
        with job.retry(max(error.retry_after, min(2 ** (job.retries + 1), _LONGEST_WAIT_S))) as tx:
            if state == State.RUNNING:
                self._ledger.move(tx, action, State.RUNNING, State.QUEUED)
            if not job.retries:
                notice = self._outbox.text(chat_of(action), "已受理，等待系统恢复。办好后我会告诉你。", action.route)
                self._outbox.post(tx, notice, action.turn_id)

    def _end_unknown(self, job: Job, action: Row) -> None:
        try:
            found = None if job.keeps_crashing else self._gate.look_up(proposal_of(action), self._caller(action))
        except (TurnedAwayError, UnavailableError):
            found = None
        if found:
            self._end(job, action, State.RUNNING, State.DONE, found.message)
            return
        log.error("the outcome of a write is unknown", action_id=action.id, skill=action.skill)
        doubt = f"“{escape(action.title)}”已经发出，但我没能确认结果。为避免重复，我不会再发，请到系统里核实。"
        self._end(job, action, State.RUNNING, State.UNKNOWN, doubt)

    def _end(self, job: Job, action: Row, old: State, ending: State, message: str) -> None:
        with job.finish() as tx:
            self._ledger.settle(tx, action, old, ending, message)
