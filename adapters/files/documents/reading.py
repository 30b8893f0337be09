"""Chooses a file's reader, and holds every reader to the same limits."""

import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from adapters.files.apart import read_apart
from adapters.files.documents.blocks import Block, Cell, Heading, Merged, Table, Text
from adapters.files.documents.formats import Format, format_of, named_format
from adapters.files.documents.model import Document
from adapters.files.problems import Problem, UnreadableError, as_unreadable, too_large
from egress.tidy import printable

LARGEST_MB = 50
MOST_CHARACTERS = 2_000_000

SECONDS, SECONDS_FOR_A_BEGINNING = 300, 45

_LARGEST_READ_HERE = 1 << 20  # a process takes a moment to start, which a folder of small files would feel

_SPACES = re.compile(r"[^\S\n]+")
_EMPTY = Problem(
    "it holds no text",
    "if it is not empty but made of pictures, type what they say",
    "文件里没有文字；如果内容是图片，请换成文字版",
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
    is_converted = kind in (Format.OLD_WORD, Format.OLD_SLIDES)  # which is done apart already
    if kind is Format.PDF or (len(content) > _LARGEST_READ_HERE and not is_converted):
        return read_apart(partial(read_as, kind, content, enough), SECONDS_FOR_A_BEGINNING if enough else SECONDS)
    return read_as(kind, content, enough)


def read_as(kind: Format, content: bytes, enough: int | None = None) -> Document:
    from adapters.files.documents.cutting import cut  # like the readers, loaded only when a file is read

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
            characters += _size(rows)
        if characters > MOST_CHARACTERS:
            raise too_large(
                f"it holds more than {MOST_CHARACTERS:,} characters", f"文件超过 {MOST_CHARACTERS // 10_000} 万字"
            )
        yield block
        if enough is not None and characters > enough:
            return


def _size(rows: list[list[Cell]]) -> int:
    """A merged cell counts for each row that it covers, since each will quote it."""
    size, sizes = 0, dict[int, int]()
    for row in rows:
        for at, cell in enumerate(row):
            if cell is not Merged.UP:
                sizes[at] = len(cell) if isinstance(cell, str) else 1
            size += sizes.get(at, 0)
    return size


def _tidied(text: str) -> str:
    lines = _SPACES.sub(" ", printable(text)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))
