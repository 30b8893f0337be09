"""Acting on a question's route: one direct call, the model, or the nearest questions."""

import time
from datetime import datetime, tzinfo

from adapters.model import Model, recording
from bot.agent import lessons
from bot.agent.agent import Agent
from bot.agent.answer import Answer, Question
from bot.agent.slots import Slots
from bot.routing.router import Route, Router
from bot.skills.arguments import INVALID
from bot.skills.calls import Caller
from bot.skills.gate import Gate
from bot.skills.results import table_rows

_MAYBE_MISREAD = (INVALID, "not_found")  # the direct path may have taken the wrong words for a value


class Answerer:
    def __init__(self, gate: Gate, router: Router, agent: Agent | None, timezone: tzinfo) -> None:
        """There is an `agent` only where a model is configured."""
        self._gate = gate
        self._router = router
        self._agent = agent
        self._timezone = timezone

    def answer(self, question: Question, caller: Caller, slots: Slots, model_refusal: str = "") -> Answer:
        """Stores nothing but the audit of its calls: what it would keep is in the answer.

        A `model_refusal` is said in place of any answer that would need the model.
        """
        now, before = datetime.now(self._timezone), "".join(pair["question"] for pair in slots.history_pairs[-1:])
        route = self._router.route(question.text, self._gate.usable_by(caller.person), now, slots.task_context, before)
        answer = Answer(candidates=[skill.name for skill in route.candidates])
        with recording(answer.exchanges), lessons.collecting(answer.lessons):
            is_direct = route.direct and not (model_refusal and self._uses_model(route.direct[0]))
            if is_direct and self._directly(route, caller, answer):
                return answer
            if self._agent is None:
                answer.text, answer.unanswered = route.without_model, True
            elif model_refusal:
                answer.text, answer.memorable, answer.unanswered = model_refusal, False, True
            else:
                self._agent.answer(question, route, caller, slots, now, answer)
        return answer

    def _uses_model(self, name: str) -> bool:
        skill = self._gate.catalog.skills[name]
        reached = self._gate.connections.seen_by(skill.built_in)
        return any(isinstance(reached.get(each), Model) for each in skill.manifest.connections)

    def _directly(self, route: Route, caller: Caller, answer: Answer) -> bool:
        assert route.direct
        started = time.monotonic()
        call = self._gate.call(*route.direct, caller)
        if call.result and (self._agent or route.is_a_guess):
            found_nothing = route.has_free_text and table_rows(call.result) == []
            if found_nothing or call.result.error_code in _MAYBE_MISREAD:
                return False
        answer.add(call, started)
        answer.hidden = call.hidden
        if call.result:
            source = answer.source_line(self._gate.catalog.skills, by_model=False)
            answer.text = (call.result.message or "没有查到内容。") + source
        return True
