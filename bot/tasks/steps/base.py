"""What a step is given, and what one run of it comes to."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from bot.chat.messenger import Address
from bot.sdk import Result, SkillError
from bot.skills.calls import Call, Caller
from bot.store.database import Transaction
from bot.store.tasks import StepRow, Task
from bot.tasks.walk import HIDDEN, Json, Taint

DECLINED = "cancelled"  # the error code of a person's no, which is nothing to review


@dataclass
class Trial:
    """All that a dry run has."""

    step: Any  # of the kind that its runner takes
    input: Json
    taint: Taint
    caller: Caller
    notes: Json  # kept for its next run
    tokens: int = field(default=0, kw_only=True)  # spent on the model in this run

    def inherit(self, call: Call) -> None:
        self.taint |= {name for name, applies in ((call.skill, call.private), (HIDDEN, call.hidden)) if applies}


@dataclass
class Run(Trial):
    task: Task
    row: StepRow
    find_owner: Callable[[], Address | None]
    effects: list[Callable[[Transaction], object]] = field(default_factory=list)  # they commit with its progress

    @property
    def owner(self) -> Address:
        if (address := self.find_owner()) is None:
            raise SkillError("没有办法私聊任务的负责人。", "unreachable")
        return address


class Runner(Protocol):
    def run(self, run: Run) -> Result | None:
        """None while the step waits. It may be run again at any time, so all that it changes goes in `effects`."""

    def rehearse(self, run: Trial) -> tuple[Result, str]:
        """In a dry run: its result as far as that can be known, and Markdown that says what it would do."""
