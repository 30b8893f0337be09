"""A task's row from its start to its end, and the rows of its steps as they fall due."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from bot.actions.ledger import Ledger
from bot.chat.messenger import Address
from bot.config import logs
from bot.jobs.queue import Job, Queue
from bot.store import audit
from bot.store.database import Store, Transaction
from bot.store.prepared import Prepared
from bot.store.tables import Action, ActionState
from bot.store.tasks import LIVE, StepRow, Task, TaskState, steps, tasks
from bot.tasks.definition import Plan, WaitStep
from bot.tasks.waking import ANNOUNCE, STEP_APPROVAL, STEP_REVIEW, Waker
from bot.tasks.walk import MOST_STEPS, Due, TooLongError, Walk, begun_in

_UNSENT = (ActionState.PROPOSED, ActionState.AWAITING, ActionState.QUEUED)
_HELD = Prepared(sa.select(tasks.c.state).where(tasks.c.id == sa.bindparam("task")).with_for_update())
_LIVE_TASK, _LIVE_STEP = (
    Prepared(table.update().where(table.c.id == sa.bindparam("row"), sa.or_(*(table.c.state == each for each in LIVE))))
    for table in (tasks, steps)
)


class Tasks:
    def __init__(self, store: Store, queue: Queue, ledger: Ledger, waker: Waker) -> None:
        self.waker = waker
        self._store = store
        self._queue = queue
        self._ledger = ledger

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
        task_id = tx.insert(tasks, state=TaskState.RUNNING, owner=owner, created_at=time.time(), **content, **cause)
        audit.record(
            tx, cause.get("starter") or owner, "task", name, {"task": task_id}, "started", turn_id=cause.get("turn_id")
        )
        self.waker.advance(tx, task_id)
        return task_id

    def hold(self, tx: Transaction, task_id: int) -> bool:
        """Locks the task until the transaction ends, and says whether it is still live."""
        return any(task.state in LIVE for task in tx.rows(_HELD, task=task_id))

    def end_step(self, tx: Transaction, step: StepRow, state: TaskState) -> bool:
        """Whatever it still had out for an answer is taken back."""
        if not tx.change(_LIVE_STEP, row=step.id, state=state, awaits=None, ended_at=time.time()):
            return False
        unsent = [action for action in tx.where(Action, step_id=step.id) if action.state in _UNSENT]
        self._ledger.settle_all(tx, unsent, ActionState.CANCELLED, "")
        for topic in (STEP_APPROVAL, STEP_REVIEW):
            self._ledger.cards.withdraw(tx, topic, step.id, "已结束")
        self.waker.advance(tx, step.task_id)
        return True

    def end(
        self, tx: Transaction, task: Task, state: TaskState, outcome: str, by: str = "", announce: bool = True
    ) -> bool:
        """Whether it was still live. What it has written stays written."""
        if not tx.change(_LIVE_TASK, row=task.id, state=state, outcome=outcome, ended_at=time.time()):
            return False
        for step in tx.where(StepRow, steps.c.task_id == task.id, steps.c.state.in_(LIVE)):
            self.end_step(tx, step, TaskState.CANCELLED)
        audit.record(tx, by or task.owner, "task", task.name, {"task": task.id}, state, turn_id=task.turn_id)
        if announce and (task.starter or state != TaskState.DONE):  # nobody waits to hear that a schedule has worked
            self._queue.add(tx, ANNOUNCE, task.id)
        return True

    def steps_of(self, task_id: int) -> Sequence[StepRow]:
        return self._store.where(StepRow, task_id=task_id)

    def advance(self, job: Job) -> None:
        task = self._store.get(Task, job.ref)
        logs.of_turn(task.turn_id)
        rows = self.steps_of(task.id) if task.state in LIVE else []
        walk, trouble = None, "小办内部出错了，请联系管理员。"
        # The task may have ended since its row was read, and then it has steps that gave nothing.
        if task.state in LIVE and not job.keeps_crashing and all(row.output or row.state in LIVE for row in rows):
            try:
                walk = Walk(Plan.model_validate(task.plan), task.inputs, begun_in(rows))
            except TooLongError:
                trouble = f"它超过了 {MOST_STEPS} 步的上限。"
        with job.finish() as tx:
            if not self.hold(tx, task.id):
                return
            if walk is None:
                self.end(tx, task, TaskState.FAILED, trouble)
            elif walk.last:
                self.end(tx, task, TaskState.DONE, walk.last.output["message"])
            else:
                stuck = any(row.state == TaskState.REVIEW for row in rows)
                tx.update(tasks, task.id, state=TaskState.REVIEW if stuck else TaskState.RUNNING)
                for due in walk.due:
                    self._begin(tx, task, due)

    def _begin(self, tx: Transaction, task: Task, due: Due) -> None:
        # An event that comes from now on wakes it, and its first run sees those that came before.
        awaits = due.step.wait.event if isinstance(due.step, WaitStep) else None
        content = {"definition": due.step.as_json(), "input": due.input, "taint": sorted(due.taint), "notes": {}}
        place = {"task_id": task.id, "path": due.path}
        self.waker.wake(
            tx, tx.insert(steps, state=TaskState.RUNNING, awaits=awaits, created_at=time.time(), **place, **content)
        )
