"""Replies as Feishu cards. A message is Markdown that fits one card, and `card` draws it with Feishu's own tables."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from egress import layout
from egress.document import Block, Heading, Line, Paragraph, Span, Table, text_of
from egress.im import Dialect
from egress.policy import DEFAULT, Policy
from egress.split import size

Element = dict[str, Any]

_MOST_TABLES = 3  # five are documented, and cards are reported to fail from four
_MOST_COLUMNS = 50
_PAGE_ROWS = 10
_LONGEST_CELL = 200  # characters; a row's height is capped, which would hide the rest
_LONGEST_CAPTION = 200  # bytes
_LARGEST_HEADING = 4  # the levels above it are set like a poster
_ESCAPED = 4  # the most that one byte can grow, as JSON inside JSON
_FRAME_BYTES = 1000  # of the request around a card's elements

_CELLS = Dialect(limit=2**30, italic=True, rich=True)
_TABLE = re.compile(r"^(\| .* \|\n\|(?: --- \|)+(?:\n\| .* \|)+)$", re.MULTILINE)
_LOOKS_LIKE_A_TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*-)[ >|:-]+$", re.MULTILINE)
_HAS_MARKUP = re.compile(r"\*|\]\(")
_MARKS = re.compile(r"\]\([^)]*\)|[*#>\[`|]")


@dataclass(frozen=True)
class _Piece:
    markdown: str
    weight: int  # bytes that it adds to a request
    is_table: bool = False


@dataclass(frozen=True)
class Cards:
    """A renderer whose messages each fit one card."""

    limit: int  # bytes in one request

    def __call__(self, blocks: list[Block], policy: Policy) -> list[str]:
        room = self.limit - _FRAME_BYTES
        messages: list[list[_Piece]] = []
        for piece in _pieces(blocks, room):
            if messages and _fit([*messages[-1], piece], room):
                messages[-1].append(piece)
            elif messages and _ends_with_its_caption(messages[-1], piece):
                messages.append([messages[-1].pop(), piece])
            else:
                messages.append([piece])
        return ["\n\n".join(piece.markdown for piece in message) for message in messages]


def card(message: str) -> Element:
    """The card for one message that `Cards` rendered."""
    parts = enumerate(_TABLE.split(message))
    elements = [_table(part) if index % 2 else markdown(part.strip("\n")) for index, part in parts if part.strip()]
    return frame(elements, summary=" ".join(_MARKS.sub("", message.partition("\n")[0]).split())[:40])


def frame(elements: list[Element], summary: str) -> Element:
    """A card in JSON 2.0. `summary` is what the chat list and a notification show."""
    config = {"update_multi": True, "summary": {"content": summary or "小办"}}
    return {"schema": "2.0", "config": config, "body": {"elements": elements}}


def markdown(content: str) -> Element:
    return {"tag": "markdown", "content": content}


def prose(blocks: list[Block], limit: int = 2**30) -> list[str]:
    """Markdown in which Feishu finds no table, since one there would count against the card's limit."""
    parts = Dialect(limit, italic=True, inline_code=True, rich=True)(blocks, DEFAULT)
    return [_LOOKS_LIKE_A_TABLE_RULE.sub(lambda rule: rule[0].replace("|", "｜"), part) for part in parts]


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _weight(value: Any) -> int:
    """A card travels as a string inside the request's JSON."""
    return size(as_json(as_json(value)))


def _fit(pieces: list[_Piece], room: int) -> bool:
    return sum(piece.weight for piece in pieces) <= room and sum(piece.is_table for piece in pieces) <= _MOST_TABLES


def _ends_with_its_caption(message: list[_Piece], following: _Piece) -> bool:
    last = message[-1]
    return following.is_table and len(message) > 1 and not last.is_table and last.weight <= _LONGEST_CAPTION


def _pieces(blocks: list[Block], room: int) -> Iterator[_Piece]:
    """Each fits a card, with a caption."""
    room -= _LONGEST_CAPTION
    between: list[Block] = []
    for block in blocks:
        match block:
            case Table() if tables := _table_pieces(block, room):
                yield from [*_prose_pieces(between, room), *tables]
                between = []
            case Table():
                between += map(Paragraph, layout.table_entries(block))
            case Heading():
                between.append(replace(block, level=max(block.level, _LARGEST_HEADING)))
            case _:
                between.append(block)
    yield from _prose_pieces(between, room)


def _prose_pieces(blocks: list[Block], room: int) -> list[_Piece]:
    longest = (room - _weight(markdown(""))) // _ESCAPED
    return [_Piece(text, _weight(markdown(text))) for text in prose(blocks, longest)]


def _table_pieces(table: Table, room: int) -> list[_Piece]:
    """The rows in as few tables as hold them. Empty if Feishu's table cannot show them whole."""
    cells = (cell for row in [table.header, *table.rows] for cell in row)
    if not table.rows or len(table.header) > _MOST_COLUMNS or any(len(text_of(cell)) > _LONGEST_CELL for cell in cells):
        return []
    labels: list[Line] = [[Span(text_of(cell))] for cell in table.header]  # a column's name takes no markup
    header, rule, *rows = "".join(_CELLS([Table(labels, table.rows)], DEFAULT)).split("\n")
    head = f"{header}\n{rule}"
    empty = _weight(_table(head)) + len(labels) * len("lark_md")
    runs: list[list[str]] = [[]]
    weights = [empty]
    for row in rows:
        weight = _weight(_row(row, len(labels)))
        if empty + weight > room:
            return []
        if weights[-1] + weight > room:
            runs.append([])
            weights.append(empty)
        runs[-1].append(row)
        weights[-1] += weight
    return [_Piece("\n".join([head, *run]), weight, is_table=True) for run, weight in zip(runs, weights, strict=True)]


def _table(text: str) -> Element:
    header, rule, *lines = text.split("\n")
    width = rule.count("---")
    rows = [_row(line, width) for line in lines]
    columns = [
        {
            "name": name,
            "display_name": label,
            "data_type": "lark_md" if any(_HAS_MARKUP.search(row[name]) for row in rows) else "text",
        }
        for name, label in _row(header, width).items()
    ]
    heights = {"row_height": "auto", "row_max_height": "999px"}
    return {"tag": "table", "page_size": _PAGE_ROWS, **heights, "columns": columns, "rows": rows}


def _row(line: str, width: int) -> dict[str, str]:
    cells = zip_longest((f"c{number}" for number in range(width)), line.split("|")[1:-1], fillvalue="")
    return {name: cell.strip() for name, cell in cells}
