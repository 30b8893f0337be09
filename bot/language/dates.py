"""Dates, times and periods as people say them. A phrase is understood whole, or refused."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Literal

from bot.language import numerals, periods, workdays
from bot.language.periods import Period as Period

Looks = Literal["back", "forward"]  # which 周三, 29日 or 国庆 is meant: the last, or the next


class PhraseError(ValueError):
    """The message tells a person why the phrase was refused."""


class NotADateError(PhraseError):
    """The words are no date at all, unlike 13月, which is an impossible one."""


@dataclass(frozen=True)
class _Viewpoint:
    today: date
    looks: Looks
    anchor: date | None = None  # the start of a range, whose year, month or week the end may leave out

    def nearest(self, candidates: list[Period]) -> Period:
        """Of periods in order, the first that is not over or, looking back, the last that has begun."""
        if self.anchor or self.looks == "forward":
            return next(each for each in candidates if each.end >= (self.anchor or self.today))
        return next(each for each in reversed(candidates) if each.start <= self.today)


WEEKDAYS = "一二三四五六日"
SIMPLIFIED = str.maketrans(
    "後週這個禮號點鐘時兩過來從間內節慶勞動當現開為", "后周这个礼号点钟时两过来从间内节庆劳动当现开为"
)
PART_OF_DAY = "凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|早|晚"
FESTIVAL = f"(?P<festival>{'|'.join(workdays.FESTIVALS)})节?(?:假期|小?长假)?"

_LONGEST = 60
_N = "[0-9零〇一二两三四五六七八九十百]{1,5}"
_STEPS = {"上上": -2, "上": -1, "这": 0, "本": 0, "当": 0, "下": 1, "下下": 2}
_STEP = "(?P<step>上上|下下|[上这本当下])一?个?"
_DAYS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "本": 0, "当": 0, "明": 1, "后": 2, "大后": 3}
_YEARS = {"前": -2, "去": -1, "上": -1, "上一": -1, "今": 0, "本": 0, "全": 0, "明": 1, "下一": 1, "后": 2}
_YEAR = (
    rf"(?:(?P<named>{'|'.join(_YEARS)})年度?|(?P<year>[0-9零〇一二三四五六七八九]{{4}}|\d\d(?=年))(?:年度?|-?(?=q)))"
)
_WEEK = "(?:周|星期|礼拜)"
_SPAN = f"(?P<count>{_N}|半)个?(?P<unit>天|日|{_WEEK}|月|季度|年)"
_PART_OF_MONTH = (
    f"的?(?:(?P<day>{_N})[日号]?|(?P<third>[上中下])旬|(?P<half_month>[上下前后])半个?月|(?P<last>底|末|最后一天))?"
)
_CLOCK = re.compile(
    rf"(?P<day>.*?)(?P<part>{PART_OF_DAY})?[ t]?(?<![\d一二两三四五六七八九十])"
    rf"(?:(?P<h>\d\d?):(?P<m>\d\d)(?::\d\d)?|(?P<hour>{_N})[点时](?:钟|整|(?P<minute>半|[一三]刻|{_N})分?)?)"
)
_FROM_NOW = re.compile("(?:再?过(?=.*[时钟]$))?(?P<length>.+?(?:小时|钟头|分钟|刻钟))(?:[以之]?(?P<way>[前后]))?")
_NEAR = timedelta(days=62)
_CLOSE = timedelta(days=21)


def period(phrase: str, today: date, looks: Looks = "back", after: date | None = None) -> Period:
    """`after` is the start of a range that `phrase` ends."""
    view = _Viewpoint(today, looks, after)
    text = re.sub("^自?从|^在|期间$|之间$|以?内$|里$| ", "", _folded(phrase))
    text = re.sub(r"(?<![\d./])(\d\d?)[./](\d\d?)(?![\d./])[日号]?", r"\1月\2日", text)  # 1/5 and 1.5号
    if re.fullmatch(rf"{_SPAN}[以之]?内", _folded(phrase)):
        text = "近" + text.removesuffix("之")
    try:
        found = _single(text, view) or _with_weekday(text, view) or _range(text, view)
    except PhraseError:
        raise
    except (ValueError, OverflowError, StopIteration):
        raise PhraseError("没有这样的日期") from None
    if found is None:
        raise NotADateError("我没看懂，可以说“昨天”“上个月”“最近30天”或“2026-11-01”")
    if found.end < found.start:
        raise PhraseError("结束早于开始")
    return found


def day(phrase: str, today: date, looks: Looks = "back") -> date:
    """A holiday's name is the festival itself here, and in `period` the whole break."""
    found = period(phrase + "当天" if re.search(f"{FESTIVAL}$", _folded(phrase)) else phrase, today, looks)
    if found.start != found.end:
        raise PhraseError("需要具体到哪一天")
    return found.start


def moment(phrase: str, now: datetime, looks: Looks = "forward") -> datetime:
    """In the time zone of `now`."""
    text = _folded(phrase)
    if re.fullmatch(r"\d{4}-\d\d-\d\d[t ][\d:.]+(?:z|[-+][\d:]+)", text):
        try:
            return datetime.fromisoformat(text.upper()).astimezone(now.tzinfo)
        except (ValueError, OverflowError):
            raise PhraseError("没有这样的时间") from None
    if (away := _FROM_NOW.fullmatch(text)) and (away["way"] or away.start("length")):
        return now + _hours_and_minutes(away["length"]) * (-1 if away["way"] == "前" else 1)
    clock = _CLOCK.fullmatch(spelled_out(text))
    if clock is None:
        day(phrase, now.date())
        raise PhraseError("还需要几点，例如“明天下午三点”")
    on = day(clock["day"].removesuffix("的"), now.date(), looks) if clock["day"] else now.date()
    return datetime.combine(on, time(), now.tzinfo) + _since_midnight(clock)


def spelled_out(text: str) -> str:
    """With the day set apart from the time: 明晚 is 明天晚, and 周三十点 is no thirty o'clock."""
    text = re.sub("([今明昨])(?=[早晚])", r"\1天", re.sub(r"(?<!\d) | (?!\d)", "", text.replace("今晨", "今早")))
    return re.sub(f"({_WEEK}[一二三四五六])(?={_N})", r"\1 ", text)


def weekday(said: str) -> int:
    """From 一 or 1, which give 0, to 日, 天 or 7."""
    return f"{WEEKDAYS}1234567".index(said.replace("天", "日")) % 7


def _folded(phrase: str) -> str:
    return (
        unicodedata.normalize("NFKC", phrase).lower().translate(SIMPLIFIED).strip() if len(phrase) <= _LONGEST else ""
    )


def _hours_and_minutes(text: str) -> timedelta:
    said = re.fullmatch(f"(?:({_N})?个?(半)?个?(?:小时|钟头))?零?(?:({_N})(分钟|刻钟))?", text)
    if not said or not any(said.groups()):
        raise NotADateError("我没看懂，可以说“两小时后”或“10分钟后”")
    minutes = _int(said[3] or "0") * (15 if said[4] == "刻钟" else 1) + (30 if said[2] else 0)
    return timedelta(hours=_int(said[1] or "0"), minutes=minutes)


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


def _single(text: str, view: _Viewpoint) -> Period | None:
    for pattern, resolve in _FORMS:
        if said := pattern.fullmatch(text):
            return resolve(said, view)
    return None


def _with_weekday(text: str, view: _Viewpoint) -> Period | None:
    """10月12号，星期一, where the two must agree."""
    said = re.fullmatch(rf"(.+[日号天\d])[,(]?{_WEEK}([一二三四五六日天])\)?", text)
    if not said or not (found := _single(said[1], view)) or found.start != found.end:
        return None
    if found.start.weekday() != weekday(said[2]):
        raise PhraseError(f"{found.label}是星期{WEEKDAYS[found.start.weekday()]}")
    return found


def _range(text: str, view: _Viewpoint) -> Period | None:
    if since := re.fullmatch("(.+?)(?:以来|至今|[到至]现在|到目前|起|开始)(?:为止)?", text):
        first = _single("今年" if since[1] == "年初" else since[1].removesuffix("初"), replace(view, looks="back"))
        return first and Period(first.start, view.today)
    for joint in re.finditer("--|[到至~/—-]", text):
        before, after = text[: joint.start()], text[joint.end() :]
        if re.search(f"(?:^|年){_N}$", before) and re.fullmatch(f"{_N}月份?", after):  # 1到3月
            before += "月"
        elif re.fullmatch(_N, before) and re.fullmatch(f"{_N}[日号]", after):  # 5到7号
            before += "号"
        elif re.search(f"{_WEEK}.$", before) and re.fullmatch("[一二三四五六日]", after):  # 周一至五
            after = "周" + after
        if (first := _single(before, view)) and (last := _single(after, replace(view, anchor=first.start))):
            return Period(first.start, last.end)
    return None


def _named_day(said: re.Match[str], view: _Viewpoint) -> Period:
    return periods.days(view.today + timedelta(_DAYS[said[1]]))


def _week(said: re.Match[str], view: _Viewpoint) -> Period | None:
    if not said["day"] and not said["step"]:
        return None
    base = view.today if said["step"] else view.anchor or view.today
    monday = base + timedelta(7 * _STEPS.get(said["step"], 0) - base.weekday())
    first, count = {None: (0, 7), "末": (5, 2)}.get(said["day"]) or (weekday(said["day"]), 1)
    weeks = [periods.days(monday + timedelta(first + 7 * away), count) for away in (-1, 0, 1)]
    return weeks[1] if said["step"] else view.nearest(weeks)


def _month(said: re.Match[str], view: _Viewpoint) -> Period:
    return _within(periods.shifted(view.today.replace(day=1), _STEPS[said["step"]]), said)


def _part_of_this_month(said: re.Match[str], view: _Viewpoint) -> Period:
    return _within((view.anchor or view.today).replace(day=1), said)


def _quarter(said: re.Match[str], view: _Viewpoint) -> Period:
    first = date(view.today.year, view.today.month - (view.today.month - 1) % 3, 1)
    return periods.months(periods.shifted(first, 3 * _STEPS[said["step"]]), 3)


def _year(said: re.Match[str], today: date) -> int | None:
    if said["named"]:
        return today.year + _YEARS[said["named"]]
    return _int(said["year"]) + (2000 if len(said["year"]) == 2 else 0) if said["year"] else None


def _calendar(said: re.Match[str], view: _Viewpoint) -> Period | None:
    """A year, or a part of one."""
    today, anchor = view.today, view.anchor
    if not said[0]:
        return None

    def in_year(year: int) -> Period:
        if said["half"]:
            return periods.months(date(year, 1 if said["half"] in "上前" else 7, 1), 6)
        if quarter := said["quarter"] or said["q"]:
            return periods.months(date(year, 3 * _int(quarter) - 2, 1), 3)
        return (
            _within(date(year, _int(said["month"]), 1), said) if said["month"] else periods.months(date(year, 1, 1), 12)
        )

    if year := _year(said, today):
        return in_year(year)
    if anchor:
        return in_year(anchor.year + (bool(said["month"]) and _int(said["month"]) < anchor.month))
    # With no year it is this year's, except across a new year: 12月 in January, and 1月5日 in December.
    found, a_year = in_year(today.year), timedelta(days=365)
    if said["month"] and view.looks == "forward" and found.end < today - _NEAR:
        return in_year(today.year + 1)
    if said["month"] and view.looks == "back" and found.start > today + _NEAR:
        return in_year(today.year - 1)
    if today.month <= 2 and found.end - a_year > today - _NEAR and not said["half"]:
        return in_year(today.year - 1)
    return in_year(today.year + 1) if said["day"] and found.start + a_year < today + _NEAR else found


def _day_of_month(said: re.Match[str], view: _Viewpoint) -> Period:
    number, base = _int(said[1]), view.anchor or view.today
    if view.anchor and 0 < base.day - number <= 10:  # 10号到5号 is a slip, and 28号到3号 is not
        return periods.days(base.replace(day=number))
    in_each_month = (periods.shifted(base.replace(day=1), away) + timedelta(number - 1) for away in range(-2, 3))
    return view.nearest([periods.days(each) for each in in_each_month if each.day == number])


def _holiday(said: re.Match[str], view: _Viewpoint) -> Period | None:
    """The whole break, the festival itself, or the working days on either side."""
    if said["side"] and not said["count"] and (said["side"], view.looks) != ("后", "forward"):
        return None  # only a plan for 国庆后 begins on a certain day

    def in_year(year: int) -> Period:
        festival = workdays.festival(said["festival"], year)
        if not said["side"]:
            is_one_day = said["itself"] or workdays.FESTIVALS[said["festival"]] == "农历除夕"
            return periods.days(festival) if is_one_day else workdays.break_around(festival)
        beside = workdays.working_from(festival, -1 if said["side"] == "前" else 1)
        chosen = list(islice(beside, min(_int(said["count"] or "1"), 31)))
        return (
            periods.days(max(chosen, key=lambda day: abs(day - festival)))
            if said["nth"]
            else Period(min(chosen), max(chosen))
        )

    if year := _year(said, view.today):
        return in_year(year)
    years = [in_year(view.today.year + away) for away in (-1, 0, 1)]
    # One that is only days away is the one that people mean, whichever way they look.
    close = [each for each in years if each.start - _CLOSE <= view.today <= each.end + _CLOSE]
    return close[0] if close else view.nearest(years)


def _numeric(said: re.Match[str], view: _Viewpoint) -> Period:
    first = date(int(said["year"]), int(said["month"] or 1), int(said["day"] or 1))
    return periods.days(first) if said["day"] else periods.months(first, 1 if said["month"] else 12)


def _recent(said: re.Match[str], view: _Viewpoint) -> Period:
    """Today is one of the days."""
    return Period(_moved(view.today, said, -1) + timedelta(1), view.today)


def _coming(said: re.Match[str], view: _Viewpoint) -> Period:
    return Period(view.today, _moved(view.today, said, 1) - timedelta(1))


def _days_away(said: re.Match[str], view: _Viewpoint) -> Period:
    return periods.days(_moved(view.today, said, -1 if said["way"] == "前" else 1))


def _moved(start: date, span: re.Match[str], direction: int) -> date:
    unit = span["unit"]
    if span["count"] == "半":
        if unit not in ("月", "年"):
            raise PhraseError("请说具体的天数")
        return start + timedelta(15 * direction) if unit == "月" else periods.shifted(start, 6 * direction)
    count = _int(span["count"]) * direction
    if months := {"月": 1, "季度": 3, "年": 12}.get(unit):
        return periods.shifted(start, count * months)
    return start + timedelta(count * (1 if unit in "天日" else 7))


def _within(first: date, said: re.Match[str]) -> Period:
    """The month that begins on `first`, or the part of it that was said."""
    if said["day"]:
        return periods.days(first.replace(day=_int(said["day"])))
    whole = periods.months(first, 1)
    if said["last"]:
        return periods.days(whole.end)
    if said["half_month"]:
        return periods.days(first, 15) if said["half_month"] in "上前" else Period(first + timedelta(15), whole.end)
    if not said["third"]:
        return whole
    start = first + timedelta(10 * "上中下".index(said["third"]))
    return Period(start, whole.end) if said["third"] == "下" else periods.days(start, 10)


def _int(text: str) -> int:
    if (value := numerals.whole(text)) is None:
        raise PhraseError("数字我没看懂")
    return value


_Form = Callable[[re.Match[str], _Viewpoint], Period | None]
_FORMS: list[tuple[re.Pattern[str], _Form]] = [
    (re.compile(f"({'|'.join(_DAYS)})[天日]"), _named_day),
    (re.compile(f"(?:{_STEP})?{_WEEK}(?P<day>[一二三四五六日天末1-7])?"), _week),
    (re.compile(f"{_STEP}月[份度]?{_PART_OF_MONTH}"), _month),
    (re.compile(f"{_STEP}季度?"), _quarter),
    (re.compile(f"(?:最近|近|过去|前(?!半))的?{_SPAN}来?"), _recent),
    (re.compile(f"(?:未来|今后|接下来)的?{_SPAN}"), _coming),
    (re.compile(f"{_SPAN}[以之]?(?P<way>[前后])"), _days_away),
    (re.compile(f"(?:月(?=[底末])|(?=[上中下]旬|[上下前后]半个?月)){_PART_OF_MONTH}"), _part_of_this_month),
    (
        re.compile(
            f"(?:{_YEAR}的?)?{FESTIVAL}(?:(?P<itself>[当那]天)|(?P<side>[前后])(?:的?(?P<nth>第)?(?P<count>{_N})天)?)?"
        ),
        _holiday,
    ),
    (re.compile(f"({_N})[日号]"), _day_of_month),
    (re.compile(r"(?P<year>(?:19|20)\d\d)(?:([-/.])(?P<month>\d\d?)(?:\2(?P<day>\d\d?))?)?"), _numeric),
    (
        re.compile(
            f"(?:{_YEAR}的?)?(?:(?P<half>[上下前后])半年|第?(?P<quarter>{_N})季度|q(?P<q>\\d)"
            f"|(?P<month>{_N})月份?{_PART_OF_MONTH}|(?<=[年度])全年)?"
        ),
        _calendar,
    ),
]
