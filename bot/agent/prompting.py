"""What the model is shown. Stable parts come first, so that providers' prefix caches hit."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from adapters.model import Message
from bot.agent.answer import Question
from bot.agent.check import leaves
from bot.agent.slots import Slots
from bot.agent.toolbox import size
from bot.language.dates import WEEKDAYS
from bot.sdk import Result
from prompts import prompt

LONGEST_RESULT = 6000

_LONGEST_LABEL = 24
_LINKED = re.compile(r"(?<!\\)\[((?:\\.|[^\\\]\n])+)\]\(https?://[^\s)]+\)")


def opening(
    question: Question, slots: Slots, lessons: Sequence[str], now: datetime, in_group: bool, room: int
) -> list[Message]:
    """What is remembered and learnt takes `room` characters at most."""
    advice = [prompt("lessons", lessons="\n".join(f"- {lesson}" for lesson in lessons))] if lessons else []
    if size(advice) > room // 2:
        return opening(question, slots, lessons[:-1], now, in_group, room)
    quoted = [prompt("quoted", data=as_data(question.quoted))] if question.quoted else []
    asked = prompt(
        "question",
        asker=slots.profile_summary,
        place="a group chat" if in_group else "a private chat",
        context="".join(
            f"\n{part}" for part in [*_memory(question.text, slots, room - size(advice)), *advice, *quoted]
        ),
        now=f"{now:%Y-%m-%d %H:%M} 周{WEEKDAYS[now.weekday()]}",
        question=question.text,
    )
    return [{"role": "system", "content": prompt("system")}, {"role": "user", "content": asked}]


def _memory(question: str, slots: Slots, room: int) -> list[str]:
    """The slots that matter most, as far as they fit.

    History is data, not assistant messages: it quotes stored text, and DeepSeek refuses one without its reasoning.
    """
    kept: dict[str, Any] = dict.fromkeys(["wishes", "summary", "history", "last_call", "rows"])

    def rendered() -> list[str]:
        filled = {name: value for name, value in kept.items() if value}
        return [prompt("context", data=as_data(filled))] if filled else []

    def keep(name: str, value: Any) -> bool:
        before, kept[name] = kept[name], value
        if size(rendered()) > room:
            kept[name] = before
        return kept[name] is value

    pairs = slots.history_pairs
    keep("wishes", slots.constraints)
    keep("last_call", slots.task_context) or keep("last_call", {"skill": slots.task_context.get("skill")})
    keep("history", [exchange(pair, 400) for pair in pairs[-1:]]) or keep("history", [exchange(pairs[-1], 60)])
    keep("summary", slots.summary)
    if _points_at_rows(question) and not slots.tool_result.get("hidden"):
        labels = [f"{number} {row.label[:_LONGEST_LABEL]}" for number, row in enumerate(slots.rows, start=1)]
        keep("rows", labels) or keep("rows", labels[:10]) or keep("rows", labels[:5])
    for pair in reversed(pairs[:-1]):
        if not keep("history", [exchange(pair, 80), *(kept["history"] or [])]):
            break
    return rendered()


def _points_at_rows(question: str) -> bool:
    return any(word in question for word in "第这那哪它刚上最其")


def exchange(pair: dict[str, Any], longest: int) -> list[str]:
    """A table is left out: its figures must be fetched again in any case."""
    answer = pair["answer"].partition("\n|")[0].partition("\n\n来源：")[0].strip()
    return [text if len(text) <= longest else f"{text[:longest]}…" for text in (pair["question"], answer)]


def tool_message(call_id: str, content: dict[str, Any]) -> Message:
    return {"role": "tool", "tool_call_id": call_id, "content": as_data(content)}


def search_message(call_id: str, found: dict[str, Any]) -> Message:
    """Our advice stands outside the data, where the model takes no instruction."""
    return {"role": "tool", "tool_call_id": call_id, "content": f"{as_data(found)}\n{prompt('find_tools_result')}"}


def instructions_message(call_id: str, text: str) -> Message:
    """An Agent Skill's text is the operator's choice, so it too stands outside the data."""
    return {"role": "tool", "tool_call_id": call_id, "content": prompt("instructions", text=text)}


def shown(result: Result, reference: int) -> dict[str, Any]:
    """A result for the model. Data that its message already shows is not sent twice, and a link is only its words."""
    if not result.success:
        return {"ref": f"[[{reference}]]", "error_code": result.error_code, "message": result.message}
    content: dict[str, Any] = {"ref": f"[[{reference}]]", "message": _LINKED.sub(r"\1", result.message)}
    if result.files:
        content["attached"] = [file.name for file in result.files]
    message = result.message.replace("\\", "")

    def adds(data: Any) -> bool:
        return any(str(value) not in message for _, value in leaves(data))

    if len(content["message"]) < LONGEST_RESULT and adds(data := result.data):
        content["data"] = {key: part for key, part in data.items() if adds(part)} if isinstance(data, dict) else data
    return content


def as_data(content: Any) -> str:
    text = json.dumps(content, ensure_ascii=False).replace("<", "\\u003c")  # so that it cannot close its own tag
    if len(text) > LONGEST_RESULT:
        text = f"{text[:LONGEST_RESULT]}… (cut: {len(text) - LONGEST_RESULT} more characters)"
    return prompt("data", content=text)
