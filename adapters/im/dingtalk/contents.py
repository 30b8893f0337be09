"""The words and the file in a DingTalk message, or in one that it quotes.

Only text, rich text, pictures, voice and files are documented. Other shapes are as open-source robots report them.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from adapters.im.base import ReplyRoute
from adapters.im.brought import SPOKEN
from adapters.im.mentions import MENTION_END

_MENTION = re.compile(r"@\S{1,32}")  # a part of its own, with nothing to divide it from the next
_WORDS = ("title", "text", "content", "markdown", "message", "value", "recognition", "fileName", "messageUrl")
_PACKED = ("content", "chatRecord", "cardContent")  # may be JSON in a string
_SPEAKER = ("senderName", "senderNick")
_DEEPEST = 40


def unpacked(content: Any) -> Any:
    """An object or a list, also where it came as JSON in a string."""
    if isinstance(content, str) and content.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return from_json(content)
    return content


def typed(kind: str, text: Any, content: Any) -> str | None:
    """What the sender wrote or said, if the message is of a kind that people write themselves."""
    match kind, text, content:
        case "audio", _, {"recognition": str(said)}:
            return said
        case "richText" | "reply", _, {"richText": list(parts)}:
            texts = (str(part.get("text") or "") for part in parts if isinstance(part, dict))
            return "".join(each + MENTION_END if _MENTION.fullmatch(each) else each for each in texts) or None
        case "text" | "reply" | "markdown", _, _:
            found = [each for holder in (text, content) for each in _own_text(holder)]
            return max(found, key=lambda each: bool(each.strip()), default=None)
    return None


def words(node: Any) -> str:
    """All the text in it, be it rich text in parts, a card's tree or a record of a chat."""
    return "\n".join(filter(str.strip, _words(node, _DEEPEST)))


def file_route(content: Any) -> ReplyRoute:
    """What `download` needs, if this is a file. A quoted one may come without its code."""
    match unpacked(content):
        case {"fileName": str(name)} as file:
            return {"file": str(file.get("downloadCode") or ""), "name": name}
    return {}


def picture_routes(kind: str, content: Any) -> list[ReplyRoute]:
    """What `download` needs for a picture, or for each one in rich text."""
    match kind, unpacked(content):
        case "picture", dict(picture):
            parts = [picture]
        case _, {"richText": list(rich)}:
            parts = [part for part in rich if isinstance(part, dict)]
        case _:
            parts = []
    codes = (part.get("downloadCode") for part in parts)
    return [{"file": code, "name": "", "media": "picture"} for code in codes if code and isinstance(code, str)]


def voice_route(kind: str, content: Any) -> ReplyRoute:
    """Marks a transcript as one. Without a transcript, it is what `download` needs for the recording."""
    match kind, content:
        case "audio", {"recognition": str(said)} if said.strip():
            return SPOKEN
        case "audio", {"downloadCode": str(code)}:
            return SPOKEN | {"file": code, "name": ""}
    return {}


def _own_text(holder: Any) -> list[str]:
    values = [holder.get("content"), holder.get("text")] if isinstance(holder, dict) else [holder]
    return [value for value in values if isinstance(value, str)]


def _words(node: Any, depth: int) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, list) and depth:
        for item in node:
            yield from _words(item, depth - 1)
    elif isinstance(node, dict) and depth and node.get("msgType") != "picture":
        said = [line for key, value in node.items() for line in _field(key, value, depth - 1)]
        speaker = next((node[key] for key in _SPEAKER if node.get(key)), None)
        if not said and isinstance(summary := node.get("summary"), str) and summary != "[]":
            said = [summary]  # all that a quoted record of a chat may have
        yield from [f"{speaker}：{' '.join(said)}"] if speaker and said else said


def _field(key: str, value: Any, depth: int) -> list[str]:
    inner = unpacked(value) if key in _PACKED else value
    found = list(_words(inner, depth)) if isinstance(inner, dict | list) else []
    return found or ([value] if key in _WORDS and isinstance(value, str) else [])
