"""The one Markdown parser: Python-Markdown's element tree, flattened into blocks."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.blockparser import BlockParser
from markdown.extensions.sane_lists import SaneListExtension

from egress import inline, layout, tidy
from egress.document import Block, Code, Heading, Item, ItemList, Line, Paragraph, Quote, Rule, Span, Table
from egress.spares import Spares

LONGEST_INPUT = 300_000  # characters
CUT_NOTICE = f"（内容超过 {LONGEST_INPUT // 10_000} 万字，已截断，后面的部分没有显示。）"

_LISTS = ("ul", "ol")
# Needs the space, so that #1 is no heading, and leaves the end alone, so that C# keeps its name.
_HEADING = re.compile(r"(?:^|\n)(?P<level>#{1,6}) (?P<header>[^\n]*)(?:\n|$)")


def parse(markdown: str) -> list[Block]:
    if len(markdown) > LONGEST_INPUT:
        return [*parse(_beginning(markdown)), Paragraph([[Span(CUT_NOTICE)]])]
    blocks: list[Block] = []
    for section in tidy.sections(markdown):
        match section:
            case Code():
                blocks.append(section)
            case tidy.Cells():
                header, *rows = ([inline.line(cell) for cell in row] for row in section.rows)
                blocks.append(Table(header, [row for row in rows if any(row)]))
            case str():
                blocks += map(_block, _tree(section))
    return blocks


def _beginning(markdown: str) -> str:
    """Ends with a whole line where it can, and never in part of a number, which could be misread or go unmasked."""
    kept = markdown[:LONGEST_INPUT]
    line_end = kept.rfind("\n", LONGEST_INPUT - 2000)
    return kept[:line_end] if line_end > 0 else kept[:-30] + kept[-30:].rstrip("0123456789")


@Spares
def _parsers() -> BlockParser:
    parser = Markdown(extensions=[SaneListExtension()]).parser
    parser.blockprocessors["hashheader"].RE = _HEADING  # type: ignore[attr-defined]
    for name in ("reference", "code"):  # a link definition or an indented line stays text
        parser.blockprocessors.deregister(name)
    return parser


def _tree(text: str) -> Element:
    with _parsers.lent() as parser:
        root = Element("div")
        parser.parseChunk(root, text)
    return root


def _block(element: Element) -> Block:
    match element.tag:
        case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
            title, _, closing = (element.text or "").rpartition(" ")
            return Heading(int(element.tag[1]), inline.line(element.text or "" if closing.strip("#") else title))
        case "ul" | "ol":
            return ItemList(list(_items(element, depth=0)))
        case "blockquote":
            return Quote(_lines(element))
        case "hr":
            return Rule()
        case _:
            return Paragraph(_lines(element))


def _items(element: Element, depth: int) -> Iterator[Item]:
    for number, item in enumerate(element, start=int(element.get("start", "1"))):
        own = inline.lines(item.text or "")
        for child in item:
            own += ([] if child.tag in _LISTS else _lines(child)) + inline.lines(child.tail or "")
        yield Item(depth, number if element.tag == "ol" else None, own or [[]])
        for child in item:
            if child.tag in _LISTS:
                yield from _items(child, depth + 1)


def _lines(element: Element) -> list[Line]:
    if element.tag in _LISTS:
        return [line for item in _items(element, depth=0) for line in layout.item_lines(item)]
    lines = inline.lines(element.text or "")
    for child in element:
        lines += _lines(child) + inline.lines(child.tail or "")
    return lines
