"""The rules that hold on every channel: only allowed links stay links, and personal numbers are masked."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from egress.document import Block, Code, Heading, ItemList, Line, Paragraph, Quote, Rule, Span, Table, text_of
from egress.masking import masked
from egress.policy import Policy

_BARE_ADDRESS = re.compile(r"https?://[!#-&*-;=?-Z_a-z~]*[#&/-9=A-Z_a-z-]", re.I | re.A)
# What a chat or mail client turns into a link by itself: a scheme, www., or a well-known ending before a path.
_SELF_LINKING = re.compile(
    r"://[^\s/?#，。；）]*"
    r"|(?<![a-z0-9@.-])(?:www\.[a-z0-9.-]+|[a-z0-9.-]+\.(?:com|cn|net|org|io|top|xyz|cc|co|me|info)(?=[/?]))",
    re.I,
)
_BROKEN = str.maketrans(":.", "：．")


def guarded(blocks: list[Block], policy: Policy) -> list[Block]:
    return [_block(block, policy) for block in blocks]


def unlinkable(text: str) -> str:
    """`text` with its web addresses readable, but in a form that no client makes a link of."""
    return _SELF_LINKING.sub(lambda match: match[0].translate(_BROKEN), text)


def _block(block: Block, policy: Policy) -> Block:
    def line(spans: Line, label: str = "") -> Line:
        return _masked([safe for span in spans for safe in _links(span, policy)], label)

    match block:
        case Paragraph() | Quote():
            return replace(block, lines=[line(spans) for spans in block.lines])
        case Heading():
            return replace(block, line=line(block.line))
        case ItemList():
            return ItemList([replace(item, lines=[line(spans) for spans in item.lines]) for item in block.items])
        case Table():
            labels = [text_of(cell) for cell in block.header]
            rows = [list(map(line, row, labels)) for row in block.rows]
            return Table([line(cell) for cell in block.header], rows)
        case Code():
            return Code(masked(block.text))
        case Rule():
            return block


def _links(span: Span, policy: Policy) -> Iterator[Span]:
    """Any other link becomes its label, and after it the web address that it was hiding."""
    if span.href and policy.allows(span.href):
        yield span
    elif span.href:
        hides_address = span.href.lower().startswith(("http://", "https://")) and span.href != span.text
        yield span._replace(href="", text=f"{span.text}（{span.href}）" if hides_address else span.text)
    else:
        start = 0
        for address in _BARE_ADDRESS.finditer(span.text):
            if policy.allows(address[0]):
                yield span._replace(text=span.text[start : address.start()])
                yield span._replace(text=address[0], href=address[0])
                start = address.end()
        yield span._replace(text=span.text[start:]) if start else span


def _masked(line: Line, label: str) -> Line:
    """Masks the line as a whole, since a number may be partly bold."""
    text = text_of(line)
    hidden = masked(text, label)
    if hidden == text:
        return line
    ends = accumulate(len(span.text) for span in line)
    return [span._replace(text=hidden[end - len(span.text) : end]) for span, end in zip(line, ends, strict=True)]
