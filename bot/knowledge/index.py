"""A folder of the company's documents, searched by passage. Skills reach it as the connection `knowledge`."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import structlog

from adapters.access import read_only
from adapters.files.documents import READERS, sections
from bot.language.search import Index, terms

log = structlog.get_logger()

_LONGEST_PASSAGE = 400
_PIECE = re.compile(rf"[^。！？\n]{{1,{_LONGEST_PASSAGE}}}[。！？]?|\n+")
_LEAST_SHARE = 0.6  # of the best passage's score

Version = tuple[Path, int, int]  # a file, when it was changed, and its size


@dataclass(frozen=True)
class Passage:
    source: str  # 《员工手册》年假
    text: str

    @property
    def terms(self) -> list[str]:
        return terms(f"{self.source} {self.text}")


class DocumentIndex:
    """Finds passages in the company's documents. A file is read when first searched, and again once it has changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._read: dict[Version, list[Passage]] = {}
        self._passages: list[Passage] = []
        self._index = Index[int]({})

    @read_only
    def search(self, query: str, count: int) -> list[Passage]:
        with self._lock:
            self._refresh()
            passages, index = self._passages, self._index
        scores = index.scores(terms(query))
        best = sorted(scores, key=lambda number: -scores[number])[:count]
        close = [passages[number] for number in best if scores[number] >= _LEAST_SHARE * scores[best[0]]]
        return [passage for passage in close if _is_about(passage, query)]

    def _refresh(self) -> None:
        versions = list(self._versions())
        if versions == list(self._read):
            return
        self._read = {each: self._read[each] if each in self._read else self._split(each[0]) for each in versions}
        self._passages = [passage for passages in self._read.values() for passage in passages]
        self._index = Index({number: passage.terms for number, passage in enumerate(self._passages)})

    def _versions(self) -> Iterator[Version]:
        for path in sorted(self._folder.rglob("*")):
            is_hidden = any(part.startswith((".", "~$")) for part in path.relative_to(self._folder).parts)
            if path.suffix.lower() in READERS and not is_hidden and path.is_file():
                status = path.stat()
                yield path, status.st_mtime_ns, status.st_size

    def _split(self, path: Path) -> list[Passage]:
        try:
            found = sections(path)
        except Exception as error:  # each reader has its own errors, and one broken file must not hide the rest
            log.warning("document not read", path=str(path), error=f"{type(error).__name__}: {error}")
            return []
        if not found:
            log.warning("document not read", path=str(path), error="it holds no text; is it a scan?")
        title = path.relative_to(self._folder).with_suffix("").as_posix()
        return [Passage(f"《{title}》{place}", part) for place, text in found for part in _parts(text, bool(place))]


def _parts(text: str, is_one_topic: bool) -> Iterator[str]:
    """Whole sentences up to the length of a passage. With no heading, a blank line begins a new topic."""
    part = ""
    for piece in _PIECE.findall(text):
        if len(part) + len(piece) > _LONGEST_PASSAGE or (piece.count("\n") > 1 and not is_one_topic):
            yield from filter(None, [part.strip()])
            part = ""
        part += "\n" if piece.startswith("\n") else piece
    yield from filter(None, [part.strip()])


def _is_about(passage: Passage, query: str) -> bool:
    """One pair of characters shared with a long question is chance."""
    asked = set(terms(query))
    return len(asked.intersection(passage.terms)) >= (2 if len(asked) > 4 else 1)
