"""How well each entry answers a question, and whether the best is sure to."""

import heapq
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from bot.knowledge.entries import Entry, folded
from bot.knowledge.question import DEED, NAME, SLIGHT, Question, Word
from bot.knowledge.shelf import Shelf

_CANDIDATES, _BY_MEANING = 60, 20

# How far a word counts, by where it stands: in the sentence, over it, beside it, or in the document's name.
_IN_HEADING, _IN_PASSAGE, _IN_TITLE = 0.9, 0.7, 0.65
_BY_CHARACTERS = 0.5  # if it has every character of the word, but not the word

# Shares of a question's weight. They were set on benchmarks/knowledge-tuning.yaml.
_SURE, _NEAR = 0.72, 0.3
_FOUND = 0.55  # a word that counts for less than this is missing
_RARE, _FEW = 0.7, 4  # a word's rarity, or the entries that have it
_CLOSE, _SAME_MEANING = 0.4, 0.5  # as `Vectors.closeness` gives it
_MEANING = 0.5  # its weight beside the words

_LEANS_ON_ANOTHER = re.compile("^(?:但|其[中他余]|特殊|上述|以[上下]|前款|如|若|注|另|[超逾])|除外|适用|[^。]$")
_SENTENCE = re.compile(r"[^。!?\n]+")


@dataclass(frozen=True)
class Hit:
    id: int
    entry: Entry
    score: float
    is_sure: bool


class Ranking:
    """An entry answers as far as one of its sentences accounts for the question's words, the rare ones above all."""

    def __init__(self, shelf: Shelf, question: Question) -> None:
        self._shelf = shelf
        self._question = question
        self._having = [shelf.having(word.forms) for word in question.words]
        self._weights = [self._weight(word, len(ids)) for word, ids in zip(question.words, self._having, strict=True)]

    def candidates(self) -> list[int]:
        scores: dict[int, float] = defaultdict(float)
        for word, weight, ids in zip(self._question.words, self._weights, self._having, strict=True):
            if not ids and word.importance >= DEED and not word.text.isascii():
                ids, weight = self._shelf.having(word.text), weight * _BY_CHARACTERS / len(word.text)
            for id in ids:
                scores[id] += weight
        best = heapq.nlargest(_CANDIDATES, scores, key=scores.__getitem__)
        return list({*best, *self._shelf.pairs_among(scores, _CANDIDATES)})

    def hits(self, candidates: list[int], closeness: Mapping[int, float]) -> list[Hit]:
        """Those that are near, the best first."""
        nearest = heapq.nlargest(_BY_MEANING, closeness, key=closeness.__getitem__)
        entries = self._shelf.index.entries({*candidates, *nearest})
        hits = (self._hit(id, entry, closeness.get(id, 0)) for id, entry in entries.items())
        return sorted(filter(None, hits), key=lambda hit: (-hit.score, hit.entry.path, hit.id))

    def _weight(self, word: Word, count: int) -> float:
        if not count and word.importance < NAME:
            return word.importance * 0.6  # a verb that the documents never use is mostly the asker's way of talking
        return word.importance * (0.3 + 0.7 * self._shelf.rarity(count))

    def _hit(self, id: int, entry: Entry, closeness: float) -> Hit | None:
        words, wanted = self._question.words, self._question.wanted
        if not words:
            return None
        headed = [_worth(word, entry.headings) for word in words]
        around = [
            max(_IN_HEADING * heading, _IN_PASSAGE * _worth(word, entry.body), _IN_TITLE * _worth(word, entry.title))
            for word, heading in zip(words, headed, strict=True)
        ]

        def read(sentence: str) -> tuple[float, bool, list[float]]:
            found = [max(least, _worth(word, sentence)) for word, least in zip(words, around, strict=True)]
            fits = wanted is None or entry.is_pair or bool(wanted.given.search(sentence))
            return self._share(found) * (1 if fits else 0.8), fits, found

        share, fits, found = max(map(read, _SENTENCE.findall(entry.body) or [""]))
        subjects = [worth for word, worth in zip(words, found, strict=True) if word.importance > SLIGHT]
        if (share < _NEAR or max(subjects, default=0) < _BY_CHARACTERS / 2) and closeness < _CLOSE:
            return None
        order = _shared_pairs(self._question.text, entry.body)
        score = share + 0.1 * self._share(headed) + 0.15 * order + _MEANING * closeness
        return Hit(id, entry, score, fits and self._is_sure(found, any(worth >= _FOUND for worth in headed), closeness))

    def _is_sure(self, found: list[float], is_headed: bool, closeness: float) -> bool:
        judged = list(zip(self._question.words, self._having, found, strict=True))
        met = [ids for word, ids, worth in judged if word.importance > SLIGHT and worth >= _FOUND]
        if self._question.is_errand or not met:
            return False
        if any(word.importance >= NAME and worth < _FOUND for word, _, worth in judged):
            return len(met) > 1 and closeness >= _SAME_MEANING and self._share(found) >= _SURE - 0.15
        if len(met) > 1:
            return self._share(found) >= _SURE - (0.15 if closeness >= _CLOSE else 0)
        # One word in common is enough only where it is the passage's own subject.
        is_rare = len(met[0]) <= _FEW or self._shelf.rarity(len(met[0])) >= _RARE
        return (is_headed or is_rare or self._question.wanted is not None) and self._share(found) >= _SURE

    def _share(self, found: list[float]) -> float:
        return sum(weight * worth for weight, worth in zip(self._weights, found, strict=True)) / sum(self._weights)


def to_the_point(text: str, question: Question) -> str:
    """Where one line gives the figure that was asked for, the passage without its lines on other subjects."""
    subjects = [word for word in question.words if word.importance > SLIGHT]
    lines = [(line, [_worth(word, folded(line)) > _FOUND for word in subjects]) for line in text.splitlines()]
    if not question.wanted or not any(all(met) and question.wanted.given.search(folded(line)) for line, met in lines):
        return text
    return "\n".join(line for line, met in lines if any(met) or _LEANS_ON_ANOTHER.search(line))


def _worth(word: Word, text: str) -> float:
    """How far `text` has the word, from 0 to 1."""
    if whole := max((worth for form, worth in word.forms.items() if form in text and _is_whole(form, text)), default=0):
        return whole
    return 0 if word.text.isascii() else _BY_CHARACTERS * sum(char in text for char in word.text) / len(word.text)


def _is_whole(form: str, text: str) -> bool:
    """ai is not in email, nor 5天 in 15天."""
    return not (form[0].isascii() or form[-1].isascii()) or bool(_alone(form).search(text))


@lru_cache(maxsize=1024)
def _alone(form: str) -> re.Pattern[str]:
    before, after = ("[a-z]" if char.isalpha() else "[0-9]" for char in (form[0], form[-1]))
    return re.compile(f"(?<!{before})" * form[0].isascii() + re.escape(form) + f"(?!{after})" * form[-1].isascii())


def _shared_pairs(question: str, text: str) -> float:
    """Words in the question's own order tell 加班工资 from a passage that has 加班 and 工资."""
    return sum(question[at : at + 2] in text for at in range(len(question) - 1)) / len(question)
