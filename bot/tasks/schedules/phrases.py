"""每个工作日早上9点 and its like. A phrase is understood whole, or refused."""

import re
from datetime import datetime, time

from bot.language import dates, numerals
from bot.language.dates import PhraseError
from bot.skills.arguments import fold
from bot.tasks.schedules.timing import Timing

_USUAL_TIME = time(9)
_WEEK = "(?:周|星期|礼拜)"
_DAY = "[一二三四五六日天1-7]"
_AND = "[、,和及与]"
_NUMBER = r"(?:\d\d?|[一二三四五六七八九十]{1,3})"
# A numeral before 点 or a colon belongs to the clock: 每周三十点, 每周一10:30.
_MORE_DAYS = rf"(?:{_AND}?{_WEEK}?(?![\d一二三四五六七八九十]?[点时:]|\d\d[点时:]){_DAY})*"
_DAYS = re.compile(
    r"(?P<daily>每[一个]?[天日]|天天|每(?=[早晚]))"
    r"|(?P<workdays>(?:每[一]?个?)?(?:工作日|上班日))"
    rf"|(?P<weekend>每?个?周末)"
    rf"|(?:每个?(?:{_WEEK}的?)?)?{_WEEK}的?(?P<first>{_DAY})[到至~-]{_WEEK}?(?P<last>{_DAY})(?:的?每天)?"
    rf"|每个?{_WEEK}的?{_WEEK}?(?P<listed>{_DAY}{_MORE_DAYS})"
    rf"|每个?月的?(?:(?P<end>最后一天|月?[底末])|(?P<start>第一天|月?初)|(?P<dates>{_NUMBER}(?:[号日]?{_AND}{_NUMBER})*)[号日])"
)
_PART_OF_DAY = re.compile("凌晨|清晨|早[上晨]?|上午|中午|午后|下午|傍晚|晚[上间]?|夜[里间晚]?|深夜|半夜")
_BARE_HOUR = re.compile(r"(?:1[0-2]|[1-9]|十[一二]?|[一二两三四五六七八九])[点时:]")
_EARLIEST_USUAL = time(7)
_HOW = "我没看懂，可以说“每个工作日早上9点”“每周一”或“每月1号下午3点”"


def timing_of(phrase: str, now: datetime) -> Timing:
    """With no time of day, nine in the morning. Raises PhraseError."""
    text = re.sub(r"(?<!\d) | (?!\d)|准时$", "", fold(phrase)) if len(phrase) <= 60 else ""
    if re.fullmatch("每隔?[一1]?个?(?:小时|整点)", text):
        return Timing(cron="0 * * * *", label="每小时")
    if not (days := _DAYS.match(text)):
        raise PhraseError(_HOW)
    clocks = sorted(set(_clocks(re.split(_AND, text[days.end() :].lstrip("的, ")), now)))
    if len({clock.minute for clock in clocks}) > 1:
        raise PhraseError("几个时间的分钟不同，请分开设置")
    fields, said = _days(days)
    cron = f"{clocks[0].minute} {','.join(str(clock.hour) for clock in clocks)} {fields}"
    return Timing(cron=cron, workdays=bool(days["workdays"]), label=f"{said} {'、'.join(f'{c:%H:%M}' for c in clocks)}")


def _clocks(parts: list[str], now: datetime) -> list[time]:
    """In 晚上8点和10点, the part of the day holds for the hours that follow it."""
    clocks: list[time] = []
    part_of_day = ""
    for part in parts:
        if said := _PART_OF_DAY.match(part):
            part_of_day = said[0]
        inherits = bool(part_of_day and _BARE_HOUR.match(part))
        clock = _clock(part_of_day + part if inherits else part, now)
        if inherits and clock < min(clocks[-1], _EARLIEST_USUAL):  # 上午9点和3点
            raise PhraseError(f"请说明{part}是凌晨、上午还是下午")
        clocks.append(clock)
    return clocks


def _clock(text: str, now: datetime) -> time:
    if text in ("", "早", "早上", "早晨", "上午"):
        return _USUAL_TIME
    if text in ("中午", "下午", "傍晚", "晚上", "晚", "下班前"):
        raise PhraseError(f"请说明{text}几点")
    try:
        moment = dates.moment(f"今天{text}", now)
    except dates.NotADateError:
        raise PhraseError(_HOW) from None
    if moment.date() != now.date():
        raise PhraseError("过了午夜的时间请说成凌晨几点")
    return moment.time()


def _days(said: re.Match[str]) -> tuple[str, str]:
    """The last three fields of a cron expression, and what to call them."""
    if said["daily"] or said["workdays"]:
        return "* * *", "每天" if said["daily"] else "每个工作日"
    if said["end"]:
        return "L * *", "每月最后一天"
    if said["start"] or said["dates"]:
        numbers = sorted({numerals.whole(each) or 0 for each in re.findall(_NUMBER, said["dates"] or "1")})
        if not 1 <= numbers[0] <= numbers[-1] <= 31:
            raise PhraseError("没有这样的日期")
        return f"{','.join(map(str, numbers))} * *", f"每月 {'、'.join(map(str, numbers))} 号"
    if said["first"]:
        first, last = dates.weekday(said["first"]), dates.weekday(said["last"])
        days = sorted((first + step) % 7 + 1 for step in range((last - first) % 7 + 1))
    else:
        days = sorted({dates.weekday(day) + 1 for day in re.findall(_DAY, said["listed"] or "六日")})
    return f"* * {','.join(map(str, days))}", "每周" + "、".join(dates.WEEKDAYS[day - 1] for day in days)
