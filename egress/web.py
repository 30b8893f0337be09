"""Blocks as HTML for a page."""

from html import escape

import nh3

from egress.document import Block, Code, Heading, Item, ItemList, Line, Paragraph, Quote, Rule, Span, Table

_SANITISER = nh3.Cleaner(url_schemes={"http", "https"})


def render(blocks: list[Block]) -> list[str]:
    return [_SANITISER.clean("".join(map(_block, blocks)))] if blocks else []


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
    html: list[str] = []
    open_lists: list[str] = []
    for item in items:
        while len(open_lists) > item.depth + 1:
            html.append(f"</li></{open_lists.pop()}>")
        if len(open_lists) > item.depth:
            html.append("</li>")
        else:
            open_lists.append("ul" if item.number is None else "ol")
            html.append("<ul>" if item.number is None else f'<ol start="{item.number}">')
        html.append(f"<li>{_lines(item.lines)}")
    return "".join(html + [f"</li></{tag}>" for tag in reversed(open_lists)])


def _row(cells: list[Line], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_line(cell)}</{tag}>" for cell in cells) + "</tr>"


def _lines(lines: list[Line]) -> str:
    return "<br>".join(map(_line, lines))


def _line(line: Line) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    html = escape(span.text)
    for tag, applies in (("code", span.code), ("em", span.italic), ("strong", span.bold)):
        if applies:
            html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(span.href)}">{html}</a>' if span.href else html
