"""The part of the index that one person may read. A search sees nothing else, so the rest cannot sway its ranking."""

import json
import math
from collections.abc import Callable, Collection, Iterable
from pathlib import PurePosixPath

from bot.config.knowledge import Readers
from bot.knowledge.index import ENTRY_BITS, Index
from bot.language.search import terms
from bot.sdk import Person

_LARGEST = 20_000  # past this many entries a word's count is cut short, so rarity is reckoned as if there were no more


class Rights:
    """Which folders are closed to whom. A folder inside a limited one is limited by both."""

    def __init__(self, folders: dict[str, Readers], departments_of: Callable[[Person], Collection[str]]) -> None:
        self._folders = [(_prefix(folder), readers) for folder, readers in folders.items()]
        self._departments_of = departments_of

    def closed_to(self, person: Person | None) -> tuple[str, ...]:
        """With no person, every limited folder."""
        asks_departments = person and any(readers.departments for _, readers in self._folders)
        departments = set(self._departments_of(person) if person and asks_departments else ())
        roles = person.roles if person else frozenset()
        return tuple(
            folder
            for folder, readers in self._folders
            if roles.isdisjoint(readers.roles) and departments.isdisjoint(readers.departments)
        )

    def limits_on(self, path: str) -> list[Readers]:
        return [readers for folder, readers in self._folders if path.casefold().startswith(folder)]


def _prefix(folder: str) -> str:
    return "".join(f"{part}/" for part in PurePosixPath(folder.strip("/")).parts).casefold()


class Shelf:
    def __init__(self, index: Index, closed: tuple[str, ...]) -> None:
        self.index = index
        self._found: dict[tuple[str, int], set[int]] = {}
        listed = index.sql.execute("SELECT id, path FROM documents") if closed else ()
        self._hidden = {id for id, path in listed if path.casefold().startswith(closed)}
        self._hidden_json = json.dumps(list(self._hidden))
        counted = "SELECT total(entries) FROM documents WHERE id NOT IN (SELECT value FROM json_each(?))"
        self.size = int(index.sql.execute(counted, [self._hidden_json]).fetchone()[0])

    def holds(self, entry: int) -> bool:
        return entry >> ENTRY_BITS not in self._hidden

    def having(self, words: Iterable[str], most: int, beside: Iterable[str] = ()) -> set[int]:
        """The entries that have any of these words, and any of those `beside`, up to that many."""
        wanted = " AND ".join(f"({each})" for each in map(_any_of, (words, beside)) if each)
        if (wanted, most) not in self._found:
            self._found[wanted, most] = set(self._matching(wanted, most))
        return self._found[wanted, most]

    def has(self, word: str) -> bool:
        return bool(self._matching(" ".join(map(_quoted, terms(word))), 1))

    def pairs(self) -> set[int]:
        return {id for (id,) in self.index.sql.execute("SELECT id FROM entries WHERE is_pair") if self.holds(id)}

    def rarity(self, count: int) -> float:
        """From 1, for a word that one entry has, down to 0 for one that they all have."""
        size = min(self.size, _LARGEST) + 10  # in a handful of entries, no word is common
        return math.log(size / max(count, 1)) / math.log(size)

    def _matching(self, expression: str, most: int) -> list[int]:
        if not expression:
            return []
        is_open = f"AND rowid >> {ENTRY_BITS} NOT IN (SELECT value FROM json_each(:hidden))" if self._hidden else ""
        query = f"""SELECT json_group_array(rowid)
            FROM (SELECT rowid FROM terms WHERE terms MATCH :expression {is_open} LIMIT :most)"""
        values = {"expression": expression, "hidden": self._hidden_json, "most": most}
        found: list[int] = json.loads(self.index.sql.execute(query, values).fetchone()[0])
        return found


def _any_of(words: Iterable[str]) -> str:
    return " OR ".join(f"({' '.join(map(_quoted, pieces))})" for word in words if (pieces := terms(word)))


def _quoted(term: str) -> str:
    return f'"{term}"'  # a term is only letters and digits
