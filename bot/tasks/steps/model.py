"""A model's answer in a given check: for a model step, a repair, or a plan. It runs the same loop as a turn."""

import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from functools import partial
from typing import Any

from jsonschema import Draft202012Validator

from adapters.model import Model, recording
from bot.agent.answer import Answer
from bot.agent.check import Check, Problem, leaves
from bot.agent.loop import Loop
from bot.agent.prompting import as_data
from bot.agent.toolbox import Toolbox
from bot.chat.quotas import Quotas
from bot.routing.router import Router
from bot.sdk import Result, SkillError, escape
from bot.skills import arguments
from bot.skills.calls import Caller
from bot.skills.catalog import Skill
from bot.skills.gate import Gate
from bot.tasks import references
from bot.tasks.steps.base import Run, Trial
from bot.tasks.walk import HIDDEN, Json
from prompts import prompt

_SECONDS = 120
_ROOM_FOR_TOOLS = 8000
_FENCE = re.compile(r"\A\s*```\w*\s*|\s*```\s*\Z")


class JsonCheck(Check):
    """Takes the place of a turn's answer check: the reply is JSON that fits a schema, with no figure of its own."""

    has_an_asker = False

    def __init__(
        self, task: str, schema: Json, now: datetime, figures: bool, vet: Callable[[Any], object] = lambda data: None
    ) -> None:
        """`vet` raises ValueError for a reply that fits the schema and still will not do."""
        super().__init__(f"{task}\n{json.dumps(schema, ensure_ascii=False)}", now, (), False, False)
        self.task, self.schema = task, schema
        self.accepted: list[Any] = []
        self.objection = ""
        self._figures = figures
        self._vet = vet

    def problem(self, text: str) -> Problem | None:
        try:
            data = self._parsed(_FENCE.sub("", text))
            if error := next(Draft202012Validator(self.schema).iter_errors(data), None):
                raise ValueError(f"{error.json_path}: {error.message}")
            self._vet(data)
        except (ValueError, RecursionError) as error:
            self.objection = str(error)[:300]
            return Problem("shape", [self.objection])
        said = " ; ".join(str(value) for _, value in leaves(data))
        if self._figures and (figures := self._evidence.lacks(said)):
            self.objection = f"这些数字没有出处：{'、'.join(figures[:5])}"
            return Problem("figures", figures)
        self.accepted.append(data)
        return None

    def _parsed(self, text: str) -> Any:
        is_bare_text = self.schema.get("type") == "string" and not text.startswith('"')
        return text if is_bare_text else json.loads(text)


class StepModel:
    def __init__(
        self, model: Model | None, gate: Gate, router: Router, quotas: Quotas, most_steps: int, timezone: tzinfo
    ) -> None:
        self.now = partial(datetime.now, timezone)
        self._model = model
        self._gate = gate
        self._router = router
        self._quotas = quotas
        self._most_steps = most_steps

    def answer(self, check: JsonCheck, caller: Caller, skills: Sequence[str] = (), answer: Answer | None = None) -> Any:
        """Raises SkillError. A reply that will not do goes back to the model once."""
        if self._model is None:
            raise SkillError("这一步需要模型，但管理员还没有配置。", "not_configured")
        answer, known = answer or Answer(), self._gate.catalog.skills
        tools = [self._gate.catalog.pick(name, caller.person) for name in skills if name in known]
        caller = replace(
            caller, only=frozenset(skills), depth=0, deadline=min(caller.deadline, time.monotonic() + _SECONDS)
        )
        asked = prompt(
            "step",
            task=check.task,
            schema=json.dumps(check.schema, ensure_ascii=False),
            now=f"{self.now():%Y-%m-%d %H:%M %A}",
        )
        messages = [{"role": "system", "content": prompt("step_system")}, {"role": "user", "content": asked}]
        toolbox = Toolbox(self._router, tools, tools, _ROOM_FOR_TOOLS)
        with recording(answer.exchanges):
            Loop(self._model, self._gate, caller, toolbox, check, answer).run(messages, self._most_steps)
        if check.accepted:
            return check.accepted[0]
        if not answer.exchanges or not answer.exchanges[-1]["reply"]:
            raise SkillError("模型暂时不可用。", "unavailable")
        raise SkillError(f"模型没有给出合用的结果。{escape(check.objection)}", "bad_output")

    def run(self, run: Trial) -> Result:
        step = run.step
        if self._model is None and step.otherwise is not None:
            data = run.input["otherwise"]
        elif HIDDEN in run.taint:
            raise SkillError("这一步用到了不能交给模型的数据。", "forbidden")
        else:
            data = self._for_step(
                run, JsonCheck(run.input["prompt"], step.output, self.now(), step.check_figures), step.skills
            )
        return Result(references.as_markdown(data), data)

    def rehearse(self, run: Trial) -> tuple[Result, str]:
        return self.run(run), "模型已处理" if self._model else "没有模型，用了预设的结果"

    def mend(self, run: Run, skill: Skill, args: Json, failure: Result) -> Json | None:
        """Other arguments for a call that failed, if the model sees any."""
        call = {"task": run.task.title, "skill": skill.manifest.description, "args": args, "error": failure.message}
        schema = {"anyOf": [arguments.for_model(skill.manifest), {"type": "null"}]}
        try:
            mended: Json | None = self._for_step(
                run, JsonCheck(prompt("step_repair", call=as_data(call)), schema, self.now(), True)
            )
        except SkillError:
            return None
        return mended

    def _for_step(self, run: Trial, check: JsonCheck, skills: Sequence[str] = ()) -> Any:
        # A dry run counts with its turn, and what a trigger starts is the operator's.
        answer, person, counts = Answer(), run.caller.person, isinstance(run, Run) and run.task.starter
        if counts and (refusal := self._quotas.model_refusal(person)):
            raise SkillError(refusal, "over_quota")
        try:
            return self.answer(check, run.caller, skills, answer)
        finally:
            run.tokens += (spent := sum(answer.tokens.values()))
            self._quotas.spend(person, spent if counts else 0)
            run.notes["exchanges"] = answer.exchanges
            for call in answer.calls:
                run.inherit(call)
