"""When something recurs: a cron expression, on every day or only on China's working days."""

from collections.abc import Iterator
from datetime import date, datetime
from functools import cache

from cronsim import CronSim, CronSimError
from holidays import HolidayBase, country_holidays
from pydantic import field_validator

from bot.config.documents import Strict


class Timing(Strict):
    cron: str
    workdays: bool = False
    label: str = ""  # as a person would say it

    @field_validator("cron")
    @classmethod
    def _is_cron(cls, expression: str) -> str:
        try:
            next(CronSim(expression, datetime.now().astimezone()))
        except (CronSimError, StopIteration) as error:
            raise ValueError(f"{expression!r} is not a cron expression that ever fires. {error}".strip()) from None
        return expression

    def after(self, moment: datetime) -> Iterator[datetime]:
        """Its times after `moment`, in that time zone."""
        times = CronSim(self.cron, moment)
        return (time for time in times if not self.workdays or _calendar(time.year).is_working_day(time.date()))

    def caveat(self, day: date) -> str:
        """The State Council announces each year's make-up days late in the year before, and every year has some."""
        if not self.workdays or any(known.year == day.year for known in _calendar(day.year).weekend_workdays):
            return ""
        return f"{day.year} 年的调休安排还没有收录，暂按周一至周五（法定节日除外）计算。"


@cache
def _calendar(year: int) -> "HolidayBase":
    return country_holidays("CN", years=year)
