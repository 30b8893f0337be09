"""PDF files."""

import io
from collections.abc import Iterator

import pypdf

from adapters.files.documents.blocks import Block, Page, Text


def read(content: bytes) -> Iterator[Block]:
    for number, page in enumerate(pypdf.PdfReader(io.BytesIO(content)).pages, start=1):
        yield Page(number)
        yield from map(Text, page.extract_text().splitlines())
