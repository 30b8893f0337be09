"""每个工作日早上9点 and its like. A phrase is understood whole, or refused."""

import re
from datetime import datetime, time, timedelta
from itertools import takewhile

from bot.language import dates, numerals
from bot.language.dates import PhraseError
from bot.skills.arguments import fold
from bot.tasks.schedules.timing import Cadence

_USUAL_TIME = time(9)
_WEEK = "(?:周|星期|礼拜)"
_DAY = "[一二三四五六日天1-7]"
_AND = "[、,和及与]"
_NUMBER = r"(?:\d\d?|[一二三四五六七八九十]{1,3})"
# A numeral before 点 or a colon belongs to the clock: 每周三十点, 每周一10:30.
_MORE_DAYS = rf"(?:{_AND}?{_WEEK}?(?![\d一二三四五六七八九十]?[点时:]|\d\d[点时:]){_DAY})*"
_DAYS = re.compile(
    r"(?P<daily>每[一个]?[天日]|天天|每(?=[早晚]))"
    r"|每个?月的?(?P<nth>第[一1]|最后[一1]|首|末|底)个?的?(?:工作日|上班日)"
    r"|(?P<workdays>(?:每[一]?个?)?(?:工作日|上班日))"
    rf"|(?P<weekend>每?个?周末)"
    rf"|(?:每个?(?:{_WEEK}的?)?)?{_WEEK}的?(?P<first>{_DAY})[到至~-]{_WEEK}?(?P<last>{_DAY})(?:的?每天)?"
    rf"|每个?{_WEEK}的?{_WEEK}?(?P<listed>{_DAY}{_MORE_DAYS})"
    rf"|每个?月的?(?:(?P<end>最后一天|月?[底末])|(?P<start>第一天|月?初)|(?P<dates>{_NUMBER}(?:[号日]?{_AND}{_NUMBER})*)[号日])"
)
_COUNT = r"(?P<count>\d\d?|[一二两三四五六七八九十]{1,3})"
_HOURS = re.compile(rf"(?P<before>.*?)[的,]?每隔?{_COUNT}?个?(?:小时|钟头|整点)")
_WEEKS = re.compile(
    rf"(?:每隔?{_COUNT}个?{_WEEK}|每?[隔双]{_WEEK})的?"
    rf"(?P<day>{_WEEK}|(?={_DAY}(?![\d点时:])))?"  # the 五 of 隔周五 is a day, and that of 隔周五点 is not
)
_SOME_DAYS = re.compile(rf"每隔?{_COUNT}[天日]|每?隔[天日]")
_LONGEST_CYCLE_DAYS = 84
_PART_OF_DAY = re.compile("凌晨|清晨|早[上晨]?|上午|中午|午后|下午|傍晚|晚[上间]?|夜[里间晚]?|深夜|半夜")
_BARE_HOUR = re.compile(r"(?:1[0-2]|[1-9]|十[一二]?|[一二两三四五六七八九])[点时:]")
_EARLIEST_USUAL = time(7)
_HOW = "我没看懂，可以说“每个工作日早上9点”“每周一”或“每月1号下午3点”"


def timing_of(phrase: str, now: datetime) -> Cadence:
    """With no time of day, nine in the morning. Raises PhraseError."""
    text = re.sub(r"(?<!\d) | (?!\d)|准时$|一次$", "", fold(phrase)) if len(phrase) <= 60 else ""
    if hours := _HOURS.fullmatch(text):
        return _hourly(numerals.whole(hours["count"] or "1") or 0, hours["before"], now)
    if re.match(r"每隔?(?:半个?(?:小时|钟头)|\w{0,3}(?:分钟|秒))", text):
        raise PhraseError("最多每小时一次")
    if weeks := _WEEKS.match(text):
        count = _cycle_of(weeks)
        weekly = _at_clocks(("每周一" if weeks["day"] is None else "每周") + text[weeks.end() :], now)
        return _cycle(weekly, count, 7, f"每 {count} 周的周{weekly.label.removeprefix('每周')}", now)
    if days := _SOME_DAYS.match(text):
        count = _cycle_of(days)
        daily = _at_clocks("每天" + text[days.end() :], now)
        return _cycle(daily, count, 1, f"每 {count} 天{daily.label.removeprefix('每天')}", now)
    return _at_clocks(text, now)


def _hourly(step: int, before: str, now: datetime) -> Cadence:
    """`before` may give the days and the hours: 工作日9点到18点."""
    days = _DAYS.match(before)
    span = before[days.end() if days else 0 :].lstrip("的,从")
    if not span:
        if not step or 24 % step or step == 24:
            raise PhraseError("间隔可以是 1、2、3、4、6、8 或 12 小时，或者说“9点到19点每5小时”")
        clock, within = "0 *" if step == 1 else f"0 */{step}", ""
    elif len(ends := re.split("[到至~-]", span)) == 2 and 0 < step < 24:
        first, last = _clocks(ends, now)
        if last <= first:
            raise PhraseError("结束早于开始")
        hours = [hour for hour in range(first.hour, last.hour + 1, step) if first.replace(hour=hour) <= last]
        clock, within = f"{first.minute} {','.join(map(str, hours))}", f"{first:%H:%M} 至 {last:%H:%M}"
    else:
        raise PhraseError(_HOW)
    return _on(days, clock, f"{within} {'每小时' if step == 1 else f'每 {step} 小时'}".strip())


def _cycle_of(said: re.Match[str]) -> int:
    """每隔一天 is every other day, while 每隔三天 is commonly every third."""
    count = numerals.whole(said["count"] or "2") or 0
    return 2 if count == 1 and "隔" in said[0] else count


def _cycle(each: Cadence, count: int, unit_days: int, label: str, now: datetime) -> Cadence:
    """`each`, in every `count`th day or week, counted from its next time."""
    if not 0 < count * unit_days <= _LONGEST_CYCLE_DAYS:
        raise PhraseError(f"间隔最长 {_LONGEST_CYCLE_DAYS // 7} 周")
    if count == 1:
        return each
    first = next(each.after(now)).date()
    start = first - timedelta(first.weekday() % unit_days)
    times = each.after(datetime.combine(start, time(), now.tzinfo) - timedelta(seconds=1))
    days = {moment.date().isoformat() for moment in takewhile(lambda at: (at.date() - start).days < unit_days, times)}
    return each.model_copy(update={"cycle_days": count * unit_days, "first_days": sorted(days), "label": label})


def _at_clocks(text: str, now: datetime) -> Cadence:
    if not (days := _DAYS.match(text)):
        raise PhraseError(_HOW)
    clocks = sorted(set(_clocks(re.split(_AND, text[days.end() :].lstrip("的, ")), now)))
    if len({clock.minute for clock in clocks}) > 1:
        raise PhraseError("几个时间的分钟不同，请分开设置")
    hours = ",".join(str(clock.hour) for clock in clocks)
    return _on(days, f"{clocks[0].minute} {hours}", "、".join(f"{clock:%H:%M}" for clock in clocks))


def _on(days: re.Match[str] | None, clock: str, label: str) -> Cadence:
    """`clock` is the first two fields of a cron expression, and `label` what to call them."""
    if days is None:
        return Cadence(cron=f"{clock} * * *", label=label)
    if days["nth"]:
        is_first = days["nth"][0] in "第首"
        label = f"每月{'第一' if is_first else '最后一'}个工作日 {label}"
        return Cadence(cron=f"{clock} * * *", workdays=True, of_month="first" if is_first else "last", label=label)
    fields, said = _days(days)
    return Cadence(cron=f"{clock} {fields}", workdays=bool(days["workdays"]), label=f"{said} {label}")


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
