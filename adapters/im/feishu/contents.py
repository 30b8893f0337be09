"""The words and the file in a Feishu message, or in one that it quotes or forwards."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from adapters.im.base import ReplyRoute
from adapters.im.brought import SPOKEN, as_one
from adapters.im.mentions import MENTION_END

_PLACEHOLDER = re.compile(r"@_user_\d+|@_all")
_WORDS = ("title", "text", "content", "summary", "name")
_DEEPEST = 40


@dataclass(frozen=True)
class Content:
    words: str = ""
    file: ReplyRoute = field(default_factory=dict)  # what `download` needs
    is_own: bool = True  # the sender wrote or said the words, and did not pass them on


def read(message_id: str, kind: str, packed: str, names: Mapping[str, str]) -> Content:
    """`packed` is the message's JSON, and `names` says whom each of its placeholders mentions."""

    def named(text: str) -> str:
        return _PLACEHOLDER.sub(lambda key: f"@{known[key[0]]}{MENTION_END}" if key[0] in known else key[0], text)

    def file(key: str, **about: str) -> ReplyRoute:
        return {"file": key, "file_in": message_id, **about}

    known = {"@_all": "所有人", **names}
    try:
        content = from_json(packed)
    except ValueError:
        return Content()
    match kind, content:
        case "text", {"text": str(text)}:
            return Content(named(text))
        case "post", dict():
            title, lines = _post(content)
            text = "\n".join(filter(None, [title, *("".join(map(_inline, line)) for line in lines)]))
            pictures = [str(part["image_key"]) for line in lines for part in line if part.get("tag") == "img"]
            return Content(named(text), as_one([file(key, media="picture") for key in pictures]))
        case "file", {"file_key": str(key), "file_name": str(name)}:
            return Content(file=file(key, name=name))
        case "image", {"image_key": str(key)}:
            return Content(file=file(key, media="picture"))
        case "audio", {"speech_to_text": str(said)} if said.strip():  # not documented, and not in every tenant
            return Content(said, SPOKEN)
        case "audio", {"file_key": str(key)}:
            return Content(file=file(key, media="voice"))
        case (("interactive" | "location" | "todo" | "share_calendar_event"), _):
            return Content(named("\n".join(filter(str.strip, _words(content, _DEEPEST)))), is_own=False)
    return Content()


def _post(content: dict[str, Any]) -> tuple[str, list[list[dict[str, Any]]]]:
    """The title and lines of rich text, which may lie under the name of its language."""
    for post in [content, *content.values()]:
        match post:
            case {"content": list(lines)}:
                kept = [[part for part in line if _is_whole(part)] for line in lines if isinstance(line, list)]
                return str(post.get("title") or ""), kept
    return "", []


def _is_whole(part: Any) -> bool:
    return isinstance(part, dict) and (part.get("tag") != "img" or "image_key" in part)


def _inline(part: dict[str, Any]) -> str:
    match part:
        case {"tag": "at", "user_id": str(key)} if _PLACEHOLDER.fullmatch(key):
            return key
        case {"tag": "at"}:
            return f"@{part.get('user_name') or ''}{MENTION_END}"
        case {"tag": "a", "text": str(text), "href": str(address)} if text != address:
            return f"{text}（{address}）"
    return str(part.get("text") or "")


def _words(node: Any, depth: int) -> Iterator[str]:
    """All the text in a card's tree, with a line for each row of a table."""
    match node:
        case {"tag": "table", "columns": [*columns], "rows": [*rows]}:
            labels = {str(each.get("name")): each.get("display_name") for each in columns if isinstance(each, dict)}
            for row in [labels, *(row for row in rows if isinstance(row, dict))]:
                yield " | ".join(str(row.get(name) or "") for name in labels)
        case dict() if depth:
            for key, value in node.items():
                if key not in ("config", "behaviors", "value"):
                    yield from [value] if key in _WORDS and isinstance(value, str) else _words(value, depth - 1)
        case list() if depth:
            for item in node:
                yield from _words(item, depth - 1)
