"""When something recurs: a cron expression, on every day or only on China's working days."""

from collections.abc import Iterator
from datetime import date, datetime

from cronsim import CronSim, CronSimError
from pydantic import field_validator

from bot.config.documents import Strict
from bot.language.workdays import is_working, knows_make_up_days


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
        return (time for time in times if not self.workdays or is_working(time.date()))

    def caveat(self, day: date) -> str:
        if not self.workdays or knows_make_up_days(day.year):
            return ""
        return f"{day.year} 年的调休安排还没有收录，暂按周一至周五（法定节日除外）计算。"
