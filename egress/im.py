"""Blocks as the Markdown subset that a chat client shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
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

    def render(self, blocks: list[Block], policy: Policy) -> list[str]:
        return pack(Group("\n\n", [_block(block, self) for block in blocks]), self.limit)


WECOM = Dialect(limit=2048, inline_code=True)
WECOM_BOT = Dialect(limit=20480, line_break="  \n", italic=True, inline_code=True, rich=True)
WECOM_WEBHOOK = replace(WECOM_BOT, limit=4096)  # markdown_v2
# The send API takes 15,000 bytes of JSON, in which a quote or a line break counts twice.
DINGTALK = Dialect(limit=7000, line_break="  \n  ", italic=True)

# Neither platform documents an escape, so syntax inside text becomes its full-width twin.
_ACTIVE = re.compile(
    r"<(?=[A-Za-z@/!?])|(?<=\])[(:]|(?<=\*)\*|\*(?=\*)|`|~(?=~)|&(?=#?\w{1,8};)"
    r"|(?:(?<=dtmd)|(?<=dingtalk)|(?<=wxwork)|(?<=javascript)):",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"(?<! )\*|\*(?=\S)|(?<![^\W_])_|_(?![^\W_])|\\(?![\w ])")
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
        return Group(dialect.line_break, [_line(line, dialect, prefix) for line in content])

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
    spans = list(_merged(line, dialect, limit))
    pieces: list[str] = []
    for index, span in enumerate(spans):
        if span.href:
            if pieces and pieces[-1].endswith(("!", "\\")):  # they would make it an image, or undo it
                pieces[-1] = re.sub(r".\Z", _full_width, pieces[-1])
            pieces.append(_link(span))
            continue
        text = inert(span.text)
        if not span.code and (dialect.italic or span.bold):
            text = _EMPHASIS.sub(_full_width, text)
        before = spans[index - 1].text[-1] if index else ""
        after = spans[index + 1].text[0] if index + 1 < len(spans) else ""
        # Full Markdown does not see `**注意：**这是` as bold, so there the colon goes outside the marks.
        hugs_words = dialect.italic and not span.code and (before.isalnum() or after.isalnum())
        pieces += [_styled(piece, span, hugs_words) for piece in chop(text, limit)]
    return pieces


def _merged(line: Line, dialect: Dialect, limit: int) -> Iterator[Span]:
    """Joins neighbours that look alike on this channel, so that no syntax can form across their border."""

    def shown(span: Span) -> Span:
        too_long = span.href and size(_link(span)) > limit
        return replace(span, text=f"{span.text}（{span.href}）", href="") if too_long else span

    def style(span: Span) -> tuple[bool, bool, bool, str]:
        if span.href or (span.code and dialect.inline_code):
            return False, False, not span.href, span.href
        return span.bold, span.italic and dialect.italic, False, ""

    for shared, spans in groupby((shown(span) for span in line if span.text), style):
        if shared[-1]:
            yield from spans
        else:
            yield Span(text_of(list(spans)), *shared)


def _link(span: Span) -> str:
    target = link_target(span.href)
    label = target if span.text == span.href else re.sub(r"[\[\]\\*<]", _full_width, inert(span.text))
    return f"[{label}]({target})"


def _styled(text: str, span: Span, hugs_words: bool) -> str:
    """Marks hug the text, since `** bold **` is not bold."""
    mark = "`" if span.code else "*" * (2 * span.bold + span.italic)
    core = text.strip()
    if not mark or not core:
        return text
    if hugs_words:
        edges = _EDGES.match(text)
        return f"{edges[1]}{mark}{edges[2]}{mark}{edges[3]}" if edges else text
    return text.replace(core, f"{mark}{core}{mark}", 1)
