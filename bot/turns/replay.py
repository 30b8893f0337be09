"""A recorded turn, asked again of today's prompts and skills. It stores nothing and sends nothing."""

import difflib
import json
import time

from bot.agent.answer import Question
from bot.agent.slots import Slots
from bot.people.identity import Identity
from bot.skills.calls import Audience, Caller
from bot.turns.answering import Answerer
from bot.turns.traces import Trace, trace_of


def replay(answerer: Answerer, identity: Identity, seconds: float, then: Trace) -> Trace:
    """With the memory that the turn had, and the rights that its asker has now. Raises TurnedAwayError."""
    slots = Slots(**then["memory"])
    caller = Caller(
        identity.by_key(then["user_key"]),
        Audience(then["in_group"], frozenset(then["opened"])),
        deadline=time.monotonic() + seconds,
        rows=slots.rows,
        subject=slots.subject,
        earlier=slots.earlier,
        can_ask=True,
        audited=False,
    )
    return trace_of(answerer.answer(Question(then["question"], then["quoted"]), caller, slots))


def difference(then: Trace, now: Trace, prompts: bool) -> list[str]:
    """A unified diff of the calls and the reply, and of the first prompt if that is wanted."""
    return list(difflib.unified_diff(_lines(then, prompts), _lines(now, prompts), "recorded", "now", lineterm=""))


def _lines(trace: Trace, prompts: bool) -> list[str]:
    lines = [f"model calls: {len(trace['model_calls'])}"]
    for exchange in trace["model_calls"][:prompts]:
        lines += [f"prompt: {line}" for message in exchange["messages"] for line in message["content"].splitlines()]
        lines += [f"tool: {_as_text(tool['function'])}" for tool in exchange["tools"]]
    for call in trace["calls"]:
        outcome = "proposed" if call["result"] is None else call["result"]["error_code"] or "ok"
        lines.append(f"call: {call['skill']} {_as_text(call['args'])} -> {outcome}")
    return lines + [f"reply: {line}" for line in trace["reply"].splitlines() if line]


def _as_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)  # MySQL reorders a JSON column's keys
