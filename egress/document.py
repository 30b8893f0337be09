"""A parsed reply. It is flat on purpose: no chat client shows deep nesting, and renderers stay simple."""

from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """A run of text in one style. `text` is always literal."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    href: str = ""


Line = list[Span]


@dataclass(frozen=True)
class Paragraph:
    lines: list[Line]


@dataclass(frozen=True)
class Heading:
    level: int
    line: Line


@dataclass(frozen=True)
class Quote:
    lines: list[Line]


@dataclass(frozen=True)
class Item:
    depth: int
    number: int | None
    lines: list[Line]


@dataclass(frozen=True)
class ItemList:
    items: list[Item]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Table:
    header: list[Line]
    rows: list[list[Line]]  # a row may have fewer cells than the header, never more


@dataclass(frozen=True)
class Rule:
    pass


Block = Paragraph | Heading | Quote | ItemList | Code | Table | Rule


def text_of(line: Line) -> str:
    return "".join(span.text for span in line)
