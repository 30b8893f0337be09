"""The headings that a place in a document lies under, whether they are styled as headings or only typed."""

import re
from dataclasses import dataclass

_NUMERAL = "[0-9０-９一二三四五六七八九十百千零〇]{1,8}"
_CHINESE = "[一二三四五六七八九十]{1,3}"
_MARKERS = {
    "part": rf"第 ?{_NUMERAL} ?(?:[编篇]|部分)",
    "chapter": rf"第 ?{_NUMERAL} ?章|附 ?[件录表] ?{_NUMERAL}(?=[ :：]|$)|附 ?则$",
    "section": rf"第 ?{_NUMERAL} ?节",
    "clause": rf"第 ?{_NUMERAL} ?条(?:之{_CHINESE})?(?!第|规定|所[列述称指]|中?的|[、至和])",
    "一、": rf"{_CHINESE} ?[、.．]",
    "（一）": rf"[(（]{_CHINESE}[)）]",
    "1.1.1": r"\d{1,2}(?:\.\d{1,2}){2,4}(?![\d.])",
    "1.1": r"\d{1,2}\.\d{1,2}(?![\d.])(?! ?[%元万倍天个米小])",
    "1.": r"\d{1,3} ?[、.．](?!\d)",
    "(1)": r"[(（]?(?:\d{1,2}|[a-zA-Z])[)）]|[①-⑳]|[a-z]\. ",
    "•": r"[•·●○■□◆◇▪➢√✓]|[-*–] ",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _MARKERS.items()}
DIVISIONS = ("part", "chapter", "section")  # outermost first
_TYPED = 99  # the level of a heading that has no style: below any that has one


def marker(line: str) -> tuple[str, str]:
    """The kind of number or bullet that a line begins with, and that number. Both are empty if it has none."""
    return next(((kind, found[0]) for kind, pattern in _PATTERNS.items() if (found := pattern.match(line))), ("", ""))


@dataclass
class Entry:
    text: str
    kind: str
    level: int
    is_quoted: bool = False  # some passage lies under it

    @property
    def is_typed(self) -> bool:
        return self.level == _TYPED


class Outline:
    def __init__(self) -> None:
        self.open: list[Entry] = []

    def quote(self) -> tuple[str, ...]:
        """The path of a passage that is made here."""
        for entry in self.open:
            entry.is_quoted = True
        return tuple(entry.text for entry in self.open)

    def depth_of(self, kind: str, level: int | None) -> int:
        """How many open headings stay open above a new one. A typed one ends the last that was numbered like it."""
        for depth, entry in enumerate(self.open):
            if level is not None:
                ends = entry.level >= level
            elif kind in DIVISIONS and entry.is_typed:
                ends = entry.kind not in DIVISIONS[: DIVISIONS.index(kind)]
            else:
                ends = entry.kind == kind and (bool(kind) or entry.is_typed)
            if ends:
                return depth
        return len(self.open)

    def enter(self, text: str, kind: str, level: int | None) -> None:
        self.open[self.depth_of(kind, level) :] = [Entry(text, kind, _TYPED if level is None else level)]
