"""Dates, times and periods as people say them. A phrase is understood whole, or refused."""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self

from bot.language import numerals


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


class PhraseError(ValueError):
    """The message tells a person why the phrase was refused."""


class NotADateError(PhraseError):
    """The words are no date at all, unlike 13月, which is an impossible one."""


WEEKDAYS = "一二三四五六日"

_LONGEST = 60
_N = "[0-9零〇一二两三四五六七八九十百]{1,5}"
_STEPS = {"上上": -2, "上": -1, "这": 0, "本": 0, "当": 0, "下": 1, "下下": 2}
_STEP = "(?P<step>上上|下下|[上这本当下])一?个?"
_DAYS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "本": 0, "当": 0, "明": 1, "后": 2, "大后": 3}
_YEARS = {"前": -2, "去": -1, "上": -1, "上一": -1, "今": 0, "本": 0, "全": 0, "明": 1, "后": 2}
_YEAR = (
    rf"(?:(?P<named>{'|'.join(_YEARS)})年度?|(?P<year>[0-9零〇一二三四五六七八九]{{4}}|\d\d(?=年))(?:年度?|-?(?=q)))"
)
_WEEK = "(?:周|星期|礼拜)"
_SPAN = f"(?P<count>{_N}|半)个?(?P<unit>天|日|{_WEEK}|月|季度|年)"
_PART_OF_MONTH = f"(?:(?P<day>{_N})[日号]?|(?P<third>[上中下])旬)?"
_CLOCK = re.compile(
    r"(?P<day>.*?)(?P<part>凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|早|晚)?[ t]?(?<![\d一二两三四五六七八九十])"
    rf"(?:(?P<h>\d\d?):(?P<m>\d\d)(?::\d\d)?|(?P<hour>{_N})[点时](?:钟|整|(?P<minute>半|[一三]刻|{_N})分?)?)"
)
_NEAR = timedelta(days=62)


def period(phrase: str, today: date) -> Period:
    text = re.sub("^自?从|^在|期间$|之间$|以?内$|里$| ", "", _folded(phrase))
    if re.fullmatch(rf"{_SPAN}[以之]?内", _folded(phrase)):
        text = "近" + text.removesuffix("之")
    try:
        found = _single(text, today) or _range(text, today)
    except PhraseError:
        raise
    except (ValueError, OverflowError):
        raise PhraseError("没有这样的日期") from None
    if found is None:
        raise NotADateError("我没看懂，可以说“昨天”“上个月”“最近30天”或“2026-11-01”")
    if found.end < found.start:
        raise PhraseError("结束早于开始")
    return found


def day(phrase: str, today: date) -> date:
    found = period(phrase, today)
    if found.start != found.end:
        raise PhraseError("需要具体到哪一天")
    return found.start


def moment(phrase: str, now: datetime) -> datetime:
    """In the time zone of `now`."""
    text = _folded(phrase)
    if re.fullmatch(r"\d{4}-\d\d-\d\d[t ][\d:.]+(?:z|[-+][\d:]+)", text):
        try:
            return datetime.fromisoformat(text.upper()).astimezone(now.tzinfo)
        except (ValueError, OverflowError):
            raise PhraseError("没有这样的时间") from None
    text = re.sub("([今明昨])(?=[早晚])", r"\1天", re.sub(r"(?<!\d) | (?!\d)", "", text))
    clock = _CLOCK.fullmatch(re.sub(f"({_WEEK}[一二三四五六])(?={_N})", r"\1 ", text))  # 周三十点 is no thirty o'clock
    if clock is None:
        day(phrase, now.date())
        raise PhraseError("还需要几点，例如“明天下午三点”")
    on = day(clock["day"].removesuffix("的"), now.date()) if clock["day"] else now.date()
    return datetime.combine(on, time(), now.tzinfo) + _since_midnight(clock)


def weekday(said: str) -> int:
    """From 一 or 1, which give 0, to 日, 天 or 7."""
    return f"{WEEKDAYS}1234567".index(said.replace("天", "日")) % 7


def _folded(phrase: str) -> str:
    return unicodedata.normalize("NFKC", phrase).lower().strip() if len(phrase) <= _LONGEST else ""


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, part = _int(clock["h"] or clock["hour"]), clock["part"] or ""
    said = clock["m"] or clock["minute"] or "0"
    minute = {"半": 30, "一刻": 15, "三刻": 45}.get(said) or _int(said.removeprefix("零"))
    if hour > 23 or minute > 59 or (part in ("凌晨", "早上", "早晨", "早", "上午") and hour > 12):
        raise PhraseError("没有这样的时间")
    if not part and clock["hour"] and 1 <= hour <= 6:
        raise PhraseError("请说明是上午还是下午")
    if part in ("晚上", "晚", "夜里") and (hour == 12 or hour < 5):
        hour = 24 + hour % 12
    elif (part in ("下午", "傍晚", "晚上", "晚", "夜里") and hour < 12) or (part == "中午" and hour < 3):
        hour += 12
    elif part == "凌晨":
        hour %= 12
    return timedelta(hours=hour, minutes=minute)


def _single(text: str, today: date, anchor: date | None = None) -> Period | None:
    """`anchor` is the start of a range, whose year, month or week the end may leave out."""
    for pattern, resolve in _FORMS:
        if said := pattern.fullmatch(text):
            return resolve(said, today, anchor)
    return None


def _range(text: str, today: date) -> Period | None:
    if since := re.fullmatch("(.+?)(?:以来|至今|[到至]现在|到目前|起|开始)(?:为止)?", text):
        first = _single("今年" if since[1] == "年初" else since[1].removesuffix("初"), today)
        return first and Period(first.start, today)
    for joint in re.finditer("--|[到至~/—-]", text):
        before, after = text[: joint.start()], text[joint.end() :]
        if re.search(f"(?:^|年){_N}$", before) and re.fullmatch(f"{_N}月份?", after):  # 1到3月
            before += "月"
        if (first := _single(before, today)) and (last := _single(after, today, first.start)):
            return Period(first.start, last.end)
    return None


def _named_day(said: re.Match[str], today: date, anchor: date | None) -> Period:
    return _days(today + timedelta(_DAYS[said[1]]))


def _week(said: re.Match[str], today: date, anchor: date | None) -> Period | None:
    base = today if said["step"] else anchor or today
    monday = base + timedelta(7 * _STEPS.get(said["step"], 0) - base.weekday())
    if not said["day"]:
        return _days(monday, 7) if said["step"] else None
    if said["day"] == "末":
        return _days(monday + timedelta(5), 2)
    return _days(monday + timedelta(weekday(said["day"])))


def _month(said: re.Match[str], today: date, anchor: date | None) -> Period:
    return _within(_shifted(today.replace(day=1), _STEPS[said["step"]]), said)


def _quarter(said: re.Match[str], today: date, anchor: date | None) -> Period:
    first = date(today.year, today.month - (today.month - 1) % 3, 1)
    return _months(_shifted(first, 3 * _STEPS[said["step"]]), 3)


def _calendar(said: re.Match[str], today: date, anchor: date | None) -> Period | None:
    """A year, or a part of one."""
    if not said[0]:
        return None

    def in_year(year: int) -> Period:
        if said["half"]:
            return _months(date(year, 1 if said["half"] == "上" else 7, 1), 6)
        if quarter := said["quarter"] or said["q"]:
            return _months(date(year, 3 * _int(quarter) - 2, 1), 3)
        return _within(date(year, _int(said["month"]), 1), said) if said["month"] else _months(date(year, 1, 1), 12)

    if said["named"]:
        return in_year(today.year + _YEARS[said["named"]])
    if said["year"]:
        return in_year(_int(said["year"]) + (2000 if len(said["year"]) == 2 else 0))
    if anchor:
        return in_year(anchor.year + (bool(said["month"]) and _int(said["month"]) < anchor.month))
    # With no year it is this year's, except across a new year: 12月 in January, and 1月5日 in December.
    found, a_year = in_year(today.year), timedelta(days=365)
    if today.month <= 2 and found.end - a_year > today - _NEAR and not said["half"]:
        return in_year(today.year - 1)
    return in_year(today.year + 1) if said["day"] and found.start + a_year < today + _NEAR else found


def _day_of_month(said: re.Match[str], today: date, anchor: date | None) -> Period:
    return _days((anchor or today).replace(day=_int(said[1])))


def _numeric(said: re.Match[str], today: date, anchor: date | None) -> Period:
    first = date(int(said["year"]), int(said["month"] or 1), int(said["day"] or 1))
    return _days(first) if said["day"] else _months(first, 1 if said["month"] else 12)


def _recent(said: re.Match[str], today: date, anchor: date | None) -> Period:
    """Today is one of the days."""
    return Period(_moved(today, said, -1) + timedelta(1), today)


def _coming(said: re.Match[str], today: date, anchor: date | None) -> Period:
    return Period(today, _moved(today, said, 1) - timedelta(1))


def _days_away(said: re.Match[str], today: date, anchor: date | None) -> Period:
    return _days(today + timedelta(_int(said[1]) * (-1 if said[2] == "前" else 1)))


def _moved(start: date, span: re.Match[str], direction: int) -> date:
    unit = span["unit"]
    if span["count"] == "半":
        if unit not in ("月", "年"):
            raise PhraseError("请说具体的天数")
        return start + timedelta(15 * direction) if unit == "月" else _shifted(start, 6 * direction)
    count = _int(span["count"]) * direction
    if months := {"月": 1, "季度": 3, "年": 12}.get(unit):
        return _shifted(start, count * months)
    return start + timedelta(count * (1 if unit in "天日" else 7))


def _within(first: date, said: re.Match[str]) -> Period:
    """The month that begins on `first`, or the part of it that was said."""
    if said["day"]:
        return _days(first.replace(day=_int(said["day"])))
    if not said["third"]:
        return _months(first, 1)
    start = first + timedelta(10 * "上中下".index(said["third"]))
    return Period(start, _months(first, 1).end) if said["third"] == "下" else _days(start, 10)


def _days(first: date, count: int = 1) -> Period:
    return Period(first, first + timedelta(count - 1))


def _months(first: date, count: int) -> Period:
    return Period(first, _shifted(first, count) - timedelta(1))


def _shifted(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))


def _int(text: str) -> int:
    if (value := numerals.whole(text)) is None:
        raise PhraseError("数字我没看懂")
    return value


_Form = Callable[[re.Match[str], date, date | None], Period | None]
_FORMS: list[tuple[re.Pattern[str], _Form]] = [
    (re.compile(f"({'|'.join(_DAYS)})[天日]"), _named_day),
    (re.compile(f"(?:{_STEP})?{_WEEK}(?P<day>[一二三四五六日天末1-7])?"), _week),
    (re.compile(f"{_STEP}月[份度]?{_PART_OF_MONTH}"), _month),
    (re.compile(f"{_STEP}季度?"), _quarter),
    (re.compile(f"(?:最近|近|过去)的?{_SPAN}来?"), _recent),
    (re.compile(f"(?:未来|今后|接下来)的?{_SPAN}"), _coming),
    (re.compile(f"({_N})天[以之]?([前后])"), _days_away),
    (re.compile(f"({_N})[日号]"), _day_of_month),
    (re.compile(r"(?P<year>(?:19|20)\d\d)(?:([-/.])(?P<month>\d\d?)(?:\2(?P<day>\d\d?))?)?"), _numeric),
    (
        re.compile(
            f"(?:{_YEAR}的?)?(?:(?P<half>[上下])半年|第?(?P<quarter>{_N})季度|q(?P<q>\\d)"
            f"|(?P<month>{_N})月份?{_PART_OF_MONTH}|(?<=[年度])全年)?"
        ),
        _calendar,
    ),
]
