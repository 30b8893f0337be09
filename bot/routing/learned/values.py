"""Where a free-text value stands in a message, judged by what stood inside and outside its marks in the utterances."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from bot.routing.direct.lexicon import Role
from bot.routing.direct.slots import past_label
from bot.routing.direct.tokens import CODE, ME, NUMBER, Text, Token

MEASURE = re.compile(r"\s*(?:公斤|千克|[个台件只套根片支块颗米箱包盒瓶卷袋桶吨张把条部份批]|pcs)")

_NEVER = -100.0
_MOST_TOKENS = 6
_NOT_IN_A_NAME = (Role.ASKING, Role.WISHING, Role.JOINING)
_ANOTHER_WORD, _A_FILLER, _A_STRANGE_CHARACTER = 0.3, -0.3, 0.7


def grams(words: str, sizes: Iterable[int] = (1, 2, 3)) -> Iterator[str]:
    return (words[at : at + size] for size in sizes for at in range(len(words) - size + 1))


def covering(words: str, at: int, size: int) -> list[str]:
    """The runs of `size` characters that hold the one at `at`."""
    return [words[start : start + size] for start in range(max(0, at - size + 1), min(at, len(words) - size) + 1)]


@dataclass
class Samples:
    """What the utterances marked for one parameter."""

    inside: Counter[str] = field(default_factory=Counter)
    whole: set[str] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)  # of the known values among them: a person, a date, 第2条
    before: set[str] = field(default_factory=set)  # the characters just before a mark, and just after
    after: set[str] = field(default_factory=set)
    lead_ins: set[str] = field(default_factory=set)  # the words between a comma and a mark that ends the utterance
    count: int = 0
    closing: int = 0
    pointing: int = 0  # those that are 第2条 or the like

    @property
    def points(self) -> bool:
        """Whether it names something that was shown, as 第2条 and 我的报销 do."""
        return self.pointing > 0

    @property
    def is_a_remark(self) -> bool:
        """Whether it is prose that closes a message, rather than a name within it."""
        return self.closing * 2 > self.count


class NameFinder:
    """Finds one parameter's value among the tokens that nothing else has taken."""

    def __init__(self, samples: Samples, outside: Counter[str], common: Collection[str], text: Text) -> None:
        self._samples = samples
        self._outside = outside
        self._common = common
        self._text = text

    def find(self, tokens: list[Token], taken: Collection[int]) -> list[Token]:
        """The run of tokens with the highest sum of scores. `taken` are places in the text."""
        best: tuple[float, list[Token]] = (0.0, [])
        total, begin = 0.0, 0
        for at, token in enumerate(tokens):
            if total <= 0:
                total, begin = 0.0, at
            is_apart = token.start in taken or token.role is Role.PAUSE or token.key == "了"
            total += _NEVER if is_apart else self._score(token)
            run = tokens[begin : at + 1]
            if total > 0 and token.role is not Role.FILLER and (score := total + self._support(run)) > best[0]:
                best = score, run
        heads = [at for at, token in enumerate(best[1]) if "workflow" in token.kinds and self._samples.points]
        return best[1][: heads[-1] + 1] if heads else best[1]  # the end of a Chinese name says what it is

    def find_whole(self, tokens: list[Token]) -> list[Token]:
        """The longest value that an utterance had word for word, such as 我领导."""
        folded = self._text.folded
        runs = (tokens[start:end] for start in range(len(tokens)) for end in range(start + 2, start + _MOST_TOKENS))
        known = (run for run in runs if folded[run[0].start : run[-1].end] in self._samples.whole)
        return max(known, key=lambda run: run[-1].end - run[0].start, default=[])

    def is_attested(self, run: list[Token]) -> bool:
        """Whether the utterances had such a value, or had one in such a place."""
        words = self._text.folded[run[0].start : run[-1].end]
        is_known = any(self._samples.inside[pair] for pair in grams(words, [2]))
        return is_known or any(token.kinds.keys() & self._samples.kinds for token in run) or self._support(run) >= 1

    def _support(self, run: list[Token]) -> float:
        folded, start, end = self._text.folded, run[0].start, run[-1].end
        return (
            (folded[start - 1 : start] in self._samples.before) + (folded[end : end + 1] in self._samples.after)
        ) / 2

    def _score(self, token: Token) -> float:
        if NUMBER in token.kinds and token.key.isdigit() and MEASURE.match(self._text.folded, token.end):
            return _NEVER
        idle = {NUMBER} if token.meaningful else {NUMBER, CODE}  # the OA of 在OA里 is no code
        if token.key != ME and (kinds := token.kinds.keys() - idle):
            if kinds & self._samples.kinds:
                return 1.5 + token.end - token.start
            if token.role is Role.UNKNOWN and kinds != {"workflow"} and token.end - token.start > 2:
                return _NEVER
        return sum(self._character(at, token) for at in range(token.start, token.end))

    def _character(self, at: int, token: Token) -> float:
        """By the longest run around it that any utterance has."""
        folded = self._text.folded
        for size in (3, 2):
            around = covering(folded, at, size)
            inside, outside = (sum(counts[gram] for gram in around) for counts in (self._samples.inside, self._outside))
            if inside or outside:
                return (inside - outside) / (inside + outside)
        if token.role in _NOT_IN_A_NAME or any(pair in self._common for pair in covering(folded, at, 2)):
            return -1
        inside, outside = self._samples.inside[folded[at]], self._outside[folded[at]]
        if outside > 1 + 2 * inside or token.role is Role.STRICT:
            return -_A_STRANGE_CHARACTER
        return _A_STRANGE_CHARACTER if token.role is Role.UNKNOWN else _ANOTHER_WORD if token.meaningful else _A_FILLER


def remark_start(samples: Samples, folded: str, start: int, label: str) -> int:
    """Where the remark itself begins in a clause, past 意见写 or 理由是."""
    leads = (lead for lead in samples.lead_ins if folded.startswith(lead, start))
    start += len(max(leads, key=len, default=""))
    start = past_label(folded, start, label)
    return start + len(re.split(r"[^\s,:“\"]", folded[start:], maxsplit=1)[0])
