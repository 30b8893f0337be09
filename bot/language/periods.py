"""Runs of whole days, and the arithmetic that makes them."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self


@dataclass(frozen=True)
class Period:
    """Whole days, both ends included. A parameter with `format: period` arrives as 2026-11-01/2026-11-30."""

    start: date
    end: date

    @classmethod
    def parse(cls, text: str) -> Self:
        start, _, end = text.partition("/")
        return cls(date.fromisoformat(start), date.fromisoformat(end))

    @property
    def label(self) -> str:
        first, last = (f"{day.year}年{day.month}月{day.day}日" for day in (self.start, self.end))
        return first if first == last else f"{first}至{last.removeprefix(f'{self.start.year}年')}"


def days(first: date, count: int = 1) -> Period:
    return Period(first, first + timedelta(count - 1))


def months(first: date, count: int) -> Period:
    return Period(first, shifted(first, count) - timedelta(1))


def shifted(start: date, by_months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + by_months, 12)
    return date(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))
