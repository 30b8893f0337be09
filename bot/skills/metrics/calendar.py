"""Cutting a period into days, weeks or months, and finding the earlier period to compare it with."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from bot.language.periods import Period, months, shifted

DAY, WEEK, MONTH, QUARTER, YEAR = GRAINS = ("日期", "周", "月份", "季度", "年份")
YEAR_ON_YEAR, ON_PREVIOUS, AGAINST = "同比", "环比", "对比"

_MONTHS = {MONTH: 1, QUARTER: 3, YEAR: 12}
_DAYS = {DAY: 1, WEEK: 7}
_ONE_DAY = timedelta(1)


@dataclass(frozen=True)
class Shift:
    """A way back in time, in months or in days."""

    months: int = 0
    days: int = 0

    def of(self, period: Period, today: date) -> Period:
        """Whole months stay whole, unless today cuts them. A year before 29 February lies an empty period."""
        if not self.months:
            return Period(period.start - timedelta(self.days), period.end - timedelta(self.days))
        start, end = shifted(period.start, -self.months), shifted(period.end, -self.months)
        if period.start.day == 1 and _ends_a_month(period.end) and period.end != today:
            end = months(end.replace(day=1), 1).end
        return Period(start if start.day == period.start.day else start + _ONE_DAY, end)


def pieces(period: Period, grain: str) -> Iterator[Period]:
    """The period in whole days, weeks and so on, of which the first and the last may be cut."""
    start = period.start
    while start <= period.end:
        end = min(period.end, around(start, grain).end)
        yield Period(start, end)
        start = end + _ONE_DAY


def latest(count: int, grain: str, last: date) -> Period:
    """That many days, weeks and so on, up to `last`."""
    first = around(last, grain).start
    if grain in _DAYS:
        return Period(first - timedelta((count - 1) * _DAYS[grain]), last)
    return Period(shifted(first, (1 - count) * _MONTHS[grain]), last)


def label(piece: Period, grain: str) -> str:
    first = piece.start
    named = {MONTH: f"{first:%Y-%m}", QUARTER: f"{first.year}年Q{(first.month + 2) // 3}", YEAR: f"{first.year}年"}
    return f"{first}~{piece.end:%m-%d}" if grain == WEEK else named.get(grain, first.isoformat())


def shift_for(comparison: str, period: Period, grain: str, against: Period | None, today: date) -> Shift:
    if comparison == AGAINST and against:
        if period.start.day == against.start.day == 1 and _ends_a_month(against.end):
            return Shift(months=_months_from(against.start, period.start))
        return Shift(days=(period.start - against.start).days)
    if comparison == YEAR_ON_YEAR:
        return Shift(days=364) if grain == WEEK else Shift(months=12)
    if grain:
        return Shift(_MONTHS.get(grain, 0), _DAYS.get(grain, 0))
    is_month_to_date = period.start < period.end == today and period.start == today.replace(day=1)
    if period.start.day == 1 and (_ends_a_month(period.end) or is_month_to_date):
        return Shift(months=_months_from(period.start, period.end) + 1)
    return Shift(days=(period.end - period.start).days + 1)


def following(period: Period) -> Period:
    """The next period of the same length: the one that 比上个月怎么样 is about."""
    start = period.end + _ONE_DAY
    if period.start.day == 1 and _ends_a_month(period.end):
        return months(start, _months_from(period.start, start))
    return Period(start, start + (period.end - period.start))


def is_a_year(period: Period) -> bool:
    return period == around(period.start, YEAR)


def around(day: date, grain: str) -> Period:
    """The day, week and so on in which `day` lies."""
    if grain in _DAYS:
        first = day - timedelta(day.weekday() % _DAYS[grain])
        return Period(first, first + timedelta(_DAYS[grain] - 1))
    return months(date(day.year, day.month - (day.month - 1) % _MONTHS[grain], 1), _MONTHS[grain])


def _ends_a_month(day: date) -> bool:
    return (day + _ONE_DAY).day == 1


def _months_from(earlier: date, later: date) -> int:
    return (later.year - earlier.year) * 12 + later.month - earlier.month
