"""Settling what a question leaves unsaid, and refusing what the declaration cannot answer."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from bot.language.periods import Period, months
from bot.sdk import NeedsInput, SkillError, escape
from bot.skills.arguments import INVALID
from bot.skills.metrics import calendar
from bot.skills.metrics.calendar import AGAINST, DAY, GRAINS, MONTH, ON_PREVIOUS
from bot.skills.metrics.question import Question, Value
from bot.skills.metrics.reading import SENTENCE
from bot.skills.metrics.source import Source

_MOST_PIECES, _USUAL_PIECES, _DAYS_BY_DAY, _OVERVIEW = 400, 36, 62, 6
_YEARS = range(1900, 3000)


@dataclass(frozen=True)
class Plan:
    question: Question  # with its measures, groups and period settled
    grain: str
    sides: list[list[Period]]  # the pieces of the period, and of each period that it is compared with
    singled_out: list[Value]  # 华东的占比 measures every region, and shows one
    is_cut: bool  # the period is unfinished, and the earlier ones are cut to match

    @property
    def dimensions(self) -> list[str]:
        return [name for name in self.question.groups if name != self.grain]

    @property
    def ranked_by(self) -> str:
        return self.question.ranked_by or self.question.measures[0]

    def compares_totals(self, comparison: str) -> bool:
        """Each month against the one before it leaves no earlier period for their total."""
        return not (self.grain and comparison == ON_PREVIOUS)


def plan(asked: Question, source: Source, today: date) -> Plan:
    metrics, question = source.metrics, replace(asked, groups=list(asked.groups))
    grains = [name for name in question.groups if name in GRAINS and name not in metrics.dimensions]
    if not metrics.time and (question.period or question.comparisons or question.trend or grains):
        raise SkillError("这项数据没有时间，不能按时间查询或比较。", INVALID)
    if len(grains) > 1:
        raise SkillError(f"{'和'.join(grains)}只能选一个来分组。", INVALID)
    if any(day.year not in _YEARS for each in (asked.period, asked.against) if each for day in (each.start, each.end)):
        raise SkillError("这个年份超出了可以统计的范围。", INVALID)
    if not question.comparisons and any(each.of_change for each in question.thresholds):
        question.comparisons = [ON_PREVIOUS]
    if question.trend and not grains:
        is_short = question.period and (question.period.end - question.period.start).days < _DAYS_BY_DAY
        grains = [DAY if is_short else MONTH]
        question.groups.insert(0, grains[0])
    grain = "".join(grains)
    singled_out = _settle_groups(question, source)
    first = list(metrics.measures)[: 1 if question.groups else _OVERVIEW]
    tested = [question.ranked_by, *(each.measure for each in question.thresholds)]
    question.measures = list(dict.fromkeys([*(question.measures or first), *filter(None, tested)]))
    if question.share and not any(metrics.measures[name].adds_up for name in question.measures):
        raise SkillError(f"{escape(question.measures[0])}不能相加，所以没有占比。", INVALID)

    period = question.period or _usual_period(question, grain, source, today)
    if period is None:
        return Plan(question, grain, [[]], singled_out, is_cut=False)
    is_open = period.start <= today <= period.end
    is_cut = is_open and bool(question.comparisons) and not question.side_by_side
    question.period = Period(period.start, today) if is_cut else period
    sides = [list(islice(calendar.pieces(question.period, grain), _MOST_PIECES + 1)) if grain else [question.period]]
    if len(sides[0]) > _MOST_PIECES:
        raise SkillError(f"按{grain}分会超过 {_MOST_PIECES} 段，请缩短期间，或者按月、按年看。", INVALID)
    for comparison in question.comparisons:
        shift = calendar.shift_for(comparison, period, grain, question.against, today)
        earlier = [shift.of(piece, today) for piece in sides[0]]
        if comparison == AGAINST and question.against and not grain:
            end = min(question.against.end, earlier[0].end) if is_cut else question.against.end
            earlier = [Period(question.against.start, end)]
        sides.append(earlier)
    return Plan(question, grain, sides, singled_out, is_cut)


def _settle_groups(question: Question, source: Source) -> list[Value]:
    """Returns the values to single out."""
    filtered = [value.dimension for value in question.only]
    singled_out = []
    if (question.share or question.place) and filtered and not question.groups:
        singled_out = [value for value in question.only if value.dimension == filtered[-1]]
        question.only = [value for value in question.only if value not in singled_out]
        question.groups = [filtered[-1]]
    if not question.groups:  # 华东和华南 are shown apart, above their total
        question.groups = [name for name in dict.fromkeys(filtered) if filtered.count(name) > 1]
    if question.groups:
        return singled_out
    if question.thresholds:
        raise SkillError("大小条件只能用来筛选分组后的结果，不能筛选单笔记录。请说明按什么分组。", INVALID)
    if question.ascending is not None or question.share or question.place:
        options = [f"按{name}" for name in (*source.metrics.dimensions, *([MONTH] if source.metrics.time else []))]
        raise NeedsInput("要按什么分组来比？", SENTENCE, options)
    return []


def _usual_period(question: Question, grain: str, source: Source, today: date) -> Period | None:
    """None is all time."""
    if question.against and AGAINST in question.comparisons:
        return calendar.following(question.against)
    if grain:
        span = source.span() or Period(today, today)
        first = max(calendar.around(span.start, grain).start, calendar.latest(_USUAL_PIECES, grain, span.end).start)
        return Period(first, calendar.around(span.end, grain).end)
    return months(today.replace(day=1), 1) if question.comparisons else None
