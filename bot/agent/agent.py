"""Chooses how a question is answered: directly, by the model, or with the nearest questions."""

from datetime import datetime, tzinfo

from adapters.model import Model
from bot.agent import prompting
from bot.agent.answer import Answer
from bot.agent.loop import Loop
from bot.agent.routing import Router
from bot.memory import Slots
from bot.sdk import escape
from bot.skills.arguments import INVALID
from bot.skills.context import Caller
from bot.skills.gate import Gate

_MAYBE_MISREAD = (INVALID, "not_found")  # the direct path may have taken the wrong words for a value


class Agent:
    def __init__(self, gate: Gate, router: Router, model: Model | None, max_steps: int, timezone: tzinfo) -> None:
        self._gate = gate
        self._model = model
        self._max_steps = max_steps
        self._timezone = timezone
        self._router = router

    def answer(self, question: str, caller: Caller, slots: Slots) -> Answer:
        now = datetime.now(self._timezone)
        routing = self._router.route(question, self._gate.usable_by(caller.person), now, slots.task_context)
        candidates = routing.candidates
        answer = Answer(candidates=[skill.name for skill in candidates])
        if routing.direct:
            call = self._gate.call(*routing.direct, caller)
            if self._model is None or call.result is None or call.result.error_code not in _MAYBE_MISREAD:
                answer.calls.append(call)
                manifest = self._gate.catalog.skills[call.skill].manifest
                answer.hidden = manifest.hide_from_model
                answer.text = (call.result.message or "没有查到内容。") if call.result else ""
                if call.result and call.result.success and not call.result.files and call.skill != "show_help":
                    answer.text += f"\n\n来源：{escape(manifest.title)}"
                return answer
        if self._model is None:
            answer.text = routing.without_model
        else:
            messages = prompting.opening(question, slots, now, caller.in_group)
            Loop(self._model, self._gate, caller, answer).run(messages, prompting.tools(candidates), self._max_steps)
        return answer
