"""One sentence being read. Words that have given a value are blanked, so that each is used once."""

import re
from collections.abc import Iterator

from bot.language.forms import words
from bot.language.forms.fields import fold

BLANK = "\0"


class Scan:
    def __init__(self, said: str) -> None:
        self.said = said
        self.whole = fold(said)
        self.left = self.whole

    def take(self, start: int, end: int) -> str:
        self.left = self.left[:start] + BLANK * (end - start) + self.left[end:]
        return self.said[start:end]

    def find(self, pattern: str | re.Pattern[str]) -> list[re.Match[str]]:
        return list(re.finditer(pattern, self.left))

    def clauses(self) -> list[tuple[int, int]]:
        return [found.span() for found in re.finditer(rf"(?:[^{words.PAUSES}]|(?<=\d),(?=\d{{3}}))+", self.whole)]

    def clause_at(self, at: int) -> tuple[int, int]:
        return next((span for span in self.clauses() if at < span[1]), (at, at))

    def remains(self, start: int = 0, end: int | None = None) -> Iterator[str]:
        """The runs of words that gave no value and are more than politeness."""
        for run in re.finditer(f"[^{BLANK}{words.PAUSES}]+", self.left[start:end]):
            if content := words.content(self.said[start + run.start() : start + run.end()]):
                yield content
