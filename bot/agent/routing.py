"""Ranking skills for a question: BM25 over character bigrams, which needs no word segmenter."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from bot.skills.catalog import Skill

_RUN = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")
_K1, _B = 1.2, 0.75


def terms(text: str) -> list[str]:
    """Latin words whole, and other scripts as overlapping pairs."""
    found: list[str] = []
    for run in _RUN.findall(unicodedata.normalize("NFKC", text).lower()):
        found += [run] if run.isascii() or len(run) == 1 else [run[i : i + 2] for i in range(len(run) - 1)]
    return found


class Router:
    def __init__(self, skills: Iterable[Skill]) -> None:
        documents = {skill.name: Counter(terms(_searchable(skill))) for skill in skills}
        average = sum(counts.total() for counts in documents.values()) / max(1, len(documents))
        spread = Counter(term for counts in documents.values() for term in counts)
        self._weights: dict[str, dict[str, float]] = defaultdict(dict)
        for name, counts in documents.items():
            damping = _K1 * (1 - _B + _B * counts.total() / average)
            for term, count in counts.items():
                rarity = math.log(1 + (len(documents) - spread[term] + 0.5) / (spread[term] + 0.5))
                self._weights[term][name] = rarity * count * (_K1 + 1) / (count + damping)

    def rank(self, question: str, among: list[Skill]) -> list[tuple[Skill, float]]:
        """Every skill in `among` with its score, best first."""
        scores: dict[str, float] = defaultdict(float)
        for term in set(terms(question)):
            for name, weight in self._weights.get(term, {}).items():
                scores[name] += weight
        return sorted(((skill, scores[skill.name]) for skill in among), key=lambda ranked: -ranked[1])


def _searchable(skill: Skill) -> str:
    manifest = skill.manifest
    return " ".join([manifest.name, manifest.title, manifest.description, *manifest.tags, *manifest.plain_examples])
