"""Emphasis, code and links within a block, read by Python-Markdown a bounded piece at a time."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.inlinepatterns import SimpleTextInlineProcessor, SubstituteTagInlineProcessor

from egress.document import Line, Span
from egress.spares import Spares

_MARK = re.compile(r"[\\`*_\[<]")
_LINK = r"\[(?=(?:[^\[\]]|\[[^\[\]]*+\])*+\]\((?:[^()]|\([^()]*+\))*+\))"
# What must reach the parser in one piece.
_UNIT = re.compile(
    r"\\.|`[^`]++`|!?\[(?:\\.|[^\[\]\\])*+\]\([^()]*+\)|(\*\*\*|\*\*|__)(?![*_\s]).{1,200}?\1"
    r"|(\*{1,3}|_{1,2})[^*_]++\2|<[^<>]++>|[^\\`*_\[<!]++|.",
    re.DOTALL,
)
# The parser's time grows with the length of a piece times the marks in it.
_MARKS_IN_A_PIECE = 64
_MARKS_IN_A_UNIT = 256


def lines(text: str) -> list[Line]:
    """The lines of `text` that are not empty."""
    result: list[Line] = [[]]
    for span in _parsed(text):
        for index, part in enumerate(span.text.split("\n")):
            if index:
                result.append([])
            if part := part if result[-1] else part.lstrip(" "):
                result[-1].append(span if part == span.text else span._replace(text=part))
    return [line for line in result if line]


def line(text: str) -> Line:
    """`text` on one line, as a heading or a cell needs it."""
    return [span for spans in lines(text) for span in (Span(" "), *spans)][1:]


def _parsed(text: str) -> Iterator[Span]:
    if not _MARK.search(text):
        yield Span(text)
        return
    for piece in _pieces(text):
        root = Element("div")
        SubElement(root, "p").text = piece
        with _parsers.lent() as parser:
            parser.reset()
            for name in ("inline", "unescape"):
                parser.treeprocessors[name].run(root)
        yield from _spans(root[0], Span(""))


def _pieces(text: str) -> Iterator[str]:
    start = marks = 0
    for unit in _UNIT.finditer(text):
        marks += len(_MARK.findall(unit[0]))
        if marks > _MARKS_IN_A_UNIT:  # nobody means that many as syntax
            yield text[start : unit.start()]
            yield from (_MARK.sub(r"\\\g<0>", part) for part in re.findall(".{1,64}", unit[0], re.DOTALL))
        elif marks >= _MARKS_IN_A_PIECE:
            yield text[start : unit.end()]
        else:
            continue
        start, marks = unit.end(), 0
    yield text[start:]


@Spares
def _parsers() -> Markdown:
    markdown = Markdown()
    patterns = markdown.inlinePatterns
    # Raw HTML, entities and references stay the text that they are.
    for name in ("html", "entity", "automail", "reference", "image_reference", "short_reference", "short_image_ref"):
        patterns.deregister(name)
    # Left alone, these search to the end of the text from every bracket.
    patterns["link"].compiled_re = re.compile(f"(?<!!){_LINK}")
    patterns["image_link"].compiled_re = re.compile(f"!{_LINK}")
    patterns.register(SubstituteTagInlineProcessor(r"<br ?/?>", "br"), "br", 95)
    patterns.register(SimpleTextInlineProcessor(r"(?<=[0-9A-Za-z])(\*)(?=[0-9])"), "times", 70)  # M8*20*30
    markdown.ESCAPED_CHARS = [*markdown.ESCAPED_CHARS, "<", "~", "|", "="]
    return markdown


def _spans(element: Element, style: Span) -> Iterator[Span]:
    text = element.text or ""
    match element.tag:
        case "strong":
            style = style._replace(bold=True)
        case "em":
            style = style._replace(italic=True)
        case "code":
            style, text = style._replace(code=True), html.unescape(text)
        case "a":  # one span, so that nothing splits it or repeats its address
            href = element.get("href", "")
            element.tag = "span"
            label = " ".join("".join(span.text for span in _spans(element, style)).split())
            yield style._replace(text=label or href, href=href)
            return
        case "img":  # fetching a remote image could carry data out
            text = element.get("alt") or "[图片]"
        case "br":
            text = "\n"
    if text:
        yield style._replace(text=text)
    for child in element:
        yield from _spans(child, style)
        if child.tail:
            yield style._replace(text=child.tail)
