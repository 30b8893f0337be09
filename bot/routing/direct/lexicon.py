"""The words that routing knows before it has seen a skill: Chinese in general, then each pack's and the site's."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pydantic import field_validator

from bot.config.documents import Strict, read_yaml, validated

Meaning = TypeVar("Meaning")

_MOST_SPELLINGS = 5000
_NARROW = {code: chr(code - 0xFEE0).lower() for code in range(ord("！"), ord("～") + 1)}
_NARROW |= {code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}


class Role(Enum):
    FILLER = auto()  # 请问, 的: means nothing here
    VAGUE = auto()  # 情况, 信息: a filler too, except as part of a name such as 信息安全
    PAUSE = auto()  # punctuation between clauses
    ASKING = auto()  # 哪些, 吗: any read answers it, and no write does
    WISHING = auto()  # 我要: any skill answers it
    WEAK = auto()  # 我: a question may leave it out, but only a skill that uses it accounts for it
    WORD = auto()
    STRICT = auto()  # 除了, 上级: changes what the other words mean, so one example must have them all
    JOINING = auto()  # 然后: begins a second request
    VALUE = auto()  # fills a parameter
    UNKNOWN = auto()


class Word(NamedTuple):
    key: str  # the same for all its synonyms
    role: Role
    apart: bool  # never part of a free-text value
    doing: bool  # in this spelling it can be an order: 打卡, but not 考勤


class Wording(Strict):
    """A wording.yaml. Each line holds words divided by spaces, in which (a|b) is either and (a|) is optional."""

    same: list[str] = []  # each line's words mean what its first does
    filler: list[str] = []
    vague: list[str] = []
    asking: list[str] = []
    wishing: list[str] = []
    weak: list[str] = []
    strict: list[str] = []
    joining: list[str] = []
    apart: list[str] = []
    doing: list[str] = []

    @field_validator("*")
    @classmethod
    def _expandable(cls, lines: list[str]) -> list[str]:
        for line in lines:
            if not _spellings(line):
                raise ValueError("a line has no words")
        return lines

    @classmethod
    def read(cls, path: Path) -> "Wording":
        """Raises ValueError."""
        return validated(cls, read_yaml(path.read_text("utf-8-sig")))


class Phrases(Generic[Meaning]):
    """Finds every place where one of many phrases stands, in time that does not grow with their number."""

    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self.meanings = meanings
        self._beginnings = {phrase[:end] for phrase in meanings for end in range(1, len(phrase) + 1)}

    def beginning_with(self, words: str) -> Iterator[Meaning]:
        if words in self._beginnings:
            yield from (meaning for phrase, meaning in self.meanings.items() if phrase.startswith(words))

    def find(self, text: str) -> Iterator[tuple[int, int, Meaning]]:
        for start in range(len(text)):
            end = start + 1
            while end <= len(text) and (phrase := text[start:end]) in self._beginnings:
                if phrase in self.meanings:
                    yield start, end, self.meanings[phrase]
                end += 1


def fold(text: str) -> str:
    """Half-width and lower case, with every character left in its place."""
    return text.translate(_NARROW)


def word_keys(words: Phrases[Word], text: str) -> list[str]:
    """The lexicon's words in `text`, each by the key that its synonyms share."""
    found = {start: (end, word) for start, end, word in words.find(fold(text))}  # the longest from each place
    keys, reached = [], 0
    for start, (end, word) in found.items():
        if end > reached and word.role is Role.WORD and not text[start:end].isascii():
            keys.append(word.key)
        reached = max(reached, end) if start >= reached else reached
    return keys


def lexicon(wordings: Iterable[Wording] = ()) -> Phrases[Word]:
    """A later wording overrides an earlier, and may add to a group by beginning a line with any of its words."""
    return _lexicon(tuple(wording.model_dump_json() for wording in wordings))


@lru_cache(maxsize=4)
def _lexicon(wordings: tuple[str, ...]) -> Phrases[Word]:
    keys: dict[str, str] = {}
    roles: dict[str, Role] = {}
    apart: set[str] = set()
    doing: set[str] = set()
    general = Wording.read(Path(__file__).with_name("wording.yaml"))
    for wording in (general, *map(Wording.model_validate_json, wordings)):
        for line in wording.same:
            words = _spellings(line)
            keys |= dict.fromkeys(words, keys.get(words[0], words[0]))
        for role in (Role.FILLER, Role.VAGUE, Role.ASKING, Role.WISHING, Role.WEAK, Role.STRICT, Role.JOINING):
            for word in _spellings(" ".join(getattr(wording, role.name.lower()))):
                roles[keys.setdefault(word, word)] = role
        apart |= {keys.setdefault(word, word) for word in _spellings(" ".join(wording.apart))}
        doing.update(_spellings(" ".join(wording.doing)))
    keys = {word: word for word in doing} | keys
    return Phrases(
        {word: Word(key, roles.get(key, Role.WORD), key in apart, word in doing) for word, key in keys.items()}
    )


@lru_cache(maxsize=1024)
def _spellings(line: str) -> list[str]:
    found: list[str] = []
    for pattern in fold(line).split():
        choices = [part.split("|") for part in re.split(r"\(([^()]*)\)", pattern)]
        if any(char in choice for part in choices for choice in part for char in "()"):
            raise ValueError(f"{pattern} has brackets that are nested or not closed")
        if prod(map(len, choices)) > _MOST_SPELLINGS:
            raise ValueError(f"{pattern} stands for more than {_MOST_SPELLINGS} words")
        found += filter(None, map("".join, product(*choices)))
    return found
