"""A question in the declaration's names, whether it was read from a sentence or a model chose them."""

import operator
from dataclasses import dataclass, field
from decimal import Decimal

from bot.language.periods import Period

TESTS = {"超过": operator.gt, "不低于": operator.ge, "低于": operator.lt, "不超过": operator.le}


@dataclass(frozen=True)
class Value:
    """One of a dimension's stored values."""

    dimension: str
    label: str
    stored: str


@dataclass(frozen=True)
class Threshold:
    """Keeps the groups whose figure passes one of TESTS."""

    measure: str  # empty for the first
    test: str
    number: Decimal
    of_change: bool = False  # it tests the rate of change, in percent


@dataclass
class Question:
    measures: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)  # dimensions, and at most one grain. `top` ranks the last
    only: list[Value] = field(default_factory=list)
    without: list[Value] = field(default_factory=list)
    period: Period | None = None
    comparisons: list[str] = field(default_factory=list)
    against: Period | None = None  # for the comparison AGAINST
    side_by_side: bool = False  # two periods were named and not compared, so neither is cut
    ascending: bool | None = None  # None where no order was asked for
    ranked_by: str = ""  # a measure; empty for the first
    by_change: bool = False  # ranks by the rate of change
    top: int | None = None
    thresholds: list[Threshold] = field(default_factory=list)
    share: bool = False
    place: bool = False  # 华东排第几
    trend: bool = False  # by a grain that suits the period
    unused: list[str] = field(default_factory=list)  # words of an earlier line that could not be placed
