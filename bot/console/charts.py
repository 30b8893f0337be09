"""What the chart macros draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

GRID_LINES = 4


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
        least = max(1, max(map(sum, self.stacks)) / GRID_LINES)
        magnitude = 10 ** math.floor(math.log10(least))
        step = next(factor * magnitude for factor in (1, 2, 3, 5, 10) if factor * magnitude >= least)
        return [step * line for line in range(GRID_LINES + 1)]
