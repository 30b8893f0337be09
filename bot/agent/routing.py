"""Ranking skills for a question: BM25 over character bigrams, which needs no word segmenter."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.agent import direct
from bot.sdk import escape
from bot.skills.catalog import Skill

_RUN = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]+")
_CANDIDATES = 8
_K1, _B = 1.2, 0.75


def terms(text: str) -> list[str]:
    """Latin words whole, and other scripts as overlapping pairs."""
    found: list[str] = []
    for run in _RUN.findall(unicodedata.normalize("NFKC", text).lower()):
        found += [run] if run.isascii() or len(run) == 1 else [run[i : i + 2] for i in range(len(run) - 1)]
    return found


@dataclass(frozen=True)
class Routing:
    candidates: list[Skill]  # the best eight at most, best first
    direct: tuple[str, dict[str, Any]] | None  # the call that answers the whole question, if there is one
    wants_data: bool  # whether the question is about something that a skill looks up
    without_model: str  # what to say when there is neither a direct call nor a model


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

    def route(self, question: str, among: list[Skill], now: datetime, last_call: dict[str, Any]) -> Routing:
        """`last_call` holds the `skill` and `args` that the conversation used last, if any."""
        ranked = self.rank(question, among)[:_CANDIDATES]
        candidates, nearest = [skill for skill, _ in ranked], [skill for skill, score in ranked if score]
        matched = direct.match(question, candidates)
        return Routing(candidates, matched and (matched[0].name, matched[1]), bool(nearest), _suggestions(nearest))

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


def _suggestions(nearest: list[Skill]) -> str:
    examples = [f"- {escape(example)}" for skill in nearest for example in skill.manifest.plain_examples[:1]]
    if not examples:
        return "这句话我没有理解。发送“帮助”，可以看到我会做的事。"
    return "\n".join(["这句话我没有完全理解，你可以这样问：", *examples[:3]])
