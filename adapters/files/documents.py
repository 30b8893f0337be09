"""The text of Markdown, text, Word and PDF files, in sections that can be cited."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from adapters.files.text import decoded

Section = tuple[str, str]  # where it is (a heading or a page), and its text

_LARGEST_FILE = 50 * 1024 * 1024
_HEADING = re.compile(r"^#{1,6}[ \t]+(.+)$", re.MULTILINE)
_TABLE_RULE = re.compile(r"^(?=.*\|)[ |:-]+\n", re.MULTILINE)


def sections(path: Path) -> list[Section]:
    """Raises ValueError for a file that is too large or not text, and whatever a reader raises for a broken one."""
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError(f"it is larger than {_LARGEST_FILE // 2**20} MB")
    return [(place, text.strip()) for place, text in READERS[path.suffix.lower()](path) if text.strip()]


def _text(path: Path) -> Iterator[Section]:
    text = decoded(path.read_bytes())
    if text is None:
        raise ValueError("it is not text in UTF-8, GBK or UTF-16")
    yield "", text.replace("\r\n", "\n")


def _markdown(path: Path) -> Iterator[Section]:
    for _, text in _text(path):
        parts = ["", *_HEADING.split(_TABLE_RULE.sub("", text).replace("**", ""))]
        yield from zip(parts[::2], parts[1::2], strict=True)


def _word(path: Path) -> Iterator[Section]:
    import docx  # slow to import, as is pypdf
    from docx.table import Table

    heading, lines = "", list[str]()
    for block in docx.Document(str(path)).iter_inner_content():
        if isinstance(block, Table):
            lines += [" | ".join(cell.text for cell in row.cells) for row in block.rows]
        elif block.style is not None and (block.style.name or "").startswith(("Heading", "Title", "标题")):
            yield heading, "\n".join(lines)
            heading, lines = block.text, []
        else:
            lines.append(block.text)
    yield heading, "\n".join(lines)


def _pdf(path: Path) -> Iterator[Section]:
    import pypdf

    for number, page in enumerate(pypdf.PdfReader(path).pages, start=1):
        yield f"第 {number} 页", page.extract_text()


READERS: dict[str, Callable[[Path], Iterator[Section]]] = {
    ".md": _markdown,
    ".txt": _text,
    ".docx": _word,
    ".pdf": _pdf,
}
