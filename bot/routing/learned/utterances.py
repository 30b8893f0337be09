"""A skill's examples and utterances, as plain text with the places of their values."""

from dataclasses import dataclass
from functools import lru_cache

from bot.routing.direct.lexicon import fold
from bot.skills.manifest import SLOT, Manifest


@dataclass(frozen=True, slots=True)
class Mark:
    parameter: str
    start: int
    end: int
    taught: str  # the enum's label, or "true", that these words stand for


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    marks: tuple[Mark, ...]

    def words(self, mark: Mark) -> str:
        return self.text[mark.start : mark.end]

    @property
    def frame(self) -> list[str]:
        """The stretches between its values."""
        edges = [0, *(edge for mark in self.marks for edge in (mark.start, mark.end)), len(self.text)]
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def utterances_of(manifest: Manifest) -> list[Utterance]:
    return [parsed(line) for line in (*manifest.examples, *manifest.utterances)]


@lru_cache(maxsize=1024)
def parsed(line: str) -> Utterance:
    text, *rest = SLOT.split(line)
    marks = []
    for parameter, marked, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        words, _, taught = marked.partition("|")
        marks.append(Mark(parameter, len(text), len(text) + len(words), taught))
        text += words + following
    return Utterance(fold(text), tuple(marks))
