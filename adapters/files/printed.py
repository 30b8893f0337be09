"""Text with its place on a page, whether it comes from a PDF, an OFD or a picture."""

import re
import unicodedata
from dataclasses import dataclass

# Fonts share one shape between a character and its radical, and PDF makers often name the radical. NFKC knows only
# the traditional ones.
_RADICALS = dict(
    zip(
        "⺟⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
        "母民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
        strict=True,
    )
)
_STAND_INS = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in [*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07)]}
    | _RADICALS
    | {"⼾": "户", "⿊": "黑"}
)
_IS_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")


@dataclass(slots=True)
class Phrase:
    """Characters on one line with no wide gap between them. The page's origin is its top left."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    is_bold: bool = False

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: "Phrase") -> bool:
        return abs(self.middle - other.middle) < 0.55 * max(self.size, other.size)


def ordinary(text: str) -> str:
    """With characters in place of the radicals and ligatures that look like them."""
    return text.translate(_STAND_INS)


def joined(before: str, after: str) -> str:
    """Two parts of a line that was wrapped. Chinese has no space there."""
    is_tight = not before or not after or before.endswith("-") or _IS_WIDE.search(before[-1] + after[0])
    return before + after if is_tight else f"{before} {after}"
