"""Word files."""

import io
from collections.abc import Iterator

import docx
import docx.table

from adapters.files.documents.blocks import Block, Heading, Table, Text


def read(content: bytes) -> Iterator[Block]:
    for block in docx.Document(io.BytesIO(content)).iter_inner_content():
        if isinstance(block, docx.table.Table):
            yield Table([[cell.text for cell in row.cells] for row in block.rows])
        elif block.style is not None and (block.style.name or "").startswith(("Heading", "Title", "标题")):
            yield Heading(1, block.text)
        else:
            yield Text(block.text)
