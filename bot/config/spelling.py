"""Telling a slip of the fingers from another word, and reading lists that were typed with Chinese punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated

from pydantic import AfterValidator

_SHORT = 3  # letters. Words this short often differ by one, as ceo and cfo do
_LONG = 8  # from here on, a word may have two slips
_OUTSIDE_BRACKETS = r"(?![^(（]*[)）])"
_QUOTES = "“”‘’「」《》 \u3000"


def likely(word: str, known: Iterable[str]) -> str | None:
    """The known word of which `word` is a near miss. Sure enough to stop start-up over."""
    others = sorted(set(known))
    near = [] if word in others else [other for other in others if _is_slip(_words(word), _words(other))]
    return closest(word, near) or next(iter(near), None)


def closest(word: str, known: Iterable[str]) -> str | None:
    """A looser guess, for a hint beside a word that is surely wrong."""
    by_lower = {other.lower(): other for other in known}
    return next((by_lower[match] for match in get_close_matches(word.lower(), by_lower, 1, 0.7)), None)


def hint(meant: str | None) -> str:
    return f" Did you mean {meant}?" if meant else ""


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())


def _is_slip(ours: list[str], theirs: list[str]) -> bool:
    if "".join(ours) == "".join(theirs) or sorted(ours) == sorted(theirs):
        return True
    pairs = zip(ours, theirs, strict=True) if len(ours) == len(theirs) else [("".join(ours), "".join(theirs))]
    differing = [(one, other) for one, other in pairs if one != other]
    return len(differing) <= 2 and all(_is_misspelt(*pair, len(ours) == len(theirs)) for pair in differing)


def _is_misspelt(one: str, other: str, same_words: bool) -> bool:
    if re.findall(r"\d+", one) != re.findall(r"\d+", other) or abs(len(one) - len(other)) > 2:
        return False
    if max(len(one), len(other)) <= _SHORT:  # only swapped, doubled or plural
        return set(one) == set(other) or one.removesuffix("s") == other.removesuffix("s")
    return _is_within(one, other, 2 if same_words and min(len(one), len(other)) >= _LONG else 1)


def _is_within(one: str, other: str, slips: int) -> bool:
    """A slip adds, drops or changes a letter, or swaps two."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if one == other or not slips:
        return one == other
    repairs = [(one[1:], other), (one, other[1:]), (one[1:], other[1:]), (one[1:2] + one[:1] + one[2:], other)]
    return any(_is_within(*repair, slips - 1) for repair in repairs)


def _split(entry: str, dividers: str) -> list[str]:
    return [name for part in re.split(f"(?:{dividers}){_OUTSIDE_BRACKETS}", entry) if (name := part.strip(_QUOTES))]


def possible_names(entry: str) -> list[str]:
    """The names in an entry, if whatever may divide names does."""
    return _split(entry, r"[，；、,;]|(?<![\x00-\x7f])\s+(?![\x00-\x7f])")


def _divided(entries: list[str]) -> list[str]:
    return [name for entry in entries for name in _split(entry, "[，；]") or [entry]]


def _whole_and_divided(entries: list[str]) -> list[str]:
    return list(dict.fromkeys(name for entry in entries for name in (entry, *possible_names(entry))))


Names = Annotated[list[str], AfterValidator(_divided)]
"""YAML reads [甲，乙] as one name. Here it is two."""

ClosedNames = Annotated[list[str], AfterValidator(_whole_and_divided)]
"""Of things to keep closed, where the careful reading of 甲、乙 is all three: that name, 甲 and 乙."""
