"""A model drafts a plan from a goal. It passes the same checks as a workflow file, and a few more."""

import json
from typing import Any

from bot.config.documents import validated
from bot.routing.router import Router
from bot.sdk import Person, SkillError, escape
from bot.skills import arguments
from bot.skills.calls import Caller
from bot.skills.gate import Gate
from bot.tasks.checking import Checker
from bot.tasks.definition import ApprovalStep, CallStep, DeliverStep, Plan, WaitStep, flattened
from bot.tasks.steps.model import JsonCheck, StepModel
from prompts import prompt

_SKILLS_OFFERED, _MOST_STEPS = 12, 20
_NO_STEPS = ("plan_task", "try_workflow")
_REPLY = {
    "type": "object",
    "properties": {
        "title": {"type": "string", "maxLength": 30},
        "steps": {"type": "array"},
        "impossible": {"type": "string"},
    },
    "anyOf": [{"required": ["title", "steps"]}, {"required": ["impossible"]}],
}


class Planner:
    def __init__(self, gate: Gate, router: Router, model: StepModel) -> None:
        self._gate = gate
        self._router = router
        self._model = model

    def draft(self, goal: str, caller: Caller) -> tuple[str, Plan]:
        """A title and a plan. Raises SkillError."""
        usable = [
            each
            for each in self._gate.usable_by(caller.person)
            if not (each.starts_task or each.instructs or each.name in _NO_STEPS)
        ]
        offered = [
            {"name": skill.name, "effect": skill.manifest.effect, "description": skill.manifest.description}
            | {"parameters": arguments.for_model(skill.manifest), "data": skill.manifest.output}
            for skill, _ in self._router.rank(goal, usable)[:_SKILLS_OFFERED]
        ]
        listed = "\n".join(json.dumps(each, ensure_ascii=False) for each in offered)
        task = prompt("plan", goal=goal, skills=listed, most=str(_MOST_STEPS))

        def vet(reply: dict[str, Any]) -> object:
            return "steps" in reply and self.checked({"steps": reply["steps"]}, caller.person)

        reply = self._model.answer(JsonCheck(task, _REPLY, self._model.now(), figures=False, vet=vet), caller)
        if "steps" not in reply:
            raise SkillError(f"这件事我安排不了：{escape(reply['impossible'][:200])}", "impossible")
        return reply["title"], self.checked({"steps": reply["steps"]}, caller.person)

    def checked(self, given: dict[str, Any], person: Person) -> Plan:
        """Raises ValueError."""
        plan = validated(Plan, given)
        if len(every := flattened(plan.steps)) > _MOST_STEPS:
            raise ValueError(f"a plan may have {_MOST_STEPS} steps at most")
        for step in every:
            reaches_others = isinstance(step, DeliverStep) and not step.to.is_owner
            if (
                reaches_others
                or isinstance(step, ApprovalStep | CallStep)
                or (isinstance(step, WaitStep) and step.wait.event)
            ):
                raise ValueError(
                    f"step {step.id}: a plan has no approvals, workflows or events, and delivers only to its owner"
                )
            if not getattr(step, "check_figures", True):
                raise ValueError(f"step {step.id}: check_figures cannot be switched off")
        Checker({skill.name: skill for skill in self._gate.usable_by(person)}, {}).steps(plan.steps, {})
        return plan
