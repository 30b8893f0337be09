"""When something recurs: a cron expression, on every day or only on China's working days."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice, takewhile
from typing import Literal, Self

from cronsim import CronSim, CronSimError
from pydantic import field_validator

from bot.config.documents import Strict
from bot.language.dates import WEEKDAYS
from bot.language.workdays import is_working, knows_make_up_days, working_from


def when(moment: datetime) -> str:
    return f"{moment.month}月{moment.day}日 周{WEEKDAYS[moment.weekday()]} {moment:%H:%M}"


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


class Cadence(Timing):
    """A timing as a person may ask for it, which is more than cron can say. Its times may come to an end."""

    of_month: Literal["", "first", "last"] = ""  # only that working day of each month
    cycle_days: int = 0  # only the days that lie a multiple of this from one of `first_days`
    first_days: list[str] = []
    once_at: float | None = None
    until: float | None = None

    @classmethod
    def once(cls, moment: datetime) -> Self:
        return cls(cron=f"{moment.minute} {moment.hour} * * *", once_at=moment.timestamp(), label="一次")

    def after(self, moment: datetime) -> Iterator[datetime]:
        if self.once_at is not None:
            return iter([datetime.fromtimestamp(self.once_at, moment.tzinfo)] * (self.once_at > moment.timestamp()))
        times = (time for time in super().after(moment) if self._falls_on(time.date()))
        return takewhile(lambda time: self.until is None or time.timestamp() <= self.until, times)

    def next_times(self, now: datetime) -> list[tuple[str, str]]:
        """The fields of a card, from which a person can tell whether they were understood."""
        times = list(islice(self.after(now), 3))
        fields = [(label, when(time)) for label, time in zip(("第一次", "第二次", "第三次"), times, strict=False)]
        return fields + [("注意", caveat) for caveat in dict.fromkeys(map(self.caveat, times)) if caveat]

    def _falls_on(self, day: date) -> bool:
        if self.of_month:
            step = 1 if self.of_month == "last" else -1
            return next(working_from(day + timedelta(step), step)).month != day.month
        apart = ((day - date.fromisoformat(first)).days for first in self.first_days)
        return not self.cycle_days or any(days % self.cycle_days == 0 for days in apart)
