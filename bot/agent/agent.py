"""Chooses how a question is answered: directly, by the model, or with the nearest questions."""

import time
from dataclasses import dataclass
from datetime import datetime, tzinfo

from adapters.model import Model, recording
from bot.agent import lessons, prompting
from bot.agent.answer import Answer, Question
from bot.agent.check import Check
from bot.agent.lessons import Lessons
from bot.agent.loop import Loop
from bot.agent.routing import Router, Routing
from bot.agent.toolbox import FIND, Toolbox, size
from bot.memory import Slots, table_rows
from bot.sdk import escape
from bot.skills.arguments import INVALID
from bot.skills.catalog import Skill
from bot.skills.context import Caller
from bot.skills.gate import Gate

_MAYBE_MISREAD = (INVALID, "not_found")  # the direct path may have taken the wrong words for a value
_HELP = "show_help"  # it tells of the bot itself, and so has no source
_ENVELOPE = 120  # characters of a request besides its messages and tools


@dataclass(frozen=True)
class Limits:
    steps: int
    prompt_chars: int  # of a turn's first request, tools included


class Agent:
    def __init__(
        self, gate: Gate, router: Router, model: Model | None, learnt: Lessons, limits: Limits, timezone: tzinfo
    ) -> None:
        self._gate = gate
        self.router = router
        self._model = model
        self._learnt = learnt
        self._limits = limits
        self._timezone = timezone

    def answer(self, question: Question, caller: Caller, slots: Slots, model_refusal: str = "") -> Answer:
        """Stores nothing but the audit of its calls: what it would keep is in the answer.

        A `model_refusal` is said in place of any answer that would need the model.
        """
        usable = self._gate.usable_by(caller.person)
        now, before = datetime.now(self._timezone), "".join(pair["question"] for pair in slots.history_pairs[-1:])
        routing = self.router.route(question.text, usable, now, slots.task_context, before)
        answer = Answer(candidates=[skill.name for skill in routing.candidates])
        with recording(answer.exchanges), lessons.collecting(answer.lessons):
            is_direct = routing.direct and not (model_refusal and self._uses_model(routing.direct[0]))
            if is_direct and self._directly(routing, caller, answer):
                return answer
            if self._model is None:
                answer.text, answer.unanswered = routing.without_model, True
            elif model_refusal:
                answer.text, answer.memorable, answer.unanswered = model_refusal, False, True
            else:
                self._by_model(self._model, question, routing, usable, caller, slots, answer)
        return answer

    def _uses_model(self, skill: str) -> bool:
        return "model" in self._gate.catalog.skills[skill].manifest.connections

    def _directly(self, routing: Routing, caller: Caller, answer: Answer) -> bool:
        assert routing.direct
        started = time.monotonic()
        call = self._gate.call(*routing.direct, caller)
        if call.result and (self._model or routing.is_a_guess):
            found_nothing = routing.has_free_text and table_rows(call.result) == []
            if found_nothing or call.result.error_code in _MAYBE_MISREAD:
                return False
        answer.add(call, started)
        answer.hidden = call.hidden
        if call.result:
            answer.text = (call.result.message or "没有查到内容。") + self._source_line(answer, by_model=False)
        return True

    def _by_model(
        self,
        model: Model,
        question: Question,
        routing: Routing,
        usable: list[Skill],
        caller: Caller,
        slots: Slots,
        answer: Answer,
    ) -> None:
        now, by_name = datetime.now(self._timezone), {skill.name: skill for skill in usable}
        learnt = self._learnt.relevant(question.text, by_name)
        room = self._limits.prompt_chars - _ENVELOPE
        advice = [*routing.notes, *(lesson.text for lesson in learnt)]
        messages = prompting.opening(question, slots, advice, now, caller.in_group, room // 5)

        ranked = [skill.name for skill in routing.candidates]
        known = [*slots.recent_skills, *(name for lesson in learnt for name in lesson.skills)]
        likeliest = [by_name[name] for name in [*ranked[:2], *known, *ranked[2:]] if name in by_name]
        # A very long question may exceed the budget, but must not crowd out the tools.
        toolbox = Toolbox(self.router, usable, likeliest, max(room - size(messages), room // 3))

        pairs = slots.history_pairs
        said = "\n".join(
            [*slots.constraints, *(pair["question"] for pair in pairs[-1:]), question.quoted, question.text]
        )
        # A quoted text is a source of its own: it needs no call, and its figures are checked.
        wants_data = routing.wants_data and not question.quoted
        near_data = routing.touches_data or bool(question.quoted) or any(pair.get("from_data") for pair in pairs[-1:])
        check = Check(said, now, {FIND, *self._gate.catalog.skills}, wants_data, near_data)

        ending = Loop(model, self._gate, caller, toolbox, check, answer).run(messages, self._limits.steps)
        answer.unanswered = ending.unanswered or ending.gave_up
        if ending.text:
            answer.text = ending.text + self._source_line(answer, ending.by_model)
        if ending.unanswered and (examples := _examples(routing)):
            answer.text += "\n".join(["你可以这样问：", *examples])
        if answer.repairs and (ending.by_model or answer.proposal):
            answer.lessons += lessons.from_repairs(question.text, answer.calls, answer.repairs, by_name)

    def _source_line(self, answer: Answer, by_model: bool) -> str:
        looked_up = [call for call in answer.succeeded if call.result and not call.result.files and call.skill != _HELP]
        skills = [self._gate.catalog.skills[call.skill] for call in looked_up]
        titles = "、".join(dict.fromkeys(skill.manifest.title for skill in skills if not skill.workflow))
        if titles:
            return f"\n\n来源：{escape(titles)}" + ("（AI 整理）" if by_model else "")
        return "\n\n来源：AI 生成，没有查询公司数据" if by_model and not answer.succeeded else ""


def _examples(routing: Routing) -> list[str]:
    nearest = routing.candidates[:3] if routing.wants_data else []
    return [f"- {escape(example)}" for skill in nearest for example in skill.manifest.plain_examples[:1]]
