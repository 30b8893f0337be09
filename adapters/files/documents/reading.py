"""Chooses a file's reader, and holds every reader to the same limits."""

import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from adapters.files.apart import read_apart
from adapters.files.documents.blocks import Block, Heading, Table, Text
from adapters.files.documents.cutting import cut
from adapters.files.documents.formats import Format, format_of, named_format
from adapters.files.documents.model import Document
from adapters.files.problems import Problem, UnreadableError, as_unreadable, too_large
from egress.tidy import printable

LARGEST_MB = 50
MOST_CHARACTERS = 2_000_000

PDF_SECONDS, BEGINNING_SECONDS = 300, 40

_SPACES = re.compile(r"[^\S\n]+")
_EMPTY = Problem(
    "it holds no text", "if it is made of pictures, type what they say", "文件里没有文字；如果内容是图片，请换成文字版"
)


def read_document(path: Path) -> Document:
    """The passages of a file on disk. Raises UnreadableError, and nothing else."""
    try:
        named_format(path.name)
        _check_size(path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise UnreadableError(
            Problem(f"it cannot be opened ({error.strerror})", "check its permissions", "文件打不开，请检查它的权限")
        ) from error
    return read_content(path.name, content)


def read_content(name: str, content: bytes, enough: int | None = None) -> Document:
    """The passages of a file in memory. Reading stops soon after `enough` characters. Raises UnreadableError."""
    named = named_format(name)
    _check_size(len(content))
    with as_unreadable():
        kind = format_of(named, content)
    if kind is Format.PDF and content:
        return read_apart(partial(read_as, kind, content, enough), BEGINNING_SECONDS if enough else PDF_SECONDS)
    return read_as(kind, content, enough)


def read_as(kind: Format, content: bytes, enough: int | None = None) -> Document:
    read: Callable[[bytes], Iterable[Block]] = pkgutil.resolve_name(f"{__package__}.{kind.value}")
    with as_unreadable():
        document = cut(_bounded(read(content), enough) if content else [])
    if not document.passages:
        raise UnreadableError(document.gaps[0] if document.gaps else _EMPTY)
    return document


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
