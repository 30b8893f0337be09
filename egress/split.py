"""Packing text into messages of limited size, breaking at the widest boundary that works."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_JOINS_BACKWARDS = "\u0300-\u036f\u200d\u20e3\ufe0f\U0001f3fb-\U0001f3ff"  # accents, and the parts of one emoji
_BREAKS = [
    re.compile(r".*[。！？；]", re.DOTALL),
    re.compile(r".*[，、\s]", re.DOTALL),
    re.compile(f".*[^\u200d0-9A-Za-z.,](?=[^{_JOINS_BACKWARDS}])", re.DOTALL),
]


@dataclass(frozen=True)
class Group:
    """Parts that stay in one message if they fit in one. If not, each message has the `head` and the `tail`."""

    separator: str
    parts: list["Group | str"]
    head: str = ""
    tail: str = ""

    def __str__(self) -> str:
        return self.head + self.separator.join(map(str, self.parts)) + self.tail


_UNFRAMED = Group("", [])


def size(text: str) -> int:
    return len(text.encode())


def chop(text: str, limit: int) -> Iterator[str]:
    """`text` in pieces of at most `limit` UTF-8 bytes, cut after a sentence, a word or at worst a character."""
    data = text.encode()
    start = 0
    while start < len(data):
        piece = data[start : start + limit].decode(errors="ignore")
        if start + limit < len(data):
            breaks = (found.end() for pattern in _BREAKS if (found := pattern.match(piece, len(piece) // 2)))
            piece = piece[: next(breaks, None)]
        start += size(piece)
        yield piece


def pack(group: Group, limit: int) -> list[str]:
    """The fewest messages that keep the order. Every string in `group` must fit the limit, with its head and tail."""
    messages: list[list[str]] = []
    room = 0
    open_frame = None
    for separator, text, frame in _fitting(group, limit, "", _UNFRAMED):
        framed = frame.head + text + frame.tail
        needed = size(separator) + size(text if frame is open_frame else framed)
        if not messages or needed > room:
            messages.append([frame.head, text, frame.tail])
            room = limit - size(framed)
        else:
            if frame is open_frame:
                messages[-1][-1:] = [separator, text, frame.tail]
            else:
                messages[-1] += [separator, frame.head, text, frame.tail]
            room -= needed
        open_frame = frame
    return [text for message in messages if (text := "".join(message).strip(" \n")).strip()]


def _fitting(part: Group | str, limit: int, separator: str, frame: Group) -> Iterator[tuple[str, str, Group]]:
    text = str(part)
    if isinstance(part, str) or size(frame.head + text + frame.tail) <= limit:
        yield separator, text, frame
        return
    for index, child in enumerate(part.parts):
        yield from _fitting(child, limit, part.separator if index else separator, part if part.head else frame)
