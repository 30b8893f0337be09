"""The one Markdown parser: Python-Markdown's element tree, flattened into blocks."""

import html
import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from markdown import Markdown

from egress import tidy
from egress.document import Block, Code, Heading, Item, ItemList, Line, Paragraph, Quote, Rule, Span, Table

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]+$", re.IGNORECASE)
_LISTS = ("ul", "ol")
_INLINE = ("strong", "em", "code", "a", "img")
_parsers = threading.local()  # a parser is costly to build and not safe to share


def parse(markdown: str) -> list[Block]:
    blocks: list[Block] = []
    for section in tidy.sections(markdown):
        if isinstance(section, Code):
            blocks.append(section)
            continue
        try:
            blocks += [_block(element) for element in _tree(section)]
        except RecursionError:
            del _parsers.markdown  # it stopped half-way, with its state
            blocks.append(Code(section))
    return blocks


def _parser() -> Markdown:
    if not hasattr(_parsers, "markdown"):
        markdown = Markdown(extensions=["tables", "sane_lists"])
        # Raw HTML, entities and link definitions stay the text that they are.
        markdown.preprocessors.deregister("html_block")
        markdown.parser.blockprocessors.deregister("reference")
        for pattern in ("html", "entity", "automail"):
            markdown.inlinePatterns.deregister(pattern)
        markdown.treeprocessors.deregister("prettify")
        markdown.ESCAPED_CHARS += ["<", "~"]
        _parsers.markdown = markdown
    parser: Markdown = _parsers.markdown
    return parser


def _tree(text: str) -> Element:
    parser = _parser().reset()
    lines = text.split("\n")
    for preprocessor in parser.preprocessors:
        lines = preprocessor.run(lines)
    root = parser.parser.parseDocument(lines).getroot()
    assert root is not None
    for processor in parser.treeprocessors:
        processor.run(root)
    return root


def _block(element: Element) -> Block:
    match element.tag:
        case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
            return Heading(int(element.tag[1]), _line(element))
        case "ul" | "ol":
            return ItemList(list(_items(element, depth=0)))
        case "blockquote":
            return Quote(_lines(element))
        case "pre":
            return Code(html.unescape("".join(element.itertext())).rstrip("\n"))
        case "table":
            header, *rows = ([_line(cell) for cell in row] for row in element.iter("tr"))
            return Table(header, [row for row in rows if any(row)])
        case "hr":
            return Rule()
        case _:
            return Paragraph(_lines(element))


def _items(element: Element, depth: int) -> Iterator[Item]:
    for number, item in enumerate(element, start=int(element.get("start", "1"))):
        own = Element("li")
        own.text = item.text
        own.extend(child for child in item if child.tag not in _LISTS)
        yield Item(depth, number if element.tag == "ol" else None, _lines(own) or [[]])
        for child in item:
            if child.tag in _LISTS:
                yield from _items(child, depth + 1)


def _line(element: Element) -> Line:
    return [span for line in _lines(element) for span in line]


def _lines(element: Element) -> list[Line]:
    lines: list[Line] = [[]]
    for span in _spans(element, Span("")):
        for index, text in enumerate(span.text.split("\n")):
            if index:
                lines.append([])
            if text := text if lines[-1] else text.lstrip():
                lines[-1].append(replace(span, text=text))
    return [line for line in lines if line]


def _spans(element: Element, style: Span) -> Iterator[Span]:
    text = element.text or ""
    match element.tag:
        case "strong":
            style = replace(style, bold=True)
        case "em":
            style = replace(style, italic=True)
        case "code":
            style, text = replace(style, code=True), html.unescape(text)
        case "a" if _WEB_ADDRESS.match(element.get("href", "")):
            style = replace(style, href=element.get("href", ""))
        case "img":  # fetching a remote image could carry data out
            text = element.get("alt", "")
    yield replace(style, text=text)
    for child in element:
        edge = "" if child.tag in _INLINE else "\n"
        yield replace(style, text=edge)
        yield from _spans(child, style)
        yield replace(style, text=edge + (child.tail or ""))
