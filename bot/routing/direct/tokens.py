"""Cutting a question into words and values, with no dictionary but the lexicon, the site's names and a skill's own."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from bot.language import mentions, numerals
from bot.routing.direct.lexicon import Phrases, Role, Word, fold
from bot.skills import references

LONGEST_READ = 200  # characters; more is no plain question, and only its beginning is cut into words

ME = "我"
PAUSE = ","
WHEN, MOMENT, NUMBER, PAGE, CODE, REFERENCE = "when", "moment", "number", "page", "code", "reference"

Names = Phrases[dict[str, str]]  # for each way to say a name, its kinds (person, ...) and the name to pass on

AS_FOLLOWS = re.compile("(?:就?是|为|如下) ?:")  # no more than a colon, as in 内容是：

_NUMBER = re.compile(rf"(?:(?<![a-z\d])[-负])?{numerals.NUMERAL}+(?:[.,点]{numerals.NUMERAL}+)*")
_PAGE = re.compile(rf"第\s*({numerals.NUMERAL}+)\s*页")
_UNKNOWN_COST = 1.6  # against 1 for a word, so that a cut which leaves a stray character loses


@dataclass(frozen=True, slots=True)
class Token:
    start: int
    end: int
    key: str
    role: Role
    apart: bool = False  # never part of a free-text value
    doing: bool = False  # can be an order
    kinds: Mapping[str, Any] = field(default_factory=dict)  # each kind of value that it could be, with the value
    value: Any = None  # once it fills the parameter that `key` names

    @property
    def meaningful(self) -> bool:
        return self.role not in (Role.FILLER, Role.VAGUE, Role.PAUSE)


class Text:
    """A question or an example, with every word and value that could stand in it. They overlap until `cut`."""

    def __init__(self, said: str, words: Phrases[Word], names: Names, now: datetime) -> None:
        self.said = said
        self._names = names
        self.folded = fold(said)
        self._inside_codes = {
            at for code in mentions.CODE.finditer(self.folded) for at in range(code.start() + 1, code.end())
        }
        self._plain: list[Token] = []
        self.options = {(start, end): Token(start, end, *word) for start, end, word in words.find(self.folded)}
        for start, end, kinds in self._values(names, now):
            known = self.options.get((start, end)) or Token(start, end, self.folded[start:end], Role.UNKNOWN)
            self.options[start, end] = replace(known, kinds={**known.kinds, **kinds})
        self.options |= {
            colon.span(): Token(*colon.span(), PAUSE, Role.PAUSE) for colon in AS_FOLLOWS.finditer(self.folded)
        }

    def cut(self, own: Sequence[Token] = ()) -> list[Token]:
        """The cut into the fewest tokens. One of `own` takes the place of any other on the same characters."""
        if own:
            return self._cut(own)
        self._plain = self._plain or self._cut(())
        return list(self._plain)

    def _cut(self, own: Iterable[Token]) -> list[Token]:
        starting: list[list[Token]] = [[] for _ in self.folded]
        for token in (self.options | {(token.start, token.end): token for token in own}).values():
            if token.start not in self._inside_codes and token.end not in self._inside_codes:
                starting[token.start].append(token)
        costs, firsts = [0.0] * (len(self.folded) + 1), {}
        for at in reversed(range(len(self.folded))):
            best = min(starting[at], key=lambda token: (costs[token.end], -token.end), default=None)
            if best and 1 + costs[best.end] <= _UNKNOWN_COST + costs[at + 1]:
                costs[at], firsts[at] = 1 + costs[best.end], best
            else:
                costs[at] = _UNKNOWN_COST + costs[at + 1]
        tokens, at = [], 0
        while at < len(self.folded):
            tokens.append(firsts.get(at) or self._lone(at))
            at = tokens[-1].end
        return self._with_final_questions(tokens)

    def of(self, tokens: list[Token]) -> str:
        return self.said[tokens[0].start : tokens[-1].end]

    def begins(self, kind: str, words: str) -> bool:
        """Whether one of the site's names of that kind begins with these words."""
        return any(kind in kinds for kinds in self._names.beginning_with(words))

    def _lone(self, at: int) -> Token:
        char = self.folded[at]
        if char in ",;:。?!\n":
            return Token(at, at + 1, PAUSE, Role.PAUSE)
        return Token(at, at + 1, char, Role.UNKNOWN if char.isalnum() or char in "<>=≥≤≠%+" else Role.FILLER)

    def _with_final_questions(self, tokens: list[Token]) -> list[Token]:
        """At the end of a clause, 没 and 不 ask rather than deny: 今天有会没."""
        at_end = True
        for index, token in reversed(list(enumerate(tokens))):
            if at_end and token.key in ("没", "没有", "不") and index:
                tokens[index] = replace(token, key="吗", role=Role.ASKING)
            at_end = token.role is Role.PAUSE or (at_end and token.key in "啊呀呢啦 ")
        return tokens

    def _values(self, names: Names, now: datetime) -> Iterator[tuple[int, int, Mapping[str, Any]]]:
        yield from names.find(self.folded)
        for code in mentions.CODE.finditer(self.folded):
            yield *code.span(), {CODE: unicodedata.normalize("NFKC", self.said[code.start() : code.end()])}
        for found in _NUMBER.finditer(self.folded):
            if (number := numerals.parse(found[0])) is not None:
                yield *found.span(), {NUMBER: number}
        for found in _PAGE.finditer(self.folded):
            yield *found.span(), {PAGE: found[1]}
        for found in references.MENTION.finditer(self.folded):
            yield *found.span(), {REFERENCE: found[0]}
        for when in mentions.candidates(self.folded, now):
            yield when.start, when.end, {MOMENT if when.has_clock else WHEN: when.phrase}
