"""Chooses how a question is answered: directly, by the model, or with the nearest questions."""

from datetime import datetime, tzinfo

from adapters.model import Model
from bot.agent import direct, prompting
from bot.agent.answer import Answer
from bot.agent.loop import Loop
from bot.agent.routing import Router
from bot.memory import Slots
from bot.sdk import escape
from bot.skills.arguments import INVALID
from bot.skills.catalog import Skill
from bot.skills.context import Caller
from bot.skills.gate import Gate

_CANDIDATES = 8
_MAYBE_MISREAD = (INVALID, "not_found")  # the direct path may have taken the wrong words for a value


class Agent:
    def __init__(self, gate: Gate, model: Model | None, max_steps: int, timezone: tzinfo) -> None:
        self._gate = gate
        self._model = model
        self._max_steps = max_steps
        self._timezone = timezone
        self._router = Router(gate.catalog.skills.values())

    def answer(self, question: str, caller: Caller, slots: Slots) -> Answer:
        ranked = self._router.rank(question, self._gate.usable_by(caller.person))[:_CANDIDATES]
        candidates = [skill for skill, _ in ranked]
        answer = Answer(candidates=[skill.name for skill in candidates])
        if matched := direct.match(question, candidates):
            call = self._gate.call(matched[0].name, matched[1], caller)
            if self._model is None or call.result is None or call.result.error_code not in _MAYBE_MISREAD:
                answer.calls.append(call)
                answer.text = (call.result.message or "没有查到内容。") if call.result else ""
                return answer
        if self._model is None:
            answer.text = _suggestions([skill for skill, score in ranked if score])
        else:
            messages = prompting.opening(question, slots, datetime.now(self._timezone), caller.in_group)
            Loop(self._model, self._gate, caller, answer).run(messages, prompting.tools(candidates), self._max_steps)
        return answer


def _suggestions(nearest: list[Skill]) -> str:
    examples = [f"- {escape(example)}" for skill in nearest for example in skill.manifest.plain_examples[:1]]
    if not examples:
        return "这句话我没有理解。发送“帮助”，可以看到我会做的事。"
    return "\n".join(["这句话我没有完全理解，你可以这样问：", *examples[:3]])
