"""Reads 明天下午3点提醒我交周报 into a time and a text. Later lines answer a question, or correct the first."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta

from bot.language import dates, mentions, stretches
from bot.language.dates import NotADateError, PhraseError
from bot.language.stretches import EVENING, MORNING, Point
from bot.tasks.schedules.phrases import timing_of
from bot.tasks.schedules.timing import Cadence, when

_FURTHEST_DAYS = 366
_USUAL_TIME = time(9)
_SAME_LENGTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dates.SIMPLIFIED  # full-width too
_N = r"[\d零一二两三四五六七八九十百]{1,4}"
_LENGTH = rf"(?:(?:{_N})?个?半?个?(?:小时|钟头)(?:零?{_N}分钟?)?|{_N} ?(?:分钟|刻钟|min|分(?=[以之]?后)))"
_FROM_NOW = re.compile(rf"(?<![\d.点])(?P<past>再?[过等])?(?P<length>{_LENGTH})(?P<later>[以之过]?后)?")
_AHEAD = re.compile(rf"提[前早](?P<length>{_LENGTH}|{_N}天)|的?前(?P<before>{_LENGTH}|一天)")
_RECURS = re.compile("每|天天|隔[周天]|双周|(?<!个)工作日|周一[到至]周五")
_CUE = re.compile(
    r"(?:提醒|提示|通知|告诉|叫醒|[叫喊催戳@]|ping|call)(?:一[下声])?下?(?:我|俺)(?!们)(?:一[下声次句]|下(?![午班周个楼单载]))?"
    r"|[跟和给对]我(?:说|讲|提个醒|发个?(?:消息|信息|提醒))(?:一[下声句])?|别让我忘[了记]?"
    r"|(?:[设定订加建上来弄]|设置|创建|添加|新建)一?个?(?=.*(?:提醒|闹[钟铃]|备忘))(?<=[个置加建])"
    r"|[设定订]?的?(?:闹[钟铃]|备忘录?|倒计时|提个醒|提醒(?:一下)?)"
)
_OTHERS = re.compile(
    "(?:提醒|通知|叫)(?:一下)?(?:大家|所有人|全员|[他她]|我们|群里|[小老][王李张刘陈杨赵周吴]|.?(?:经理|总监))"
)
_TEXT_LINE = re.compile("(?:提醒的?)?(?:内容|事情|事项)(?::|[改换][成为]|写|是)+")
_FILLER = re.compile(
    r"^(?:[\s,.。:;!?~、]|你好|小办|请你|请(?![假客教款示])|麻烦你?|帮我|帮忙|给我(?=$|[,，])|能不能|可不可以|可以|能否|[能你在于都再]$|你(?=[能可帮记])"
    r"|记得|别忘[了记]|不要忘[了记]|到时候?|到点|的时候|左右|之?前$|准时|以后|我怕忘了?|内容是|就说|说(?=[,:])|我?要(?!求)|该|的)+"
    r"|(?:[\s,.。:;!?~、吧哈啊呀哦呗啦]|谢谢你?|好吗|行吗|可以吗|好不好|吗|记得|到时候?|麻烦你?|请你|(?<![申邀])请|帮我|我怕忘了?|别忘了)+$"
)


@dataclass(frozen=True)
class Reminder:
    """As much as has been said."""

    text: str = ""
    point: Point = field(default_factory=Point)
    ahead: timedelta = timedelta()  # of `point`
    timing: Cadence | None = None  # in place of `point`: one that recurs, or that counts from now
    problem: str = ""  # with the time that was said

    def cadence(self, now: datetime) -> Cadence:
        """Raises PhraseError, whose message is the question to ask."""
        if self.problem:
            raise PhraseError(f"{self.problem}。什么时候提醒你？")
        if self.timing:
            return self.timing
        moment = self._moment(now) - self.ahead
        if moment <= now:
            raise PhraseError(f"{when(moment)} 已经过了。什么时候提醒你？")
        if moment > now + timedelta(_FURTHEST_DAYS):
            raise PhraseError("最远只能设到一年以后。什么时候提醒你？")
        return Cadence.once(moment)

    def _moment(self, now: datetime) -> datetime:
        day, half, clock = self.point.day, self.point.half, self.point.clock
        if clock is None:
            if not day and not half:
                raise PhraseError("什么时候提醒你？可以说“明天下午3点”或“20分钟后”。")
            if half not in ("", MORNING) or (day == now.date() and now.time() >= _USUAL_TIME):
                raise PhraseError(f"{half or '今天'}几点提醒你？")
        moment = datetime.combine(day or now.date(), _USUAL_TIME if clock is None else clock, now.tzinfo)
        if half == EVENING and moment.hour < 5:  # 今晚12点
            moment += timedelta(1)
        elif half not in ("", MORNING) and moment.hour < 11:  # 明天晚上, and then 8点
            moment += timedelta(hours=12)
        if moment <= now and not half and moment.hour < 12 and moment + timedelta(hours=12) > now:
            return moment + timedelta(hours=12)  # 8点, said at noon
        return moment + timedelta(1) if moment <= now and not day else moment


def is_for_others(sentence: str) -> bool:
    return bool((others := _OTHERS.search(sentence)) and not re.search("[醒叫喊]我(?!们)", sentence[: others.start()]))


def reminder_in(sentence: str, now: datetime) -> Reminder:
    first, *later = sentence.split("\n")
    reminder = _with(Reminder(), first, now)
    for line in later:
        if text := _TEXT_LINE.match(_folded(line)):
            reminder = replace(reminder, text=line[text.end() :].strip())
        else:
            line = re.sub("^时间(?:[:：]|[改换][成为到]|是)+", "", line)
            amended = _with(reminder, line, now)
            is_only_a_time = (amended.point, amended.timing) != (reminder.point, reminder.timing) or amended.problem
            keeps_text = reminder.text and is_only_a_time and not _CUE.search(line)
            reminder = replace(amended, text=reminder.text if keeps_text else amended.text or reminder.text)
    return reminder


def _folded(line: str) -> str:
    """Of the same length, so that the text can be cut from the words as they were typed."""
    return "".join(char.lower() if char.isascii() else char for char in line.translate(_SAME_LENGTH))


def _with(known: Reminder, line: str, now: datetime) -> Reminder:
    """The time before 提醒我 is the reminder's. One after it belongs to the text, unless there is no other."""
    folded = _folded(line)
    cues = [cue.span() for cue in _CUE.finditer(folded)]
    if personal := [span for span in cues if "我" in folded[slice(*span)]]:
        cues = [span for span in cues if span <= personal[0]]  # 提醒我告诉我妈
    split = cues[-1][0] if cues else len(line)
    known = replace(known, problem="")
    taken: list[tuple[int, int]] = []
    try:
        known, taken = _timed(known, folded, split, now)
    except PhraseError as error:
        known = replace(known, problem=str(error))
    gone = {at for start, end in [*cues, *taken] for at in range(start, end)}
    pieces = "".join("\n" if at in gone else char for at, char in enumerate(line)).split("\n")
    return replace(known, text="，".join(filter(None, map(_trimmed, pieces))))


def _trimmed(piece: str) -> str:
    gone = {at for filler in _FILLER.finditer(_folded(piece)) for at in range(*filler.span())}
    return "".join(char for at, char in enumerate(piece) if at not in gone)


def _timed(known: Reminder, text: str, split: int, now: datetime) -> tuple[Reminder, list[tuple[int, int]]]:
    """With the time that `text` gives, and the places of the words that gave it."""
    taken = []
    if ahead := _AHEAD.search(text):
        length = ahead["length"] or ahead["before"]
        is_days = length.endswith("天")
        span = dates.day(f"{length}后", now.date()) - now.date() if is_days else _from_now(length, now) - now
        known, taken = replace(known, ahead=span), [ahead.span()]
        text = text[: ahead.start()] + "_" * len(ahead[0]) + text[ahead.end() :]
    for start, end in ((0, split), (split, len(text))):
        part = text[start:end]
        found = mentions.find(part, now, "forward")
        if recurs := _RECURS.search(part):
            if known.ahead:
                raise PhraseError("重复的提醒请直接说提醒的时间，不用“提前”")
            timing, length = _recurring(part[recurs.start() :], now)
            return replace(known, timing=timing), [(start + recurs.start(), start + recurs.start() + length)]
        away = _FROM_NOW.search(part)
        if away and (away["past"] or away["later"] or not (found or start)):
            timing = Cadence.once(_from_now(away["length"], now) - known.ahead)
            return replace(known, timing=timing), [*taken, (start + away.start(), start + away.end())]
        if found:
            point = _point(known.point, found, now)
            if point.clock is None and not start and (rest := mentions.find(text[split:], now, "forward")):
                with suppress(PhraseError):  # 明天提醒我下午3点开会
                    more = _point(Point(), rest[:1], now)
                    point = point if more.day or more.clock is None else replace(more, day=point.day)
            spans = [] if ahead else [(start + found[-1].start, start + found[-1].end)]
            return replace(known, point=point, timing=_at_another_time(known.timing, point, now)), [*taken, *spans]
    return known, taken


def _from_now(length: str, now: datetime) -> datetime:
    return dates.moment(re.sub(" ?(?:min|分钟?)$", "分钟", length) + "后", now)


def _recurring(text: str, now: datetime) -> tuple[Cadence, int]:
    """The timing with which `text` begins, and its length."""
    for end in range(min(len(text), 40), 1, -1):
        try:
            timing = timing_of(text[:end], now)
        except PhraseError as error:
            if "没看懂" in str(error) or not re.search("[点午晚时钟秒周号日\\d]$|下班前$", text[:end]):
                continue
            raise
        if re.match(r"[\d点:除]|[一二两三四五六七八九十]+点|[上下]班", text[end:]):
            break
        return timing, end
    raise PhraseError("这个时间我没看懂，可以说“每周五下午4点”")


def _point(point: Point, found: list[mentions.Mention], now: datetime) -> Point:
    """Each mention adds to those before it: 明天3点开会，2点半提醒我."""
    for mention in found:
        said = stretches.stretch(mention.phrase, now, "forward")
        if said.last and said.last.day and said.first.clock is None:
            raise PhraseError("需要具体到哪一天")
        new = said.first
        is_bare_hour = new.clock is not None and not new.half and new.clock.hour <= 12 and ":" not in mention.phrase
        half = new.half or (point.half if new.clock is None or (is_bare_hour and point.clock is None) else "")
        clock = point.clock if new.clock is None and not new.half else new.clock
        point = Point(new.day or point.day, half, clock)
    return point


def _at_another_time(timing: Cadence | None, point: Point, now: datetime) -> Cadence | None:
    """After a card for 每天9点, 改成10点 still means every day."""
    if timing is None or timing.once_at or point.day:
        return None
    if point.clock is None or not (days := re.fullmatch(r"(.+) \d\d:\d\d", timing.label)):
        raise NotADateError("请把时间完整地再说一遍")
    cron = f"{point.clock.minute} {point.clock.hour} {timing.cron.split(' ', 2)[2]}"
    return timing.model_copy(update={"cron": cron, "label": f"{days[1]} {point.clock:%H:%M}"})
