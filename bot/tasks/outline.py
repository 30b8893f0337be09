"""A plan in words, for the card that starts it and for lists of tasks."""

from collections.abc import Iterator, Mapping
from typing import Any

from bot.skills.catalog import Skill
from bot.skills.results import plain
from bot.tasks import references
from bot.tasks.definition import (
    ApprovalStep,
    Branch,
    CallStep,
    DeliverStep,
    ForEach,
    ModelStep,
    Parallel,
    Repeat,
    SkillStep,
    Step,
    WaitStep,
)

_NAMES = {ModelStep: "交给模型处理", ApprovalStep: "审批", WaitStep: "等待", DeliverStep: "发送结果", Branch: "判断"}
_NAMES |= {Repeat: "重复", ForEach: "逐项处理", Parallel: "同时进行"}
_GIVEN = {"args": "给定的内容", "event": "事件的内容"}


def name_of(step: Step, skills: Mapping[str, Skill]) -> str:
    called = step.skill if isinstance(step, SkillStep) else step.workflow if isinstance(step, CallStep) else ""
    return step.title or (skills[called].manifest.title if called in skills else called or _NAMES[type(step)])


class Outline:
    """A card's lines for a plan. A title will do for an operator's steps; a model's are shown in full."""

    def __init__(self, steps: list[Step], skills: Mapping[str, Skill], in_full: bool) -> None:
        self._skills = skills
        self._in_full = in_full
        self._numbers: dict[str, str] = {}
        self.fields = list(self._lines(steps, "", ""))

    def _lines(self, steps: list[Step], prefix: str, lead: str, first: int = 1) -> Iterator[tuple[str, str]]:
        for number, step in enumerate(steps, start=first):
            self._numbers[step.id] = place = f"{prefix}{number}"
            yield f"第{place}步", (lead if number == first else "") + self._said(step)
            inner = 1
            for index, block in enumerate(step.blocks):
                word = "" if not index else "否则：" if isinstance(step, Branch) else "同时："
                yield from self._lines(block, f"{place}.", word, inner)
                inner += len(block)

    def _said(self, step: Step) -> str:
        shown = step.model_copy(update={"title": ""}) if self._in_full else step
        name, detail = name_of(shown, self._skills), self._detail(step) if self._in_full else ""
        writes = isinstance(step, SkillStep) and self._skills[step.skill].writes
        return name + (f"：{detail}" if detail else "") + ("（到时再请你确认）" if writes else "")

    def _detail(self, step: Step) -> str:
        match step:
            case SkillStep():
                label = self._skills[step.skill].manifest.label
                each = [f"对{self._words(step.each)}的每一项"] if step.each else []
                return "，".join([*each, *(f"{label(name)} {self._words(value)}" for name, value in step.args.items())])
            case ModelStep():
                return self._words(step.model)
            case WaitStep():
                return self._words(step.wait.until) or f"{step.wait.seconds:g} 秒"
            case DeliverStep():
                return self._words(step.deliver)
            case Branch():
                return f"看{self._words(step.condition)}，满足条件时"
            case Repeat():
                return f"最多 {step.max} 次"
            case ForEach():
                return self._words(step.for_each)
        return ""

    def _words(self, template: Any) -> str:
        def name(path: references.Path) -> str:
            root = str(path[0])
            return (
                f"〈第{self._numbers[root]}步的结果〉" if root in self._numbers else f"〈{_GIVEN.get(root, '这一项')}〉"
            )

        return " ".join(references.in_words(template, name).split()) if isinstance(template, str) else plain(template)
