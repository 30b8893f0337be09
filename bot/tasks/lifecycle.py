"""A task's row from its start to its end, and the rows of its steps as they fall due."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from bot import audit, logs
from bot.actions.ledger import Ledger
from bot.actions.ledger import State as ActionState
from bot.jobs import Job, Queue
from bot.messenger import Address
from bot.store.database import Row, Store, Transaction
from bot.store.tables import actions
from bot.store.tasks import steps, tasks
from bot.tasks.definition import Plan, WaitStep
from bot.tasks.walk import MOST_STEPS, Due, Ended, TooLongError, Walk

ADVANCE, STEP, ALARM, ANNOUNCE = "task", "step", "step_alarm", "task_end"  # kinds of job
STEP_APPROVAL, STEP_REVIEW = "step_approval", "step_review"  # topics of cards, whose `ref` is the step


class State(StrEnum):
    """Of a task or a step. Only a step is ever skipped."""

    RUNNING = "running"
    REVIEW = "review"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"
    CANCELLED = "cancelled"


LIVE = (State.RUNNING, State.REVIEW)

_UNSENT = (ActionState.PROPOSED, ActionState.AWAITING, ActionState.QUEUED)


class Tasks:
    def __init__(self, store: Store, queue: Queue, ledger: Ledger) -> None:
        self._store = store
        self._queue = queue
        self._ledger = ledger
        queue.handlers[ADVANCE] = self._advance
        queue.handlers[ALARM] = self._ring
        ledger.wake_step = self.resume

    def start(
        self,
        tx: Transaction,
        name: str,
        title: str,
        plan: Plan,
        inputs: dict[str, Any],
        owner: str,
        dm: Address | None,
        **cause: Any,
    ) -> int:
        """`cause` holds the columns that say who or what started it."""
        content = {"name": name, "title": title, "plan": plan.as_json(), "inputs": inputs, "dm": dm and asdict(dm)}
        task_id = tx.insert(tasks, state=State.RUNNING, owner=owner, created_at=time.time(), **content, **cause)
        audit.record(
            tx, cause.get("starter") or owner, "task", name, {"task": task_id}, "started", turn_id=cause.get("turn_id")
        )
        self.advance(tx, task_id)
        return task_id

    def advance(self, tx: Transaction, task_id: int) -> None:
        self._queue.add(tx, ADVANCE, task_id, lane=(str(task_id),))

    def wake(self, tx: Transaction, step_id: int, delay: float = 0) -> None:
        """The step looks again at what it waits for. An alarm waits outside the step's lane, which it would block."""
        if delay > 0:
            self._queue.add(tx, ALARM, step_id, delay=delay)
        else:
            self._queue.add(tx, STEP, step_id, lane=(str(step_id),))

    def resume(self, tx: Transaction, step_id: int) -> None:
        """Like `wake`, and a step under review runs again."""
        if tx.update(steps, step_id, steps.c.state == State.REVIEW, state=State.RUNNING):
            self._ledger.asking.withdraw(tx, STEP_REVIEW, step_id, "已处理")
            self.advance(tx, tx.execute(sa.select(steps.c.task_id).where(steps.c.id == step_id)).scalar_one())
        self.wake(tx, step_id)

    def hold(self, tx: Transaction, task_id: int) -> bool:
        """Locks the task until the transaction ends, and says whether it is still live."""
        state = sa.select(tasks.c.state).where(tasks.c.id == task_id).with_for_update()
        return tx.execute(state).scalar() in LIVE

    def end_step(self, tx: Transaction, step: Row, state: State) -> bool:
        """Whatever it still had out for an answer is taken back."""
        if not tx.update(steps, step.id, steps.c.state.in_(LIVE), state=state, awaits=None, ended_at=time.time()):
            return False
        unsent = (
            actions.select().where(actions.c.step_id == step.id, actions.c.state.in_(_UNSENT)).order_by(actions.c.id)
        )
        self._ledger.settle_all(tx, tx.execute(unsent).all(), ActionState.CANCELLED, "")
        for topic in (STEP_APPROVAL, STEP_REVIEW):
            self._ledger.asking.withdraw(tx, topic, step.id, "已结束")
        self.advance(tx, step.task_id)
        return True

    def end(self, tx: Transaction, task: Row, state: State, outcome: str, by: str = "", announce: bool = True) -> bool:
        """Whether it was still live. What it has written stays written."""
        if not tx.update(tasks, task.id, tasks.c.state.in_(LIVE), state=state, outcome=outcome, ended_at=time.time()):
            return False
        for step in tx.execute(steps.select().where(steps.c.task_id == task.id, steps.c.state.in_(LIVE))).all():
            self.end_step(tx, step, State.CANCELLED)
        audit.record(tx, by or task.owner, "task", task.name, {"task": task.id}, state, turn_id=task.turn_id)
        if announce:
            self._queue.add(tx, ANNOUNCE, task.id)
        return True

    def steps_of(self, task_id: int) -> Sequence[Row]:
        return self._store.rows(steps.select().where(steps.c.task_id == task_id).order_by(steps.c.id))

    def _advance(self, job: Job) -> None:
        task = self._store.get(tasks, job.ref)
        logs.of_turn(task.turn_id)
        rows = self.steps_of(task.id) if task.state in LIVE else []
        begun = {
            row.path: None if row.state in LIVE else Ended(row.input, row.output, frozenset(row.taint)) for row in rows
        }
        walk, trouble = None, "小办内部出错了，请联系管理员。"
        # The task may have ended since its row was read, and then it has steps that gave nothing.
        if task.state in LIVE and not job.keeps_crashing and all(row.output or row.state in LIVE for row in rows):
            try:
                walk = Walk(Plan.model_validate(task.plan), task.inputs, begun)
            except TooLongError:
                trouble = f"它超过了 {MOST_STEPS} 步的上限。"
        with job.finish() as tx:
            if not self.hold(tx, task.id):
                return
            if walk is None:
                self.end(tx, task, State.FAILED, trouble)
            elif walk.last:
                self.end(tx, task, State.DONE, walk.last.output["message"])
            else:
                stuck = any(row.state == State.REVIEW for row in rows)
                tx.update(tasks, task.id, state=State.REVIEW if stuck else State.RUNNING)
                for due in walk.due:
                    self._begin(tx, task, due)

    def _begin(self, tx: Transaction, task: Row, due: Due) -> None:
        # An event that comes from now on wakes it, and its first run sees those that came before.
        awaits = due.step.wait.event if isinstance(due.step, WaitStep) else None
        content = {"definition": due.step.as_json(), "input": due.input, "taint": sorted(due.taint), "notes": {}}
        place = {"task_id": task.id, "path": due.path}
        self.wake(tx, tx.insert(steps, state=State.RUNNING, awaits=awaits, created_at=time.time(), **place, **content))

    def _ring(self, job: Job) -> None:
        with job.finish() as tx:
            self.wake(tx, job.ref)
