"""Finding entries by meaning. Only the signs of each vector are held in memory; the nearest are then read whole."""

import hashlib
import heapq
import json
import threading
from array import array
from collections.abc import Callable, Collection
from statistics import fmean

import structlog

from adapters.embeddings import BATCH, Embedder, Vector, cosine
from adapters.errors import RefusedError, RemoteError
from bot.knowledge.entries import Entry
from bot.knowledge.index import ENTRY_BITS, Index
from bot.knowledge.shelf import Shelf

log = structlog.get_logger()

BATCH_S = 30

_QUESTION_S = 3
_NEAREST, _SAMPLE = 100, 50
_MOST_REFUSALS = 3  # in one round; more than that is a wrong key or model, not a document
_PRUNED = "pruned"
_STATE = "SELECT count(*) || ' ' || total(id) FROM documents WHERE embedded_by = ?"


class Vectors:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._lock = threading.Lock()
        self._signs: dict[tuple[int, str], list[tuple[int, int]]] = {}  # by document and version: each id and its signs

    def probe(self) -> str:
        return f"{self._embedder.model} gives {len(self._embedder.embed(['年假'], BATCH_S)[0])} numbers for a text"

    def fill(self, index: Index, stop: Callable[[], bool]) -> str:
        """Embeds the documents that lack vectors of this model. Returns what went wrong, if anything."""
        waiting = "SELECT id, path FROM documents WHERE embedded_by != ? ORDER BY random()"  # none can block the rest
        refusals: list[str] = []
        for document, path in index.sql.execute(waiting, [self._embedder.model]).fetchall():
            try:
                if len(refusals) == _MOST_REFUSALS or not self._embed(index, document, stop):
                    return "; ".join(refusals)
            except RefusedError as error:
                refusals.append(f"{path}: {error}")
            except RemoteError as error:
                return str(error)
        if not refusals and index.mark(_PRUNED) != (
            state := index.sql.execute(_STATE, [self._embedder.model]).fetchone()[0]
        ):
            index.sql.execute("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM embedded)")
            index.set_mark(_PRUNED, state)
        return "; ".join(refusals)

    def of_question(self, question: str) -> Vector | None:
        try:
            return self._embedder.embed([question], _QUESTION_S)[0]
        except RemoteError as error:
            log.warning("searching by words alone", error=str(error))
            return None

    def closeness(self, shelf: Shelf, question: Vector, also: Collection[int]) -> dict[int, float]:
        """Of the nearest entries and of those in `also`: 0 is as near as any entry, and 1 is the same text.

        Models differ widely in the cosine that they give unrelated texts, so it is measured and taken off.
        """
        asked, held = _signs(question), self._held(shelf)
        nearest = [id for id, _ in heapq.nsmallest(_NEAREST, held, key=lambda each: (each[1] ^ asked).bit_count())]
        sample = [id for id, _ in held[:: len(held) // _SAMPLE + 1]]
        rows = shelf.index.sql.execute(
            f"""SELECT embedded.id, numbers FROM embedded JOIN vectors USING (key)
            JOIN documents ON documents.id = embedded.id >> {ENTRY_BITS}
            WHERE embedded.id IN (SELECT value FROM json_each(?)) AND embedded_by = ? AND length(numbers) = ?""",
            [json.dumps([*nearest, *sample, *also]), self._embedder.model, len(_packed(question))],
        )
        cosines = {id: cosine(question, array("f", numbers)) for id, numbers in rows}
        usual = min(fmean([cosines[id] for id in sample if id in cosines] or [0]), 0.99)
        return {id: max(0, (value - usual) / (1 - usual)) for id, value in cosines.items()}

    def _embed(self, index: Index, document: int, stop: Callable[[], bool]) -> bool:
        """Whether it got to the end. Each batch is kept, so that no text is paid for twice."""
        texts = {id: _text(entry) for id, entry in index.entries_of(document).items()}
        keys = {text: hashlib.sha256(f"{self._embedder.model}\n{text}".encode()).digest() for text in texts.values()}

        def stored(text: str) -> bytes:
            row = index.sql.execute("SELECT numbers FROM vectors WHERE key = ?", [keys[text]]).fetchone()
            return row[0] if row else b""

        missing = [text for text in keys if not stored(text)]
        for batch in (missing[at : at + BATCH] for at in range(0, len(missing), BATCH)):
            if stop():
                return False
            made = zip(batch, self._embedder.embed(batch, BATCH_S), strict=True)
            with index.transaction():
                index.sql.executemany("INSERT INTO vectors VALUES (?, ?)", ((keys[t], _packed(v)) for t, v in made))
        with index.transaction():
            for id, text in texts.items():
                vector = array("f", stored(text))
                signs = _signs(vector).to_bytes(len(vector) // 8 + 1)
                index.sql.execute("INSERT OR REPLACE INTO embedded VALUES (?, ?, ?)", [id, keys[text], signs])
            index.sql.execute("UPDATE documents SET embedded_by = ? WHERE id = ?", [self._embedder.model, document])
        return True

    def _held(self, shelf: Shelf) -> list[tuple[int, int]]:
        sql = shelf.index.sql

        def read(document: int) -> list[tuple[int, int]]:
            span = document << ENTRY_BITS, (document + 1) << ENTRY_BITS
            rows = sql.execute("SELECT id, signs FROM embedded WHERE id >= ? AND id < ?", span)
            return [(id, int.from_bytes(signs)) for id, signs in rows]

        embedded = "SELECT id, version || path FROM documents WHERE embedded_by = ? ORDER BY path"
        with self._lock:
            known = self._signs
            self._signs = now = {
                key: known.get(key) or read(key[0]) for key in sql.execute(embedded, [self._embedder.model])
            }
        return [each for (document, _), signs in now.items() if shelf.holds(document << ENTRY_BITS) for each in signs]


def _text(entry: Entry) -> str:
    return f"{entry.headings or entry.title} {entry.body}".strip()


def _packed(vector: Vector) -> bytes:
    return array("f", vector).tobytes()


def _signs(vector: Vector) -> int:
    return int("".join(["01"[number > 0] for number in vector]), 2)
