"""Blocks for an old web system: a few tags without attributes, short posts, and only what GBK can store."""

import re
import unicodedata
from collections.abc import Iterator
from html import escape
from itertools import groupby

from egress import layout
from egress.document import Block, Code, Heading, ItemList, Line, Paragraph, Quote, Rule, Span, Table
from egress.policy import Policy
from egress.split import Group, chop, pack, size

TAGS = ("p", "br", "b", "strong", "i", "em", "ul", "li", "table", "tr", "th", "td")
SHORTEST_LIMIT = 200

_LOOKALIKES = {"•": "·", "¥": "￥", "€": "EUR", "✅": "√", "✔": "√", "✓": "√", "❌": "×", "✗": "×", "−": "-"}
_MAYBE_NOT_GBK = re.compile("[^\x00-\x7f\u4e00-\u9fa5]")
_MARKUP_ROOM = 48  # bytes kept free for the tags around one piece of a long span


def render(blocks: list[Block], policy: Policy) -> list[str]:
    separator = "" if "p" in policy.legacy_tags else _line_break(policy) * 2
    return pack(Group(separator, [part for block in blocks for part in _block(block, policy)]), policy.legacy_limit)


def _line_break(policy: Policy) -> str:
    return "<br>" if "br" in policy.legacy_tags else "\n"


def _block(block: Block, policy: Policy) -> Iterator[Group]:
    if native := _native(block, policy):
        yield native
        return
    head, tail = ("<p>", "</p>") if "p" in policy.legacy_tags else ("", "")
    separator = "</p><p>" if head and "br" not in policy.legacy_tags else _line_break(policy)
    for lines in _paragraphs(block):
        yield Group(separator, [_line(line, policy) for line in lines], head, tail)


def _paragraphs(block: Block) -> list[list[Line]]:
    match block:
        case Paragraph() | Quote():
            return [block.lines]
        case Heading():
            return [[[Span(span.text, bold=True, href=span.href) for span in block.line]]]
        case Code():
            return [[[Span(line)] for line in block.text.split("\n")]]
        case ItemList():
            return [[line for item in block.items for line in layout.item_lines(item)]]
        case Table():
            return layout.table_entries(block)
        case Rule():
            return [[[Span(layout.RULE)]]]


def _native(block: Block, policy: Policy) -> Group | None:
    """A table or a flat list, if its tags are allowed and each row fits in a post."""

    def wrapped(tag: str, lines: list[Line]) -> str:
        return "".join(f"<{tag}>{_line(line, policy)}</{tag}>" for line in lines)

    tags = policy.legacy_tags
    if isinstance(block, Table) and block.rows and tags >= {"table", "tr", "td"}:
        head, tail = f"<table><tr>{wrapped('th' if 'th' in tags else 'td', block.header)}</tr>", "</table>"
        rows = [f"<tr>{wrapped('td', row)}</tr>" for row in block.rows]
    elif isinstance(block, ItemList) and tags >= {"ul", "li"}:
        if any(item.depth or item.number is not None or len(item.lines) > 1 for item in block.items):
            return None
        head, tail, rows = "<ul>", "</ul>", [wrapped("li", item.lines) for item in block.items]
    else:
        return None
    room = policy.legacy_limit - size(head + tail)
    return Group("", [*rows], head, tail) if room >= max(policy.legacy_limit // 2, *map(size, rows)) else None


def _line(line: Line, policy: Policy) -> Group:
    runs = groupby(line, lambda span: (span.bold, span.italic))
    merged = (Span("".join(map(_spelt_out, spans)), *style) for style, spans in runs)
    return Group("", [piece for span in merged if span.text for piece in _pieces(span, policy)])


def _spelt_out(span: Span) -> str:
    """A link needs an attribute, so its address is written after it."""
    return span.text if span.href in ("", span.text) else f"{span.text}（{span.href}）"


def _pieces(span: Span, policy: Policy) -> Iterator[str]:
    text = _MAYBE_NOT_GBK.sub(lambda found: _in_gbk(found[0]), span.text)
    room = policy.legacy_limit - _MARKUP_ROOM
    for piece in [text] if size(escape(text, quote=False)) <= room else chop(text, room // len("&amp;")):
        html = escape(piece, quote=False)
        for applies, choices in ((span.italic, ("i", "em")), (span.bold, ("b", "strong"))):
            if applies and (tag := next((tag for tag in choices if tag in policy.legacy_tags), None)):
                html = f"<{tag}>{html}</{tag}>"
        yield html


def _in_gbk(character: str) -> str:
    """The character or its nearest twin. A missing letter leaves a box, so that a name is not quietly shortened."""
    plain = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    for candidate in (character, _LOOKALIKES.get(character, character), plain):
        if candidate.encode("gbk", "ignore").decode("gbk") == candidate:
            return candidate
    return "" if unicodedata.category(character) in ("So", "Sk", "Mn", "Me", "Cf") else "□"
