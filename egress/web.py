"""Blocks as HTML for a page."""

from html import escape

import nh3

from egress.document import Block, Code, Heading, Item, ItemList, Line, Paragraph, Quote, Rule, Span, Table
from egress.policy import Policy

_SANITISER = nh3.Cleaner(url_schemes={"http", "https"})


def render(blocks: list[Block], policy: Policy) -> list[str]:
    return [html(blocks)] if blocks else []


def html(blocks: list[Block]) -> str:
    return _SANITISER.clean("".join(map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case Paragraph():
            return f"<p>{_lines(block.lines)}</p>"
        case Heading():
            return f"<h{block.level}>{_line(block.line)}</h{block.level}>"
        case Quote():
            return f"<blockquote>{_lines(block.lines)}</blockquote>"
        case Code():
            return f"<pre><code>{escape(block.text)}</code></pre>"
        case ItemList():
            return _list(block.items)
        case Table():
            body = "".join(_row(row, "td") for row in block.rows)
            return f"<table><thead>{_row(block.header, 'th')}</thead><tbody>{body}</tbody></table>"
        case Rule():
            return "<hr>"


def _list(items: list[Item]) -> str:
    tags: list[str] = []
    open_lists: list[str] = []
    for item in items:
        while len(open_lists) > item.depth + 1:
            tags.append(f"</li></{open_lists.pop()}>")
        tag = "ul" if item.number is None else "ol"
        if len(open_lists) > item.depth and open_lists[-1] != tag:
            tags.append(f"</li></{open_lists.pop()}>")
        if len(open_lists) > item.depth:
            tags.append("</li>")
        else:
            open_lists.append(tag)
            tags.append("<ul>" if item.number is None else f'<ol start="{item.number}">')
        tags.append(f"<li>{_lines(item.lines)}")
    return "".join(tags + [f"</li></{tag}>" for tag in reversed(open_lists)])


def _row(cells: list[Line], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_line(cell)}</{tag}>" for cell in cells) + "</tr>"


def _lines(lines: list[Line]) -> str:
    return "<br>".join(map(_line, lines))


def _line(line: Line) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    text = escape(span.text)
    for tag, applies in (("code", span.code), ("em", span.italic), ("strong", span.bold)):
        if applies:
            text = f"<{tag}>{text}</{tag}>"
    return f'<a href="{escape(span.href)}">{text}</a>' if span.href else text
