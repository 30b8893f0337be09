"""What the model is shown. Stable parts come first, so that providers' prefix caches hit."""

import json
from datetime import datetime
from typing import Any

from adapters.model import Message
from bot.memory import Slots
from bot.sdk import Result
from bot.skills.catalog import Skill
from prompts import prompt

LONGEST_RESULT = 6000


def opening(question: str, slots: Slots, now: datetime, in_group: bool) -> list[Message]:
    messages: list[Message] = [{"role": "system", "content": prompt("system")}]
    for pair in slots.history_pairs:
        messages += [{"role": "user", "content": pair["question"]}, {"role": "assistant", "content": pair["answer"]}]
    rows = [] if slots.tool_result.get("hidden") else slots.rows
    recent = {**slots.task_context, "rows": {number: row.label for number, row in enumerate(rows, start=1)}}
    asked = prompt(
        "question",
        now=f"{now:%Y-%m-%d %H:%M %A}",
        asker=slots.profile_summary,
        place="a group chat" if in_group else "a private chat",
        context="\n" + prompt("context", data=_as_data(recent)) if slots.task_context else "",
        question=question,
    )
    return [*messages, {"role": "user", "content": asked}]


def tools(skills: list[Skill]) -> list[dict[str, Any]]:
    return [
        {
            "type": "function",
            "function": {
                "name": skill.name,
                "description": f"{skill.manifest.description}\n{skill.notes}".strip(),
                "parameters": skill.manifest.parameters,
            },
        }
        for skill in sorted(skills, key=lambda skill: skill.name)
    ]


def tool_message(call_id: str, result: Result) -> Message:
    content = {key: value for key, value in result.as_json().items() if value is not None}
    if result.data == result.message:
        del content["data"]
    return {"role": "tool", "tool_call_id": call_id, "content": _as_data(content)}


def _as_data(content: dict[str, Any]) -> str:
    text = json.dumps(content, ensure_ascii=False).replace("<", "\\u003c")  # so that it cannot close its own tag
    if len(text) > LONGEST_RESULT:
        text = f"{text[:LONGEST_RESULT]}… (cut: {len(text) - LONGEST_RESULT} more characters)"
    return prompt("data", content=text)
