"""Stretches of time that need not be whole days: 下周一下午, 两点到四点, 明天下午到后天上午, and lengths."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal

from bot.language import dates, numerals
from bot.language.dates import Looks, NotADateError, PhraseError

MORNING, AFTERNOON, EVENING = "上午", "下午", "晚上"
DAYS, HOURS = "天", "小时"

_COUNT = r"(?:\d+(?:\.\d+)?|[一二两三四五六七八九十百]+(?:点五)?)"
LENGTH = re.compile(
    rf"(?P<sign>[-负])?(?:(?P<count>{_COUNT}) ?(?P<and_half>个半)?|半)个?整?"
    r"(?P<unit>工作日|天|小时|钟头|h(?![a-z])|周|星期|礼拜|(?<=[个半])月)(?P<more>半)?"
)
_POINT = re.compile(
    rf"(?P<day>.*?)的? ?(?P<part>{dates.PART_OF_DAY})?"
    r"(?P<clock>(?<![\d一二两三四五六七八九十])(?:\d\d?:\d\d|[\d一二两三四五六七八九十]{1,3}[点时].{0,4}))?"
)
_HALVES = {"中午": AFTERNOON, "下午": AFTERNOON, "傍晚": EVENING, "晚上": EVENING, "晚": EVENING, "夜里": EVENING}


@dataclass(frozen=True)
class Point:
    """As much of a point in time as was said."""

    day: date | None = None
    half: str = ""  # MORNING, AFTERNOON or EVENING
    clock: time | None = None


@dataclass(frozen=True)
class Stretch:
    first: Point
    last: Point | None = None


@dataclass(frozen=True)
class Length:
    amount: Decimal
    unit: str  # DAYS or HOURS
    by_calendar: bool = False  # 一周 is seven days, of which not all are working days


def stretch(phrase: str, now: datetime, looks: Looks, after: date | None = None) -> Stretch:
    """It takes `after` and raises PhraseError as `dates.period` does."""
    text = unicodedata.normalize("NFKC", phrase).translate(dates.SIMPLIFIED).strip()
    text = dates.spelled_out(re.sub("^自?从|(?:开始|起)$", "", text))
    try:
        days = dates.period(text, now.date(), looks, after)
    except NotADateError:
        return _with_times(text, now, looks, Point(after))
    return Stretch(Point(days.start), Point(days.end) if days.end > days.start else None)


def length(said: re.Match[str]) -> Length | None:
    """What a match of LENGTH says. A month counts as 30 days."""
    count = numerals.parse(said["count"]) if said["count"] else 0.5
    if count is None:
        return None
    amount = Decimal(str(count)) + (Decimal("0.5") if said["and_half"] or said["more"] else 0)
    amount *= -1 if said["sign"] else 1
    if days := {"周": 7, "星期": 7, "礼拜": 7, "月": 30}.get(said["unit"]):
        return Length(amount * days, DAYS, by_calendar=True)
    return Length(amount, DAYS if said["unit"] in ("天", "工作日") else HOURS)


def _with_times(text: str, now: datetime, looks: Looks, earlier: Point) -> Stretch:
    for joint in re.finditer("[到至~—-]", text):
        before, after = text[: joint.start()], text[joint.end() :]
        if re.search(r"(?:^|[午上晚早天])[\d一二两三四五六七八九十]+$", before) and "点" in after:  # 2到4点
            before += "点"
        try:
            first = _point(before, now, looks, earlier)
            return Stretch(first, _point(after, now, looks, first))
        except NotADateError:
            continue
    return Stretch(_point(text, now, looks, earlier))


def _point(text: str, now: datetime, looks: Looks, start: Point) -> Point:
    said = _POINT.fullmatch(text)
    if not said or not any(said.groups()) or (said["part"] in ("早", "晚") and not said["day"] and not said["clock"]):
        raise NotADateError("我没看懂，可以说“明天下午”或“两点到四点”")
    day = None
    if said["day"]:
        days = dates.period(said["day"], now.date(), looks, start.day)
        if days.start != days.end:
            raise NotADateError("需要具体到哪一天")
        day = days.start
    half = _HALVES.get(said["part"], MORNING) if said["part"] else ""
    return Point(day, half, _clock(said, now, None if day else start.clock) if said["clock"] else None)


def _clock(said: re.Match[str], now: datetime, start: time | None) -> time:
    """With no 上午 or 下午, 两点 is in office hours, and an end lies after its start."""
    try:
        clock = dates.moment((said["part"] or "") + said["clock"], now).time()
    except PhraseError:
        if said["part"]:
            raise
        clock = dates.moment(AFTERNOON + said["clock"], now).time()
    if not said["part"] and start and clock <= start and clock.hour < 12:
        later = clock.replace(hour=clock.hour + 12)
        return later if later > start else time() if clock.hour == 0 else clock
    return clock
