"""Packing text into messages of limited size, breaking at the widest boundary that works."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Group:
    """Parts that stay in one message if they fit in one."""

    separator: str
    parts: list["Group | str"]

    def __str__(self) -> str:
        return self.separator.join(map(str, self.parts))


def size(text: str) -> int:
    return len(text.encode())


def chop(text: str, limit: int) -> Iterator[str]:
    """`text` in pieces of at most `limit` UTF-8 bytes, never cut inside a character."""
    data = text.encode()
    start = 0
    while start < len(data):
        piece = data[start : start + limit].decode(errors="ignore")
        start += size(piece)
        yield piece


def pack(group: Group, limit: int) -> list[str]:
    """The fewest messages that keep the order. Every string in `group` must itself fit the limit."""
    messages: list[list[str]] = []
    room = 0
    for separator, text in _fitting(group, limit, ""):
        needed = size(separator) + size(text)
        if messages and needed <= room:
            messages[-1] += [separator, text]
            room -= needed
        else:
            messages.append([text])
            room = limit - size(text)
    return [text for message in messages if (text := "".join(message)).strip()]


def _fitting(part: Group | str, limit: int, separator: str) -> Iterator[tuple[str, str]]:
    text = str(part)
    if isinstance(part, str) or size(text) <= limit:
        yield separator, text
        return
    for index, child in enumerate(part.parts):
        yield from _fitting(child, limit, part.separator if index else separator)
