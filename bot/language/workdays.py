"""China's working days and public holidays, from the `holidays` package."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING

from bot.language.periods import Period

if TYPE_CHECKING:
    from holidays import HolidayBase

# As people say them, and as the calendar names them.
FESTIVALS = {
    "元旦": "元旦",
    "除夕": "农历除夕",
    "大年三十": "农历除夕",
    "春节": "春节",
    "过年": "春节",
    "清明": "清明节",
    "五一": "劳动节",
    "劳动节": "劳动节",
    "端午": "端午节",
    "中秋": "中秋节",
    "国庆": "国庆节",
}


def is_working(day: date) -> bool:
    return _calendar(day.year).is_working_day(day)


def knows_make_up_days(year: int) -> bool:
    """The State Council announces each year's make-up days late in the year before, and every year has some."""
    return any(known.year == year for known in _calendar(year).weekend_workdays)


def working_from(day: date, step: int = 1) -> Iterator[date]:
    """The working days from `day` on, or with a `step` of -1 from `day` back."""
    while True:
        if is_working(day):
            yield day
        day += timedelta(step)


def festival(said: str, year: int) -> date:
    """Raises ValueError for a year in which the calendar does not have it."""
    return min(day for day in _calendar(year).get_named(FESTIVALS[said], lookup="exact") if day.year == year)


def break_around(day: date) -> Period:
    """All the days off that adjoin a holiday."""
    return Period(next(working_from(day, -1)) + timedelta(1), next(working_from(day)) - timedelta(1))


@lru_cache(maxsize=16)
def _calendar(year: int) -> "HolidayBase":
    from holidays import country_holidays  # 2 MB, which most questions do not need

    return country_holidays("CN", years=year, language="zh_CN")
