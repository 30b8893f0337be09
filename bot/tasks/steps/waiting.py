"""A step that waits for a time or an event. The wait is a due time in a job row."""

import time
from datetime import datetime, tzinfo

from adapters.connections.replies import pick
from bot.language import dates
from bot.sdk import Result, SkillError, escape
from bot.skills.results import plain
from bot.store.database import Store
from bot.store.tasks import EventRow, events
from bot.tasks.lifecycle import Tasks
from bot.tasks.references import Unknown
from bot.tasks.steps.base import Run, Trial


class WaitRunner:
    def __init__(self, store: Store, tasks: Tasks, timezone: tzinfo) -> None:
        self._store = store
        self._tasks = tasks
        self._timezone = timezone

    def run(self, run: Run) -> Result | None:
        name = run.step.wait.event
        if name and (event := self._event(run)):
            run.notes["event"] = event.id
            return Result("", event.payload)
        if "until" not in run.notes:
            run.notes["until"] = until = self._until(run)
            if until:
                run.effects.append(lambda tx: self._tasks.waker.wake(tx, run.row.id, until - time.time()))
        if run.notes["until"] is None or time.time() < run.notes["until"] - 1:  # machines' clocks differ a little
            return None
        del run.notes["until"]  # a retry waits as long again
        return Result.failure("expired", f"没有等到事件 {escape(name)}。") if name else Result("")

    def rehearse(self, run: Trial) -> tuple[Result, str]:
        if name := run.step.wait.event:
            return Result("", Unknown("（事件的内容）")), f"会等待事件 {escape(name)}"
        return Result(""), f"会等到 {datetime.fromtimestamp(self._until(run) or 0, self._timezone):%Y-%m-%d %H:%M}"

    def _until(self, run: Trial) -> float | None:
        if not run.step.wait.until:
            return run.step.wait.seconds and float(time.time() + run.step.wait.seconds)
        try:
            return dates.moment(plain(run.input["until"]), datetime.now(self._timezone)).timestamp()
        except dates.PhraseError as error:
            raise SkillError(f"等到“{escape(plain(run.input['until'])[:60])}”：{error}。", "bad_reference") from None

    def _event(self, run: Run) -> EventRow | None:
        """The first since the task began that it has not had yet, so that one which came early is not missed."""
        had = {run.task.event_id, *(step.notes.get("event") for step in self._tasks.steps_of(run.task.id))}
        since = self._store.where(
            EventRow, events.c.name == run.step.wait.event, events.c.received_at >= run.task.created_at
        )
        wanted = {field: plain(value) for field, value in run.input["match"].items()}
        fresh = (event for event in since if event.id not in had)
        return next((e for e in fresh if wanted == {field: plain(pick(e.payload, field)) for field in wanted}), None)
