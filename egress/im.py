"""Blocks as the Markdown subset that a chat client shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from urllib.parse import quote

from egress.document import Block, Code, Heading, Item, ItemList, Line, Paragraph, Quote, Rule, Span, Table, text_of
from egress.split import Group, chop, pack, size


@dataclass(frozen=True)
class Dialect:
    limit: int  # UTF-8 bytes in one message
    line_break: str
    italic: bool = False
    inline_code: bool = False


WECOM = Dialect(limit=2048, line_break="\n", inline_code=True)
# The send API takes 15,000 bytes of JSON, in which a quote or a line break counts twice.
DINGTALK = Dialect(limit=7000, line_break="  \n  ", italic=True)

# Neither platform documents an escape, so syntax inside text becomes its full-width twin.
_ACTIVE = re.compile(
    r"<(?=[A-Za-z@/!?])|(?<=\])[(:]|(?<=\*)\*|\*(?=\*)|`|(?<=dtmd):|(?<=dingtalk):|(?<=wxwork):", re.IGNORECASE
)
_MARKUP_ROOM = 32  # bytes kept free for the marks around one piece of a long span
_INDENT = "\u3000"  # clients drop leading ASCII spaces


def render(blocks: list[Block], dialect: Dialect) -> list[str]:
    return pack(Group("\n\n", [_block(block, dialect) for block in blocks]), dialect.limit)


def inert(text: str) -> str:
    """`text` with nothing left that a client would act on."""
    return _ACTIVE.sub(lambda match: _full_width(match[0]), text)


def _full_width(ascii_text: str) -> str:
    return "".join(chr(ord(character) + 0xFEE0) for character in ascii_text)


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
        case Code():
            return lines([[Span(line)] for line in block.text.split("\n")])
        case ItemList():
            return Group(dialect.line_break, [_item(item, dialect) for item in block.items])
        case Table() if block.rows:
            return Group("\n\n", [lines(_row_as_lines(block.header, row)) for row in block.rows])
        case Table():
            return lines(block.header)
        case Rule():
            return Group("", ["————————"])


def _item(item: Item, dialect: Dialect) -> Group:
    indent = _INDENT * item.depth
    marker = "• " if item.number is None else f"{item.number}. "
    first, *rest = item.lines
    return Group(
        dialect.line_break,
        [_line(first, dialect, indent + marker), *(_line(line, dialect, indent + _INDENT) for line in rest)],
    )


def _row_as_lines(header: list[Line], row: list[Line]) -> list[Line]:
    """A row for a phone: its first cell as a bold title, the others labelled on the line below."""
    cells = list(zip(header, row, strict=True))
    title: Line = []
    if text_of(header[0]) in ("#", "序号") and len(cells) > 1:
        title = [*cells.pop(0)[1], Span(". ")]
    title += cells.pop(0)[1]
    details: Line = []
    for label, cell in cells:
        if cell:
            details += [Span(" · " if details else ""), *label, Span("：" if label else ""), *cell]
    return [line for line in ([replace(span, bold=True) for span in title], details) if line]


def _line(line: Line, dialect: Dialect, prefix: str) -> Group:
    pieces = [piece for span in _merged(line, dialect) for piece in _pieces(span, dialect.limit - _MARKUP_ROOM)]
    for index, piece in enumerate(pieces[:-1]):
        if piece.endswith("!") and pieces[index + 1].startswith("["):  # together they would be an image
            pieces[index] = piece[:-1] + "！"
    if pieces and pieces[0].startswith(("#", ">")):
        pieces[0] = _full_width(pieces[0][0]) + pieces[0][1:]
    return Group("", [prefix + "".join(pieces[:1]), *pieces[1:]])


def _merged(line: Line, dialect: Dialect) -> Iterator[Span]:
    """Joins neighbours that look alike on this channel, so that no syntax can form across their border."""

    def style(span: Span) -> Span:
        return replace(span, text="", italic=span.italic and dialect.italic, code=span.code and dialect.inline_code)

    for shared, spans in groupby((span for span in line if span.text), style):
        yield replace(shared, text=text_of(list(spans)))


def _pieces(span: Span, limit: int) -> Iterator[str]:
    text = inert(span.text)
    if span.href:
        label = re.sub(r"[\[\]\\]", lambda match: _full_width(match[0]), text)
        link = f"[{label}]({quote(span.href, safe=':/?#@!$&+,;=%~')})"
        if size(link) <= limit:
            yield _styled(link, replace(span, code=False))
            return
        text = inert(f"{span.text} {span.href}")
    for piece in chop(text, limit):
        yield _styled(piece, span)


def _styled(text: str, span: Span) -> str:
    """Marks hug the text, since `** bold **` is not bold."""
    core = text.strip()
    if not core:
        return text
    mark = "`" if span.code else "*" * (2 * span.bold + span.italic)
    return text.replace(core, f"{mark}{core}{mark}", 1)
