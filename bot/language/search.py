"""BM25 over character bigrams, which needs no word segmenter."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

Item = TypeVar("Item")

_RUN = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")
_K1, _B = 1.2, 0.75


def terms(text: str) -> list[str]:
    """Latin words whole, and other scripts as overlapping pairs."""
    found: list[str] = []
    for run in _RUN.findall(unicodedata.normalize("NFKC", text).lower()):
        found += [run] if run.isascii() or len(run) == 1 else [run[i : i + 2] for i in range(len(run) - 1)]
    return found


def fragments(text: str) -> list[str]:
    """Looser than `terms`: single characters, and the first five letters of a Latin word."""
    runs = _RUN.findall(unicodedata.normalize("NFKC", text).lower())
    return [piece for run in runs for piece in ([run[:5]] if run.isascii() else run)]


class Index(Generic[Item]):
    def __init__(self, documents: Mapping[Item, Iterable[str]]) -> None:
        """`documents` holds the terms of each, by name."""
        counted = {name: Counter(document) for name, document in documents.items()}
        average = sum(counts.total() for counts in counted.values()) / max(1, len(counted)) or 1
        spread = Counter(term for counts in counted.values() for term in counts)
        rarity = {term: math.log(1 + (len(counted) - n + 0.5) / (n + 0.5)) for term, n in spread.items()}
        self._weights: dict[str, dict[Item, float]] = {term: {} for term in spread}
        for name, counts in counted.items():
            damping = _K1 * (1 - _B + _B * counts.total() / average)
            for term, count in counts.items():
                self._weights[term][name] = rarity[term] * count * (_K1 + 1) / (count + damping)

    def scores(self, query: Iterable[str]) -> dict[Item, float]:
        """For the documents that have any of the terms."""
        found: dict[Item, float] = defaultdict(float)
        for term in dict.fromkeys(query):
            for name, weight in self._weights.get(term, {}).items():
                found[name] += weight
        return found


def most_relevant(question: str, items: Iterable[Item], count: int) -> list[Item]:
    """Best first, by `str(item)`. An item that shares no term with the question is left out."""
    listed = list(items)
    scores = Index({at: terms(str(item)) for at, item in enumerate(listed)}).scores(terms(question))
    return [listed[at] for at in sorted(scores, key=lambda at: (-scores[at], at))[:count]]
