"""When a request starts and ends and how long it lasts. Any two of them give the third."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import count, islice
from math import ceil

from bot.language import workdays
from bot.language.forms.fields import Form, FormField, Role
from bot.language.stretches import AFTERNOON, DAYS, HOURS, MORNING, Length, Point

_HALF = Decimal("0.5")
_HOURS_A_DAY = 8
_UNSAID = Point()
_MOST_DAYS = 1000
_LAST_YEAR = 2100
_OFFICE_HOURS = {Role.START: {"": time(9), MORNING: time(9), AFTERNOON: time(13)}}
_OFFICE_HOURS |= {Role.END: {"": time(18), MORNING: time(12), AFTERNOON: time(18)}}


class TimingError(ValueError):
    """The message says what is wrong and asks for the field with `role` again."""

    def __init__(self, message: str, role: Role) -> None:
        super().__init__(message)
        self.role = role


@dataclass(frozen=True)
class Timing:
    start: Point = _UNSAID
    end: Point = _UNSAID
    length: Length | None = None
    open_ended: bool = False  # 从明天开始
    vague: bool = False  # 下周: the days from start to end, or only some of them

    def beside(self, more: "Timing") -> "Timing":
        """With what another part of the same line says."""
        start, end = _over(self.start, more.start), _over(self.end, more.end)
        vague = more.vague or (self.vague and not more.end.day)
        return Timing(start, end, more.length or self.length, self.open_ended or more.open_ended, vague)

    def corrected(self, later: "Timing") -> "Timing":
        """What was said later stands, and of the rest what it does not contradict."""
        start, end = _over(self.start, later.start), _over(self.end, later.end)
        if later.end.day and later.start.day:
            return replace(later, length=later.length or (self.length if self.start.day is None else None))
        if later.end != Point():
            return Timing(start, end, later.length)
        if later.length:
            whole = (
                later.length.unit == DAYS
                and later.length.amount == int(later.length.amount)
                and self.length != later.length
            )
            start = Point(start.day) if whole and not later.start.half else start
            still_vague = self.vague and not later.start.day
            return Timing(start, self.end if still_vague else Point(), later.length, vague=still_vague)
        if later.start == Point():
            return self
        if self.vague:
            return (
                Timing(start, Point(), self.length, later.open_ended) if later.start.day else replace(self, start=start)
            )
        if self.start.day and start.day and end.day and self.start.day <= end.day < start.day:
            end = replace(end, day=start.day + (end.day - self.start.day))
        elif self.length and self.start.day:
            end = Point()
        return Timing(start, end, None if end.day and self.start.day else self.length, later.open_ended)

    def completed(self, working: bool, one_day: bool) -> "Timing":
        """`working` counts working days alone. With `one_day`, a start with no end or length is that day."""
        if self.length and not 0 < self.length.amount <= _MOST_DAYS:
            problem = "太长了" if self.length.amount > 0 else "不对，要大于 0"
            role = Role.DAYS if self.length.unit == DAYS else Role.HOURS
            raise TimingError(f"{self.length.amount:f} {self.length.unit}{problem}。一共多久？", role)
        if self.start.day and self.start.day.year > _LAST_YEAR:
            raise TimingError("没有这样的日期。从哪天开始？", Role.START)
        if self.vague:
            return self._narrowed(working)
        if self.start.clock and (self.end.clock or (self.length and self.length.unit == HOURS)):
            return self._by_the_clock(working)
        if not self.start.day:
            return self
        if self.end.day:
            return self._measured(working)
        if self.length and self.length.unit == DAYS:
            return self._extended(self.start.day, self.length, working)
        if working and self.length and self.length.amount > _HOURS_A_DAY:
            days = Length(self.length.amount / _HOURS_A_DAY, DAYS)
            return replace(self, end=self._extended(self.start.day, days, working).end)
        if self.length or self.end != Point() or (not self.open_ended and (one_day or self.start.half)):
            half = self.end.half or self.start.half
            return replace(self, end=Point(self.start.day, half, self.end.clock))._measured(working)
        return self

    def value_of(self, field: FormField) -> str | None:
        if field.role in (Role.DAYS, Role.HOURS):
            return self._length_in(DAYS if field.role is Role.DAYS else HOURS)
        point = self.end if field.role is Role.END else self.start
        if field.kind == "choice":
            whole = "全天" if "全天" in field.options else AFTERNOON if field.role is Role.END else MORNING
            return point.half if point.half in field.options else whole if point.day else None
        if field.kind == "date":
            return point.day.isoformat() if point.day else None
        clock = point.clock
        if not clock and (point.half or (self.length and self.length.unit == DAYS)) and not self.start.clock:
            clock = _OFFICE_HOURS.get(field.role, {}).get(point.half)
        if field.kind == "time":
            return f"{clock:%H:%M}" if clock else None
        return f"{point.day} {clock:%H:%M}" if point.day and clock else None

    def working_time(self, field: FormField) -> str | None:
        """The length in the unit of `field`, which is not the one that it was said in: 2 hours are 0.25 days."""
        if not self.length:
            return None
        amount = self.length.amount
        amount = amount / _HOURS_A_DAY if field.role is Role.DAYS else amount * _HOURS_A_DAY
        return f"{amount.quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"

    def unplaced(self, form: Form) -> str:
        """The time of day, if the form has no field for it."""
        if any(field.kind != "date" for field in form.having(Role.START, Role.END, Role.DAY)):
            return ""
        first, last = (f"{point.clock:%H:%M}" if point.clock else point.half for point in (self.start, self.end))
        if self.start.day != self.end.day and self.end.day:
            return "，".join(filter(None, [first and f"首日{first}起", last and f"末日到{last}"]))
        if self.start.clock and self.end.clock:
            return f"{first}至{last}"
        in_hours = self.length and self.length.unit == HOURS and not form.having(Role.HOURS)
        return first + (f"{self._length_in(HOURS)}小时" if in_hours else "")

    def _length_in(self, unit: str) -> str | None:
        return f"{self.length.amount.normalize():f}" if self.length and self.length.unit == unit else None

    def _narrowed(self, working: bool) -> "Timing":
        """下周请五天 is the whole of it. 下周请两天 has no start yet."""
        days = self._days(working)
        said = self.length.amount if self.length and self.length.unit == DAYS else None
        if said in (len(days), len(self._days(working=False))) or (not self.length and len(days) <= 2):
            return Timing(Point(days[0]), Point(days[-1]), Length(Decimal(len(days)), DAYS))
        return Timing(length=self.length)

    def _days(self, working: bool) -> list[date]:
        assert self.start.day and self.end.day
        span = (self.end.day - self.start.day).days
        if span < 0:
            first, last = (f"{day.month}月{day.day}日" for day in (self.start.day, self.end.day))
            raise TimingError(f"结束（{last}）早于开始（{first}）了。到哪天结束？", Role.END)
        if span >= _MOST_DAYS:
            raise TimingError("这段时间太长了。到哪天结束？", Role.END)
        every = [self.start.day + timedelta(ahead) for ahead in range(span + 1)]
        return [day for day in every if not working or workdays.is_working(day)] or every  # some work weekends

    def _measured(self, working: bool) -> "Timing":
        days = self._days(working)
        late, early = self.start.half not in ("", MORNING), self.end.half == MORNING
        amount = len(days) - _HALF * ((late and days[0] == self.start.day) + (early and days[-1] == self.end.day))
        if amount <= 0:
            raise TimingError("结束早于开始了。到什么时候结束？", Role.END)
        if not self.length or (self.length.by_calendar and self.length.unit == DAYS):
            return replace(self, length=Length(amount, DAYS))
        if self.length.unit == DAYS and not amount - 1 < self.length.amount <= len(self._days(working=False)):
            said = self._length_in(DAYS)
            raise TimingError(f"这段时间是 {amount.normalize():f} 天，和你说的 {said} 天对不上。到哪天结束？", Role.END)
        return self

    def _extended(self, first: date, length: Length, working: bool) -> "Timing":
        reach = length.amount + (_HALF if self.start.half == AFTERNOON else 0)
        skips = working and not length.by_calendar and workdays.is_working(first)
        days = workdays.working_from(first) if skips else (first + timedelta(ahead) for ahead in count())
        *_, last = islice(days, ceil(reach))
        half = MORNING if reach % 1 and (self.start.half or reach > 1) else self.start.half and AFTERNOON
        extended = replace(self, end=Point(last, half))
        return replace(extended, length=None)._measured(working) if length.by_calendar else extended

    def _by_the_clock(self, working: bool) -> "Timing":
        assert self.start.clock
        begins = datetime.combine(self.start.day or date.min, self.start.clock)
        if self.end.clock:
            ends = datetime.combine(self.end.day or begins.date(), self.end.clock)
            if ends < begins and not self.end.day and self.start.clock.hour >= 17 and self.end.clock.hour < 9:
                ends += timedelta(1)
        else:
            ends = begins + timedelta(hours=float(self.length.amount if self.length else 0))
        if ends <= begins:
            raise TimingError("结束早于开始了。到什么时候结束？", Role.END)
        end = Point(ends.date() if self.start.day else None, self.end.half, ends.time())
        if ends - begins >= timedelta(1):
            return replace(self, end=end)._measured(working)
        away = _office_time(begins, ends) if working else None
        hours = round(Decimal((away or ends - begins).seconds) / 3600, 2)
        return Timing(self.start, end, self.length or Length(hours, HOURS))


def _office_time(begins: datetime, ends: datetime) -> timedelta:
    """The time between, less the lunch hours, and for leave that runs overnight less the night."""
    if begins.date() != ends.date():
        evening = datetime.combine(begins, _OFFICE_HOURS[Role.END][""])
        morning = datetime.combine(ends, _OFFICE_HOURS[Role.START][""])
        return _office_time(begins, max(begins, evening)) + _office_time(min(morning, ends), ends)
    noon = datetime.combine(begins, _OFFICE_HOURS[Role.END][MORNING])
    back = datetime.combine(begins, _OFFICE_HOURS[Role.START][AFTERNOON])
    return ends - begins - max(min(ends, back) - max(begins, noon), timedelta())


def _over(earlier: Point, later: Point) -> Point:
    timed = later if later.half or later.clock else earlier
    clock = timed.clock
    if clock and not timed.half and earlier.half not in ("", MORNING) and clock.hour < 12:  # 晚上, and then 八点
        clock = clock.replace(hour=clock.hour + 12)
    return Point(later.day or earlier.day, timed.half, clock)
