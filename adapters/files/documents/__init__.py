"""Reads a document of any common format into passages that can be quoted. See docs/documents.md."""

from pathlib import Path

from adapters.files.documents.formats import SUFFIXES
from adapters.files.documents.model import Document, Passage
from adapters.files.documents.reading import read_content, read_document
from adapters.files.problems import Problem, UnreadableError

__all__ = ["SUFFIXES", "Document", "Passage", "Problem", "UnreadableError", "read_content", "read_document"]

READERS = SUFFIXES


def sections(path: Path) -> list[tuple[str, str]]:
    """Each passage's nearest heading or its page, and its text."""
    return [(each.headings[-1] if each.headings else each.place, each.text) for each in read_document(path).passages]
