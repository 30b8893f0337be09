"""What the chart macros draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_GRID_LINES = 4
_ROUND = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    tone: str = "brand"


@dataclass(frozen=True)
class Columns:
    labels: Sequence[str]
    stacks: Sequence[Sequence[int]]  # each column's parts, from the bottom
    series: Sequence[str]  # what each part counts
    label_every: int = 1

    @property
    def ticks(self) -> list[int]:
        """Round numbers from 0, of which the last is at least the tallest column."""
        least = max(1, max(map(sum, self.stacks)) / _GRID_LINES)
        magnitude = 10 ** math.floor(math.log10(least))
        step = next(factor * magnitude for factor in _ROUND if factor * magnitude >= least)
        return [math.ceil(step) * line for line in range(_GRID_LINES + 1)]
