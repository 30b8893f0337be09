"""A task's plan as boxes within boxes, each with the state that its step has reached."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.skills.catalog import Skill
from bot.store.tasks import StepRow, TaskState
from bot.tasks import definition
from bot.tasks.definition import Branch, CallStep, ForEach, Parallel, Plan, Repeat, Step
from bot.tasks.outline import name_of

NOT_RUN = "not_run"

_KINDS = {
    definition.SkillStep: "技能",
    definition.ModelStep: "模型",
    definition.ApprovalStep: "审批",
    definition.WaitStep: "等待",
    definition.DeliverStep: "发送",
    CallStep: "子流程",
    Branch: "条件",
    Repeat: "重复",
    ForEach: "逐项",
    Parallel: "并行",
}
_MOST_TELLING_FIRST = (
    TaskState.REVIEW,
    TaskState.FAILED,
    TaskState.RUNNING,
    TaskState.CANCELLED,
    TaskState.DONE,
    TaskState.SKIPPED,
)


@dataclass(frozen=True)
class Lane:
    label: str
    boxes: Sequence["Box"]


@dataclass(frozen=True)
class Box:
    name: str
    kind: str
    state: str
    row_id: int | None
    lanes: Sequence[Lane]


class Diagram:
    def __init__(self, plan: Plan, rows: Sequence[StepRow], skills: Mapping[str, Skill]) -> None:
        self._plan = plan
        self._rows = {row.path: row for row in rows}
        self._skills = skills
        self.boxes = self._boxes(plan.steps, "")

    def _boxes(self, steps: Sequence[Step], prefix: str) -> list[Box]:
        return [self._box(step, prefix) for step in steps]

    def _box(self, step: Step, prefix: str) -> Box:
        row, lanes = self._rows.get(prefix + step.id), list(self._lanes(step, prefix))
        within = {box.state for lane in lanes for box in lane.boxes}
        state = row.state if row else next((state for state in _MOST_TELLING_FIRST if state in within), NOT_RUN)
        return Box(name_of(step, self._skills), _KINDS[type(step)], state, row.id if row else None, lanes)

    def _lanes(self, step: Step, prefix: str) -> Iterator[Lane]:
        """Paths are made as `Walk` makes them. Of a loop, the latest round is shown."""
        path = prefix + step.id
        match step:
            case Branch():
                for label, block in zip(("是", "否"), step.blocks, strict=True):
                    yield Lane(label, self._boxes(block, prefix))
            case Parallel():
                yield from (Lane("", self._boxes(block, prefix)) for block in step.blocks)
            case Repeat() | ForEach():
                rounds = (re.match(rf"{re.escape(path)}\[(\d+)\]", begun) for begun in self._rows)
                latest = max((int(found[1]) for found in rounds if found), default=0)
                yield Lane(f"第 {latest} 轮" if latest else "", self._boxes(step.blocks[0], f"{path}[{latest}]."))
            case CallStep():
                yield Lane("", self._boxes(self._plan.workflows[step.workflow].steps, f"{path}."))
