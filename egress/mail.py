"""Blocks as the two parts of a mail, and text as its subject."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from egress import layout, web
from egress.document import Block, Code, Heading, ItemList, Line, Paragraph, Quote, Rule, Span, Table, text_of
from egress.guard import guarded, unlinkable
from egress.masking import masked
from egress.parse import parse
from egress.policy import Policy
from egress.tidy import printable

_LONGEST_SUBJECT = 120
_LINK_OR_TEXT = re.compile(r"(<a .*?</a>|<[^>]*>)|[^<]+")
_PAGE = '<!doctype html><html lang="zh-CN"><body style="font:14px/1.6 sans-serif;color:#1f2329">{}</body></html>'
# Many mail clients drop a style sheet.
_CELL = "border:1px solid #d0d3d9;padding:4px 10px;text-align:left"
_STYLES = {
    "table": "border-collapse:collapse",
    "th": f"{_CELL};background:#f2f3f5",
    "td": _CELL,
    "blockquote": "margin:0;padding-left:12px;border-left:3px solid #d0d3d9;color:#646a73",
}


@dataclass(frozen=True)
class Letter:
    subject: str
    plain: str
    html: str


def letter(subject: str, markdown: str, policy: Policy) -> Letter:
    """Without a subject, the text's first line is one."""
    blocks = guarded(parse(markdown), policy)
    return Letter(_subject(subject.strip() or _first_line(blocks)), "".join(render(blocks, policy)), _html(blocks))


def render(blocks: list[Block], policy: Policy) -> list[str]:
    """The plain part."""
    text = "\n\n".join(map(plain, blocks))
    return [text] if text.strip() else []


def _html(blocks: list[Block]) -> str:
    # Sanitised HTML has `<` only where a tag starts, so this finds the text outside links.
    body = _LINK_OR_TEXT.sub(lambda found: found[1] or unlinkable(found[0]), web.html(blocks))
    for tag, style in _STYLES.items():
        body = body.replace(f"<{tag}>", f'<{tag} style="{style}">')
    return _PAGE.format(body)


def _subject(text: str) -> str:
    """One line, so that it can start no other header."""
    line = masked(" ".join(printable(text).split())).replace("=?", "=？")  # or it would be decoded, line breaks and all
    return line if len(line) <= _LONGEST_SUBJECT else line[: _LONGEST_SUBJECT - 1] + "…"


def _first_line(blocks: list[Block]) -> str:
    match blocks:
        case [Heading(line=line), *_] | [Paragraph(lines=[line, *_]), *_]:
            return text_of(line)
    return "小办的消息"


def plain(block: Block) -> str:
    match block:
        case Paragraph():
            return _lines(block.lines)
        case Heading():
            return _lines([block.line])
        case Quote():
            return _lines([Span("> "), *line] for line in block.lines)
        case Code():
            return unlinkable(block.text)
        case ItemList():
            return _lines(line for item in block.items for line in layout.item_lines(item))
        case Table():
            return "\n\n".join(map(_lines, layout.table_entries(block)))
        case Rule():
            return layout.RULE


def _lines(lines: Iterable[Line]) -> str:
    return "\n".join(map(_line, lines))


def _line(line: Line) -> str:
    """Text is made unlinkable a run at a time, since an address may be partly bold."""
    parts: list[str] = []
    run: Line = []
    for span in line:
        if span.text != span.href:
            run.append(span)
        if span.href:
            parts += [unlinkable(text_of(run)), f"<{span.href}>"]
            run = []
    return "".join([*parts, unlinkable(text_of(run))])
