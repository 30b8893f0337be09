"""One run of a step, and what follows from its failure."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

import sqlalchemy as sa

from bot.config import logs
from bot.jobs.queue import Job
from bot.people.identity import TurnedAwayError
from bot.sdk import Person, Result, SkillError, escape
from bot.skills import results
from bot.skills.catalog import Catalog
from bot.skills.limits import BREAKER_SECONDS
from bot.store.database import Store, Transaction
from bot.store.prepared import Prepared
from bot.store.tables import ActionState
from bot.store.tasks import StepRow, Task, TaskState, steps, tasks
from bot.tasks.definition import Plan, Step, step_from
from bot.tasks.lifecycle import Tasks
from bot.tasks.outline import name_of
from bot.tasks.owners import Owners
from bot.tasks.review import BAD_REFERENCE, Reviews
from bot.tasks.steps.base import DECLINED, Run, Runner, caller_for, output_of

RETRY_DELAYS_S = (30, 90, 270)
_POSTPONEMENTS = 2
_RUNNING_STEP = Prepared(steps.update().where(steps.c.id == sa.bindparam("row"), steps.c.state == TaskState.RUNNING))


def _retry_delay(result: Result | None, tries: int) -> float | None:
    """A step does not give up while a breaker, and not the system itself, is what turns it away."""
    if result is None or result.success or result.remedy != "retryable":
        return None
    if tries < len(RETRY_DELAYS_S):
        return RETRY_DELAYS_S[tries]
    if isinstance(result, results.Postponed) and tries < len(RETRY_DELAYS_S) + _POSTPONEMENTS:
        return min(result.retry_after, BREAKER_SECONDS) + 1
    return None


class StepJobs:
    def __init__(
        self,
        store: Store,
        tasks: Tasks,
        owners: Owners,
        reviews: Reviews,
        catalog: Catalog,
        runners: Mapping[type[Step], Runner],
    ) -> None:
        self._store = store
        self._tasks = tasks
        self._owners = owners
        self._reviews = reviews
        self._catalog = catalog
        self._runners = runners

    def run(self, job: Job) -> None:
        row = self._store.find(StepRow, id=job.ref, state=TaskState.RUNNING)
        if row is None:  # woken after it had ended
            with job.finish():
                return
        task = self._store.get(Task, row.task_id)
        logs.of_turn(task.turn_id)
        plan, step = Plan.model_validate(task.plan), step_from(row.definition)
        unchecked = replace(caller_for(Person(task.owner, ""), plan, step), turn_id=task.turn_id)
        find_owner = partial(self._owners.address, task.owner, task.dm)
        history = cache(partial(self._tasks.steps_of, task.id))
        run = Run(
            step, row.input, frozenset(row.taint), unchecked, dict(row.notes), task, plan, row, history, find_owner
        )
        try:
            if job.keeps_crashing:
                raise SkillError("这一步一再让小办出错。", "internal_error")
            run.caller = replace(unchecked, person=self._owners.within(plan, self._owners.person(task.owner, task.dm)))
            if "error" in row.input:
                raise SkillError(f"{escape(row.input['error'])}。", BAD_REFERENCE)
            result = self._runners[type(run.step)].run(run)
        except TurnedAwayError:
            with job.finish() as tx:
                self._tasks.end(tx, task, TaskState.FAILED, "负责人已经离职，或者不能再使用小办。")
            return
        except Exception as error:
            run.effects.clear()
            result = results.failure(run.step.id, error)
        self._commit(job, run, result)

    def _commit(self, job: Job, run: Run, result: Result | None) -> None:
        tries = run.notes.get("tries", 0)
        if delay := _retry_delay(result, tries):
            run.notes["tries"] = tries + 1
        with job.retry(delay) if delay else job.finish() as tx:
            if run.tokens:
                spent = sa.func.coalesce(tasks.c.tokens, 0) + run.tokens
                tx.execute(tasks.update().where(tasks.c.id == run.task.id).values(tokens=spent))
            progress = {"notes": run.notes, "taint": sorted(run.taint), "output": result and output_of(result)}
            if not self._tasks.hold(tx, run.task.id) or not tx.change(_RUNNING_STEP, row=run.row.id, **progress):
                return
            for effect in run.effects:
                effect(tx)
            if result is not None and not delay:
                self._conclude(tx, run.task, run.row, run.step, result)

    def _conclude(self, tx: Transaction, task: Task, row: StepRow, step: Step, result: Result) -> None:
        # Whether a write took effect is for a person to find out, whatever the step says.
        policy = "review" if result.error_code == ActionState.UNKNOWN else step.on_failure
        if result.success or policy == "skip":
            self._tasks.end_step(tx, row, TaskState.DONE if result.success else TaskState.SKIPPED)
        elif policy == "review" and result.error_code != DECLINED:
            self._reviews.open(tx, row)
        else:
            self._tasks.end_step(tx, row, TaskState.FAILED)
            ending = TaskState.CANCELLED if result.error_code == DECLINED else TaskState.FAILED
            self._tasks.end(tx, task, ending, f"停在“{escape(name_of(step, self._catalog.skills))}”：{result.message}")
