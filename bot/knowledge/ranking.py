"""How well each entry answers a question, and whether the best is sure to."""

import heapq
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from operator import mul

from bot.knowledge.entries import Entry, folded
from bot.knowledge.question import DEED, NAME, SLIGHT, Question, Word
from bot.knowledge.shelf import Shelf

_CANDIDATES, _BY_MEANING = 30, 20
_MOST_OF_A_SUBJECT, _MOST_OF_ANOTHER = 20_000, 2000  # entries read for one word; one that has more tells little

# How far a word counts, by where it stands: in the sentence, over it, beside it, or in the document's name.
_IN_HEADING, _IN_PASSAGE, _IN_TITLE = 0.9, 0.7, 0.65
_BY_CHARACTERS = 0.5  # if it has every character of the word, but not the word

# Shares of a question's weight. They were set on benchmarks/knowledge-tuning.yaml.
_SURE, _SURE_IF_AHEAD, _NEAR, _AHEAD = 0.72, 0.53, 0.3, 0.12
_AS_GOOD = 0.85  # of the best score
_FOUND = 0.55  # a word that counts for less than this is missing
_RARE, _FEW = 0.7, 4  # a word's rarity, or the entries that have it
_CLOSE, _AGREES = 0.4, 0.3  # in meaning: to be near with no word in common, and to bear the words out
_MEANING = 0.5  # its weight beside the words

_LEANS_ON_ANOTHER = re.compile("^(?:但|其[中他余]|特殊|上述|以[上下]|前款|如|若|注|另|[超逾])|除外|适用|[^。]$")
_SENTENCE = re.compile(r"[^。!?\n]+")


@dataclass(frozen=True)
class _Evidence:
    share: float = 0  # of the question's weight
    met: int = 0  # words that bear on the subject
    lacking: int = 0  # names of things
    is_telling: bool = False  # one word in common could be enough: it is rare or a heading, or a figure was asked for


@dataclass(frozen=True)
class Hit:
    id: int
    entry: Entry
    score: float
    evidence: _Evidence
    closeness: float

    @property
    def is_sure(self) -> bool:
        """Whether it answers by its words alone, whatever else was found."""
        seen = self.evidence
        return seen.share >= _SURE and not seen.lacking and (seen.met > 1 or seen.is_telling)


class Ranking:
    """An entry answers as far as one of its sentences accounts for the question's words, the rare ones above all."""

    def __init__(self, shelf: Shelf, question: Question) -> None:
        self._shelf = shelf
        self._question = question
        self._having = [
            shelf.having(word.forms, _MOST_OF_A_SUBJECT if word.importance > SLIGHT else _MOST_OF_ANOTHER)
            for word in question.words
        ]
        self._weights = [self._weight(word, len(ids)) for word, ids in zip(question.words, self._having, strict=True)]

    def candidates(self) -> list[int]:
        """The entries that have most of the question's weight, and likewise of the operator's pairs."""
        # Entries with the same words are kept as one set, since adding up entry by entry is several times slower.
        groups: list[tuple[float, set[int]]] = []
        for word, weight, ids in zip(self._question.words, self._weights, self._having, strict=True):
            if not ids and word.importance >= DEED and not word.text.isascii():
                ids, weight = (
                    self._shelf.having(word.text, _MOST_OF_ANOTHER),
                    weight * _BY_CHARACTERS / len(word.text),
                )
            shared = [(score + weight, group & ids) for score, group in groups]
            for (_, group), (_, both) in zip(groups, shared, strict=True):
                group -= both
            alone = ids.difference(*(both for _, both in shared))
            groups = [each for each in (*groups, *shared, (weight, alone)) if each[1]]
        ranked, pairs = [group for _, group in sorted(groups, key=lambda each: -each[0])], self._shelf.pairs()
        best = islice((id for group in ranked for id in sorted(group)), _CANDIDATES)
        return [*best, *islice((id for group in ranked for id in sorted(group & pairs)), _CANDIDATES)]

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
        return Hit(id, entry, score, self._evidence(found, headed) if fits else _Evidence(), closeness)

    def _evidence(self, found: list[float], headed: list[float]) -> _Evidence:
        judged = list(zip(self._question.words, self._having, found, strict=True))
        met = [len(ids) for word, ids, worth in judged if word.importance > SLIGHT and worth >= _FOUND]
        if self._question.is_errand or not met:
            return _Evidence()
        is_telling = max(headed) >= _FOUND or min(met) <= _FEW or self._shelf.rarity(min(met)) >= _RARE
        lacking = sum(word.importance >= NAME and worth < _FOUND for word, _, worth in judged)
        if lacking and self._question.is_a_guess:  # or 那献血假呢 would be answered by the words that it borrowed
            return _Evidence()
        return _Evidence(self._share(found), len(met), lacking, is_telling or self._question.wanted is not None)

    def _share(self, found: list[float]) -> float:
        return float(sum(map(mul, self._weights, found))) / sum(self._weights)


def surest(hits: list[Hit]) -> list[Hit]:
    """The best hit if it is sure, with any that are as good. One that is well ahead of the rest needs fewer words."""
    if not hits:
        return []
    best, seen = hits[0], hits[0].evidence
    is_ahead = best.score - (hits[1].score if hits[1:] else _NEAR) >= _AHEAD
    means_it = best.closeness >= max(_AGREES, *(hit.closeness for hit in hits))
    has_enough = seen.share >= _SURE_IF_AHEAD and (means_it or (seen.met > 1 and seen.lacking <= 1))
    if not best.is_sure and not (is_ahead and has_enough):
        return []
    return [best, *(hit for hit in hits[1:] if hit.is_sure and hit.score >= _AS_GOOD * best.score)]


def to_the_point(text: str, question: Question) -> str:
    """Where one line gives the figure that was asked for, the passage without its lines on other subjects."""
    if question.wanted is None or "\n" not in text:
        return text
    subjects = [word for word in question.words if word.importance > SLIGHT]
    lines = [(line, [_worth(word, folded(line)) > _FOUND for word in subjects]) for line in text.splitlines()]
    if not any(all(met) and question.wanted.given.search(folded(line)) for line, met in lines):
        return text
    return "\n".join(line for line, met in lines if any(met) or _LEANS_ON_ANOTHER.search(line))


def _worth(word: Word, text: str) -> float:
    """How far `text` has the word, from 0 to 1."""
    for form, worth in word.forms.items():
        if form in text and _is_whole(form, text):
            return worth
    return 0 if word.text.isascii() else _BY_CHARACTERS * sum(map(text.__contains__, word.text)) / len(word.text)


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
