"""Chooses a file's reader, and holds every reader to the same limits."""

import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from adapters.files.documents.blocks import Block, Heading, Table, Text
from adapters.files.documents.cutting import cut
from adapters.files.documents.model import Document
from adapters.files.problems import DAMAGED, Problem, UnreadableError, too_large
from egress.tidy import printable

LARGEST_MB = 50
MOST_CHARACTERS = 2_000_000

# By name, so that a format's library is imported only when such a file is read.
_READERS = {
    "plain:read_markdown": (".md", ".markdown"),
    "plain:read_text": (".txt",),
    "word:read": (".docx",),
    "pdf:read": (".pdf",),
}
SUFFIXES = frozenset(suffix for suffixes in _READERS.values() for suffix in suffixes)

_SPACES = re.compile(r"[^\S\n]+")
_EMPTY = Problem("it holds no text", "check that it is the right file", "文件里没有文字，请确认是不是这个文件")
_UNKNOWN = Problem(
    "files of this kind are not read",
    "save it as Word, PDF, Excel, PowerPoint, HTML, Markdown or text",
    "这种文件还读不了，请另存为 Word、PDF、Excel、PowerPoint、网页或文本文件",
)


def read_document(path: Path) -> Document:
    """The passages of a file on disk. Raises UnreadableError, and nothing else."""
    try:
        _reader(path.name)
        _check_size(path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise UnreadableError(
            Problem(f"it cannot be opened ({error.strerror})", "check its permissions", "文件打不开，请检查它的权限")
        ) from error
    return read_content(path.name, content)


def read_content(name: str, content: bytes, enough: int | None = None) -> Document:
    """The passages of a file in memory. Reading stops soon after `enough` characters. Raises UnreadableError."""
    read = _reader(name)
    _check_size(len(content))
    try:
        document = cut(_bounded(read(content), enough) if content else [])
    except UnreadableError:
        raise
    except Exception as error:  # the libraries raise whatever their parsers happen to meet
        raise UnreadableError(DAMAGED) from error
    if not document.passages:
        raise UnreadableError(document.gaps[0] if document.gaps else _EMPTY)
    return document


def _reader(name: str) -> Callable[[bytes], Iterable[Block]]:
    for reader, suffixes in _READERS.items():
        if PurePath(name).suffix.lower() in suffixes:
            found: Callable[[bytes], Iterable[Block]] = pkgutil.resolve_name(f"{__package__}.{reader}")
            return found
    raise UnreadableError(_UNKNOWN)


def _check_size(size: int) -> None:
    if size > LARGEST_MB << 20:
        raise too_large(f"it is larger than {LARGEST_MB} MB", f"文件超过 {LARGEST_MB} MB")


def _bounded(blocks: Iterable[Block], enough: int | None) -> Iterator[Block]:
    """The blocks that hold something, with their text tidied."""
    characters = 0
    for block in blocks:
        if isinstance(block, Heading | Text):
            block = replace(block, text=_tidied(block.text))
            if not block.text:
                continue
            characters += len(block.text)
        elif isinstance(block, Table):
            rows = [[_tidied(cell) if isinstance(cell, str) else cell for cell in row] for row in block.rows]
            block = replace(block, rows=rows)
            characters += sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
        if characters > MOST_CHARACTERS:
            raise too_large(
                f"it holds more than {MOST_CHARACTERS:,} characters", f"文件超过 {MOST_CHARACTERS // 10_000} 万字"
            )
        yield block
        if enough is not None and characters > enough:
            return


def _tidied(text: str) -> str:
    lines = _SPACES.sub(" ", printable(text)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))
