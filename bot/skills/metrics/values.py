"""Finding the stored values that some words mean: 华东 is 华东区, and 恒动 is 苏州恒动机电."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum

from bot.skills.arguments import fold
from bot.skills.metrics.question import Value

_ENDING = re.compile(
    "(?<=..)(?:(?:大|地|片)?区|区域|省|市|自治区|部门?|门?店|仓库?|(?:股份)?(?:有限)?(?:责任)?公司|类)$"
)
_EDGE = r"(?:(?<![a-z\d])|(?![a-z\d]))"  # A12 is no part of A123


class Fit(IntEnum):
    EXACT = 0
    SHORT = 1  # but for an ending such as 区 or 有限公司
    PART = 2


class Values:
    def __init__(self, values: Sequence[Value]) -> None:
        self.all = [(fold(value.label), value) for value in values]
        self._by_stem: dict[str, list[tuple[str, Value]]] = defaultdict(list)
        for folded, value in self.all:
            self._by_stem[_ENDING.sub("", folded)].append((folded, value))
        self._text = "\n".join(folded for folded, _ in self.all)

    def meant_by(self, words: str, dimension: str = "") -> tuple[Fit, list[Value]] | None:
        """The values that fit the folded words best."""
        stem = _ENDING.sub("", words)
        alike = [pair for pair in self._by_stem.get(stem, ()) if dimension in ("", pair[1].dimension)]
        if exact := [value for folded, value in alike if folded == words]:
            return Fit.EXACT, exact
        # 吉林市 is not 吉林省.
        if short := [value for folded, value in alike if stem in (words, folded) or folded[-1] == words[-1]]:
            return Fit.SHORT, short
        if len(words) < 2 or words not in self._text:
            return None
        inside = re.compile(_EDGE + re.escape(words) + _EDGE)
        found = [
            value
            for folded, value in self.all
            if words in folded and dimension in ("", value.dimension) and inside.search(folded)
        ]
        return (Fit.PART, found) if found else None

    def like(self, words: str, most: int) -> list[Value]:
        """Those to suggest in place of words that mean none, the nearest first."""
        shared = [(len(set(words) & set(folded)) / len({*words, *folded}), value) for folded, value in self.all]
        shared.sort(key=lambda pair: (-pair[0], pair[1].label))
        return [value for share, value in shared[:most] if share >= 0.25]
