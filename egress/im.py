"""Blocks as the Markdown subset that a chat client shows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from egress import layout
from egress.compose import link_target
from egress.document import Block, Code, Heading, Item, ItemList, Line, Paragraph, Quote, Rule, Span, Table, text_of
from egress.guard import unlinkable
from egress.policy import Policy
from egress.split import Group, chop, pack, size


@dataclass(frozen=True)
class Dialect:
    limit: int  # UTF-8 bytes in one message
    line_break: str = "\n"
    italic: bool = False
    inline_code: bool = False
    rich: bool = False  # shows tables, lists, rules and fenced code
    plain: bool = False  # shows no Markdown at all

    def __call__(self, blocks: list[Block], policy: Policy) -> list[str]:
        return pack(Group("\n\n", [_block(block, self) for block in blocks]), self.limit)


# No platform documents an escape, so syntax inside text becomes its full-width twin.
_ACTIVE = re.compile(
    r"<(?=[A-Za-z/!?]|[!-;=?-~]{0,64}@)|(?<=\])[(:]|(?<=\*)\*|\*(?=\*)|`|~(?=~)|(?<=~)~|&(?=#?\w{1,8};)"
    r"|(?:(?<=dtmd)|(?<=dingtalk)|(?<=wxwork)|(?<=javascript)):",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"\\(?![^\W_]| )")
_EMPHASIS = re.compile(r"(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|" + _ESCAPE.pattern)
_OPENS_A_BLOCK = re.compile(r"^( *+)(#(?=#* )|>|[-+*](?= )|[-=](?=[-= ]*$))")
_EDGES = re.compile(r"(\W*+)(.*\w)(.*)", re.DOTALL)
_MARKUP_ROOM = 64  # bytes kept free for the marks around one piece of a long span


def inert(text: str) -> str:
    """`text` with nothing left that a client would act on."""
    return _ACTIVE.sub(_full_width, unlinkable(text))


def _full_width(match: re.Match[str]) -> str:
    return "".join(character if character == " " else chr(ord(character) + 0xFEE0) for character in match[0])


def _block(block: Block, dialect: Dialect) -> Group:
    def lines(content: list[Line], prefix: str = "") -> Group:
        return Group(dialect.line_break, [_line(line, dialect, "" if dialect.plain else prefix) for line in content])

    match block:
        case Paragraph():
            return lines(block.lines)
        case Heading():
            return lines([block.line], "#" * block.level + " ")
        case Quote():
            return lines(block.lines, "> ")
        case Code() if dialect.rich:
            code = [Group("", [*chop(line, dialect.limit - _MARKUP_ROOM)]) for line in inert(block.text).split("\n")]
            return Group("\n", [*code], head="```\n", tail="\n```")
        case Code():
            return lines([[Span(line)] for line in block.text.split("\n")])
        case ItemList() if dialect.rich:
            return Group("\n", [_native_item(item, dialect) for item in block.items])
        case ItemList():
            return Group(dialect.line_break, [lines(layout.item_lines(item)) for item in block.items])
        case Table():
            return _native_table(block, dialect) or Group("\n\n", [*map(lines, layout.table_entries(block))])
        case Rule():
            return Group("", ["---" if dialect.rich else layout.RULE])


def _native_item(item: Item, dialect: Dialect) -> Group:
    indent = "    " * min(item.depth, 6)
    marker = "- " if item.number is None else f"{item.number}. "
    prefixes = [indent + marker] + [indent + " " * len(marker)] * (len(item.lines) - 1)
    return Group(
        dialect.line_break, [_line(line, dialect, prefix) for line, prefix in zip(item.lines, prefixes, strict=True)]
    )


def _native_table(table: Table, dialect: Dialect) -> Group | None:
    """None where there are no tables, or where a row would not fit in a message under its header."""
    if not dialect.rich or not table.rows:
        return None

    def row(cells: list[Line]) -> str:
        return "| " + " | ".join("".join(_pieces(cell, dialect)).replace("|", "｜") for cell in cells) + " |"

    head = f"{row(table.header)}\n|{' --- |' * len(table.header)}\n"
    rows = [row(cells) for cells in table.rows]
    room = dialect.limit - size(head)
    return Group("\n", [*rows], head) if room >= max(dialect.limit // 2, *map(size, rows)) else None


def _line(line: Line, dialect: Dialect, prefix: str) -> Group:
    first, *rest = _pieces(line, dialect) or [""]
    return Group("", [prefix + _OPENS_A_BLOCK.sub(_full_width, first), *rest])


def _pieces(line: Line, dialect: Dialect) -> list[str]:
    """The line's markup, in pieces that are each whole and fit in a message."""
    limit = dialect.limit - _MARKUP_ROOM
    spans = _merged(_as_shown(span, dialect, limit) for span in line)
    pieces: list[str] = []
    for span in _merged(_marks_on_words(spans)) if dialect.italic else spans:
        if span.href:
            if pieces and pieces[-1].endswith("!"):  # together they would be an image
                pieces[-1] = pieces[-1][:-1] + "！"
            pieces.append(_spelt_out(span) if dialect.plain else _link(span))
            continue
        text = inert(span.text)
        if not span.code:
            text = (_EMPHASIS if dialect.italic or span.bold else _ESCAPE).sub(_full_width, text)
        pieces += [_styled(piece, span) for piece in chop(text, limit)]
    return pieces


def _as_shown(span: Span, dialect: Dialect, limit: int) -> Span:
    """With only the styles that this channel has. Links and code take no other."""
    if span.href:
        return Span(span.text, href=span.href) if size(_link(span)) <= limit else Span(f"{span.text}（{span.href}）")
    if dialect.plain:
        return Span(span.text)
    if span.code and dialect.inline_code:
        return Span(span.text, code=True)
    return Span(span.text, span.bold, span.italic and dialect.italic)


def _merged(spans: Iterable[Span]) -> Line:
    """Joins neighbours that look alike, so that no syntax can form across their border."""
    merged: Line = []
    runs = groupby((span for span in spans if span.text), lambda span: (span.bold, span.italic, span.code, span.href))
    for style, run in runs:
        merged += run if style[-1] else [Span(text_of(list(run)), *style)]
    return merged


def _marks_on_words(spans: Line) -> Iterator[Span]:
    """Full Markdown does not see `**注意：**这是` as bold, so there the colon goes outside the marks."""
    for before, span, after in zip([Span(""), *spans], spans, [*spans[1:], Span("")], strict=False):
        if not (span.bold or span.italic) or not (before.text[-1:].isalnum() or after.text[:1].isalnum()):
            yield span
        elif edges := _EDGES.match(span.text):
            yield from (Span(edges[1]), span._replace(text=edges[2]), Span(edges[3]))
        else:
            yield Span(span.text)


def _spelt_out(link: Span) -> str:
    """Spaces tell a client where the address begins and ends."""
    return f"{'' if link.text == link.href else inert(link.text)} {link_target(link.href)} "


def _link(span: Span) -> str:
    target = link_target(span.href)
    label = target if span.text == span.href else re.sub(r"[\[\]\\*<]", _full_width, inert(span.text))
    return f"[{label}]({target})"


def _styled(text: str, span: Span) -> str:
    """Marks hug the text, since `** bold **` is not bold."""
    mark = "`" if span.code else "*" * (2 * span.bold + span.italic)
    core = text.strip()
    return text.replace(core, f"{mark}{core}{mark}", 1) if core else text
