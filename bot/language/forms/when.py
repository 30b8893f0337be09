"""Reads when a request starts and ends out of a sentence that may hold other dates too: 昨天发烧了，今天请假."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from bot.language import mentions, stretches, workdays
from bot.language.dates import Looks, PhraseError
from bot.language.forms.fields import Role
from bot.language.forms.scan import BLANK, Scan
from bot.language.forms.timing import Timing, TimingError
from bot.language.stretches import Length, Point, Stretch

_ENDS_BEFORE = re.compile("(?:(?<![改换推挪调])[到至]|截止|结束[日期时间改成为是到]*)$")
_ENDS_AFTER = re.compile("回来|返[回程]|回(?![老家去])|结束|为?止|归?还(?![是要])")
_BACK_AT_WORK = re.compile("(?:再|回来?|正常)?(?:上班|到岗|返岗)")
_OPENS = re.compile("从|开始|起|出发")
_ONE_DAY = Length(Decimal(1), stretches.DAYS)
_JOINT = re.compile("[到至~—]")
_WEEKDAY = re.compile("(?:周|星期|礼拜)[一二三四五六]")
_AND = re.compile("[和跟与及、, ]*")


@dataclass(frozen=True)
class WhenReader:
    now: datetime
    looks: Looks
    earlier: Timing  # what former lines said, beside which 周五 is read
    focus: Role | None = None  # the role of the field that these words are the answer for

    def read(self, scan: Scan, spans: bool) -> Timing:
        """Takes its words out of `scan`. With no `spans`, the form has one date, and lengths mean nothing to it."""
        same_day = [scan.take(*said.span()) for said in scan.find("当[天日](?:往返|来回|就?回来?|返回)")]
        found = mentions.find(scan.left, self.now, self.looks)
        dated = {at for mention in found for at in range(mention.start, mention.end)}
        undated = _WEEKDAY.sub(lambda said: BLANK * len(said[0]), scan.left)  # 周三两天 is no 三两天
        lengths = [said for said in stretches.LENGTH.finditer(undated) if spans and said.end() - 1 not in dated]
        found = [self._short_of(mention, lengths) for mention in found]
        taken = [(mention.start, mention.end) for mention in found] + [said.span() for said in lengths]
        asides = {clause for clause in scan.clauses() if _is_aside(scan, clause, taken)}

        timing, last_end = Timing(), 0
        for mention in sorted(found, key=lambda mention: scan.clause_at(mention.start) in asides):
            is_aside = scan.clause_at(mention.start) in asides
            if added := self._with(timing, mention, scan, last_end, is_aside):
                timing, last_end = added, mention.end
                scan.take(mention.start, mention.end)
        length = self._length(scan, sorted(lengths, key=lambda said: scan.clause_at(said.start()) in asides), asides)
        return replace(timing, length=_ONE_DAY if same_day else length)

    def _short_of(self, mention: mentions.Mention, lengths: list[re.Match[str]]) -> mentions.Mention:
        """The 三 of 1月5日三天 is the length's."""
        end = min((said.start() for said in lengths if mention.start < said.start() < mention.end), default=mention.end)
        return mentions.Mention(mention.start, end, mention.phrase[: end - mention.start])

    def _with(self, timing: Timing, said: mentions.Mention, scan: Scan, last_end: int, is_aside: bool) -> Timing | None:
        """`timing` with one more date, or None if that date is about something else."""
        before, after = scan.whole[: said.start], scan.whole[said.end :]
        is_first = timing.start == Point()
        ends = _ENDS_BEFORE.search(before) or _ENDS_AFTER.match(after) or _BACK_AT_WORK.match(after)
        if ends or (self.focus is Role.END and timing == Timing()):
            stretch = self._stretch(said, timing.start.day or self.earlier.start.day, Role.END)
            if stretch.last and not ends:
                return Timing(stretch.first, stretch.last)
            end = stretch.last or stretch.first
            if end.day and _BACK_AT_WORK.match(after):
                back_at_noon = end.half == stretches.AFTERNOON
                end = Point(end.day, stretches.MORNING) if back_at_noon else Point(_working_day_before(end.day))
            return replace(timing, end=end, open_ended=False)
        if is_first:
            stretch = self._stretch(said, self._same_week(said), Role.START)
            if is_aside and self.looks == "forward" and (stretch.first.day or date.max) < self.now.date():
                return None
            vague = bool(stretch.last) and not re.search("[到至~—-]", said.phrase)
            opens = _OPENS.search(before[-1:] + said.phrase + after[:2])
            if vague and opens:  # 从下周开始
                return Timing(stretch.first, timing.end, open_ended=True)
            return Timing(stretch.first, stretch.last or timing.end, open_ended=bool(opens), vague=vague)
        if is_aside and not _AND.fullmatch(scan.whole[last_end : said.start] or "-" * (said.start < last_end)):
            return None
        return _joined(timing, self._stretch(said, timing.start.day, Role.START))

    def _stretch(self, said: mentions.Mention, after: date | None, role: Role) -> Stretch:
        try:
            return stretches.stretch(said.phrase, self.now, self.looks, after)
        except PhraseError as error:
            if len(sides := _JOINT.split(said.phrase)) == 2:  # keep the start of a range whose end is wrong
                first = self._stretch(replace(said, phrase=sides[0]), after, role).first
                return Stretch(first, self._stretch(replace(said, phrase=sides[1]), first.day, Role.END).first)
            raise TimingError(f"“{said.phrase}”：{error}。是哪天？", role) from None

    def _same_week(self, said: mentions.Mention) -> date | None:
        """After 下周三, 改成周四 is next week's too, and after 下个月, 5号 is next month's."""
        known = self.earlier.start.day
        if known and re.match("周|星期|礼拜", said.phrase):
            known -= timedelta(known.weekday())
        elif known and not self.earlier.vague and re.match(r"[\d一二三四五六七八九十]+[号日]", said.phrase):
            known -= timedelta(15)  # after 1月29号, 28号 is the nearest such day
        elif not self.earlier.vague:
            return None
        return known if known and known > self.now.date() else None

    def _length(self, scan: Scan, found: list[re.Match[str]], asides: set[tuple[int, int]]) -> Length | None:
        for said in found:
            start, end = scan.clause_at(said.start())
            if (start, end) in asides and "了" in scan.whole[start:end]:  # 发烧三天了
                continue
            if length := stretches.length(said):
                scan.take(*said.span())
                return length
        if whole_day := scan.find("[全整]天"):
            scan.take(*whole_day[0].span())
            return _ONE_DAY
        return None


def _is_aside(scan: Scan, clause: tuple[int, int], taken: list[tuple[int, int]]) -> bool:
    """A clause of the person's own story: it names neither the form nor an option, and has more than a date."""
    start, end = clause
    if BLANK in scan.left[start:end]:
        return False
    rest = Scan(scan.said)
    for span in taken:
        rest.take(*span)
    return any(rest.remains(start, end))


def _joined(timing: Timing, more: Stretch) -> Timing:
    """明天 and 下午两点 in two places, or 周四、周五."""
    if not more.first.day or not timing.start.day:
        timed = timing.start if more.first.day else more.first
        return Timing(replace(timed, day=timing.start.day or more.first.day), more.last or timing.end)
    last = timing.end.day or timing.start.day
    if not timing.start.day <= more.first.day <= next(workdays.working_from(last + timedelta(1))):
        raise TimingError("这几天不连着，一张单子只能填一段。这张从哪天到哪天？", Role.START)
    return Timing(more.first, more.last or Point()) if timing.vague else Timing(timing.start, more.last or more.first)


def _working_day_before(day: date) -> date:
    return next(workdays.working_from(day - timedelta(1), -1))
