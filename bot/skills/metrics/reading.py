"""Reading a question from the asker's own words. Each further line is a follow-up, which changes it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from bot.language import dates, numerals
from bot.language.periods import Period
from bot.sdk import NeedsInput, SkillError, escape
from bot.skills.arguments import INVALID, fold
from bot.skills.metrics import calendar, replies
from bot.skills.metrics.calendar import AGAINST, GRAINS, ON_PREVIOUS, YEAR_ON_YEAR
from bot.skills.metrics.question import Question, Threshold
from bot.skills.metrics.source import Source
from bot.skills.metrics.words import DOWN, FIRST, LAST, NUMBER, UP, Kind, Token, Vocabulary

SENTENCE = "question"

_CHOSEN = re.compile("“(.+)”指:(.+)")  # the line that answers which value was meant
_LEANS_ON_ANOTHER = re.compile(r"^(?:那|再|只看|换成|改成)|呢\W*$")
_MOST_LINES, _LONGEST_LINE, _MOST_OPTIONS = 30, 200, 8
_MIRRORED = {"超过": "低于", "低于": "超过", "不低于": "不超过", "不超过": "不低于"}
_MAY_BE_A_VALUE = (Kind.UNKNOWN, Kind.MINE, Kind.ALL, Kind.OTHERS)


def read(said: str, vocabulary: Vocabulary, source: Source, now: datetime) -> Question:
    """Raises SkillError unless every word of the newest line has its place."""
    lines = _lines(said)
    question = Question()
    for at, text in enumerate(lines):
        tokens = vocabulary.cut(text, now, None)
        if any(token.kind in _MAY_BE_A_VALUE for token in tokens):
            tokens = vocabulary.cut(text, now, source.values())
        line = _Line(text, tokens, source, now)
        if line.unknown and at == len(lines) - 1:
            raise replies.unknown(line.unknown, source)
        if line.vague:
            raise _which(lines, at, line.vague)
        line.change(question)
    if len(lines) == 1 and not question.measures and _LEANS_ON_ANOTHER.search(lines[0]) and not question.comparisons:
        raise SkillError(f"要看哪个指标？{replies.offer(source.metrics)}", INVALID)
    return question


def _lines(said: str) -> list[str]:
    """Folded, and with each chosen value in place of the words that were asked about."""
    lines: list[str] = []
    for line in filter(None, map(fold, said.splitlines())):
        if chosen := _CHOSEN.fullmatch(line):
            lines = [each.replace(f"「{chosen[1]}」", f" {chosen[2]} ") for each in lines]
        else:
            lines.append(line)
    if len(lines) > _MOST_LINES or any(len(line) > _LONGEST_LINE for line in lines):
        raise SkillError("这个问题太长了，请用一句话重新问。", INVALID)
    return lines


def _which(lines: Sequence[str], at: int, token: Token) -> SkillError:
    words = escape(token.meaning)
    if len(token.values) > _MOST_OPTIONS:
        some = escape("、".join(replies.options(token.values)[:3]))
        return SkillError(f"有 {len(token.values)} 个名称带“{words}”，比如{some}。请说得完整一些。", "ambiguous")
    marked = list(lines)
    marked[at] = f"{lines[at][: token.start]}「{token.meaning}」{lines[at][token.end :]}"
    so_far = {SENTENCE: "\n".join(marked)}
    return NeedsInput(f"“{words}”是指哪一个？", SENTENCE, replies.options(token.values), f"“{token.meaning}”指", so_far)


class _Line:
    """What one line says."""

    def __init__(self, text: str, tokens: list[Token], source: Source, now: datetime) -> None:
        self._text = text
        self._source = source
        self._today = now.date()
        self._tokens = [each for token in tokens if (each := self._placed(token)).kind is not Kind.FILLER]
        self._absorb_qualifiers()
        self._excluded = set(self._exclusions())
        self.unknown = [self._said(token) for token in self._tokens if self._is_unplaced(token)]
        self.vague = next((token for token in self._of(Kind.VALUE) if len(replies.options(token.values)) > 1), None)

    def change(self, question: Question) -> None:
        """What the line names takes the place of what the question had, or with 再 and 加上 joins it."""
        adds = bool(self._of(Kind.ALSO))
        if measures := [token.meaning for token in self._of(Kind.MEASURE)]:
            question.measures = list(dict.fromkeys([*(question.measures if adds else ()), *measures]))
            question.ranked_by = question.ranked_by if adds else ""
            question.thresholds = question.thresholds if adds else []
        self._change_groups(question, adds)
        self._change_filters(question, adds)
        self._change_period(question)
        self._change_order(question)
        question.thresholds = list(self._thresholds(question)) or question.thresholds
        question.share |= bool(self._of(Kind.SHARE))
        question.place |= bool(self._of(Kind.PLACE))
        question.unused += self.unknown

    def _change_groups(self, question: Question, adds: bool) -> None:
        named = sorted(self._of(Kind.DIMENSION, Kind.GRAIN), key=lambda token: not self._is_each(token))
        groups, trend = [token.meaning for token in named], bool(self._of(Kind.TREND))
        if not groups and not trend:
            return
        if not adds and set(groups) <= set(GRAINS):
            question.top, question.ascending, question.thresholds, question.by_change = None, None, [], False
        kept = [name for name in question.groups if adds and not (name in GRAINS and set(groups) & set(GRAINS))]
        question.groups, question.trend, question.place = list(dict.fromkeys([*kept, *groups])), trend, False
        question.only = [value for value in question.only if value.dimension not in groups]

    def _change_filters(self, question: Question, adds: bool) -> None:
        only = [value for token in self._of(Kind.VALUE) if token not in self._excluded for value in token.values]
        without = [value for token in self._of(Kind.VALUE) if token in self._excluded for value in token.values]
        if self._of(Kind.ALL):
            question.only, question.without = [], []
        replaced = set() if adds or self._of(Kind.VERSUS) else {value.dimension for value in only}
        kept = [value for value in question.only if value.dimension not in replaced and value not in without]
        question.only = list(dict.fromkeys([*kept, *only]))
        question.without = list(dict.fromkeys(value for value in [*question.without, *without] if value not in only))

    def _change_period(self, question: Question) -> None:
        named = self._of(Kind.PERIOD)
        periods = sorted(dict.fromkeys(map(self._period, named)), key=lambda period: period.start)
        comparisons = [token.meaning for token in self._of(Kind.COMPARISON)]
        compares = bool(self._of(Kind.VERSUS, Kind.CHANGE))
        if len(periods) > 2:
            raise SkillError("一次最多比较两个时间段。要看更多，可以说“今年每月”。", INVALID)
        if len(periods) == 2:
            question.against, question.period = periods
            question.side_by_side = not compares
            comparisons.append(AGAINST)
        elif periods and self._is_a_base(named[0]):
            question.against, question.side_by_side = periods[0], False
            question.period = question.period or calendar.following(periods[0])
            comparisons.append(AGAINST)
        elif periods:
            question.period = periods[0]
            question.comparisons = [ON_PREVIOUS if each == AGAINST else each for each in question.comparisons]
        if AGAINST in comparisons and compares and _is_within_the_next_year(question):
            comparisons[-1] = YEAR_ON_YEAR  # 本月比去年
        if not comparisons and "同期" in map(self._said, self._of(Kind.VERSUS)):
            comparisons = [YEAR_ON_YEAR]
        if not comparisons and not question.comparisons and self._asks_for_a_change(question):
            comparisons = [ON_PREVIOUS]
        question.comparisons = list(dict.fromkeys(comparisons)) or question.comparisons

    def _asks_for_a_change(self, question: Question) -> bool:
        """华东比华南多多少 and 每月的变化 compare rows, and need no earlier period."""
        has_rows_to_compare = len(question.only) > 1 or question.trend or bool(set(question.groups) & set(GRAINS))
        return bool(self._of(Kind.CHANGE)) and (bool(self._of(Kind.RANK, Kind.THRESHOLD)) or not has_rows_to_compare)

    def _is_a_base(self, token: Token) -> bool:
        """比上个月, 上个月同期, and 和上个月比."""
        before, after = self._beside(token, -1), self._beside(token, 1)
        if before and before.kind is Kind.VERSUS and before.end == token.start:
            return self._said(before) in ("比", "较", "比起", "相比", "相较于") or before is not self._tokens[0]
        is_joined = before is not None and before.kind is Kind.AND
        return after is not None and after.kind is Kind.VERSUS and (is_joined or self._said(after) == "同期")

    def _change_order(self, question: Question) -> None:
        ranks = self._of(Kind.RANK)
        if not ranks:
            return
        changes = [token for token in self._of(Kind.CHANGE, Kind.COMPARISON) if self._beside(token, 1) in ranks]
        question.by_change = bool(changes)
        question.ascending = any(rank.meaning in (LAST, UP) for rank in ranks) ^ any(t.meaning == DOWN for t in changes)
        question.ranked_by = self._measure_before(ranks[0]) or question.ranked_by
        counts = [re.search(f"{numerals.NUMERAL}+", self._said(t)) for t in (*self._of(Kind.COUNT), *ranks)]
        if count := next(filter(None, counts), None):
            if not (top := numerals.whole(count[0])):
                raise SkillError(f"“{escape(count[0])}”不是一个名次。", INVALID)
            question.top = top
        elif any(rank.meaning in (FIRST, LAST) for rank in ranks):
            question.top = 5 if re.search("哪些|几[个家位名]", self._text) else question.top or 1

    def _thresholds(self, question: Question) -> Iterator[Threshold]:
        for token in self._of(Kind.THRESHOLD):
            name = self._measure_before(token) or next(iter([*question.measures, *self._source.metrics.measures]))
            unit = self._source.metrics.measures[name].unit
            yield _threshold(self._said(token), token.meaning, name, unit, self._beside(token, -1))
        for token in self._of(Kind.CHANGE) if not self._of(Kind.THRESHOLD, Kind.RANK) else ():
            after = self._beside(token, 1)  # 销售额下降的客户, and 哪些客户的销售额下降了
            if token.meaning and ("哪些" in self._text or (after and after.kind is Kind.DIMENSION)):
                test = "低于" if token.meaning == DOWN else "超过"
                yield Threshold(self._measure_before(token), test, Decimal(), of_change=True)

    def _period(self, token: Token) -> Period:
        try:
            return dates.period(token.meaning, self._today)
        except dates.PhraseError as error:
            raise SkillError(f"时间“{escape(token.meaning)}”：{error}。", INVALID) from None

    def _placed(self, token: Token) -> Token:
        """我 is the asker's name among the stored values, or nothing new where they see only their own rows."""
        if token.kind is not Kind.MINE:
            return token
        asker = self._source.asker
        names = {asker.department} if token.meaning == "department" else {asker.name, asker.login}
        if own := tuple(value for _, value in self._source.values().all if value.label in names):
            return replace(token, kind=Kind.VALUE, meaning=self._said(token), values=own)
        if token.meaning == "name" and self._source.is_the_askers_own:
            return replace(token, kind=Kind.FILLER)
        raise SkillError(f"数据里没有记在“{self._said(token)}”名下的记录。去掉这个词，可以看全部。", "not_found")

    def _absorb_qualifiers(self) -> None:
        """In 线上渠道 and 客户是华星, the dimension says what the value is, and asks for no grouping."""
        for token in self._of(Kind.DIMENSION):
            before, after = self._beside(token, -1), self._beside(token, 1)
            adjoining = [before if before and before.end == token.start else None, after]
            for other in filter(None, () if self._is_each(token) else adjoining):
                if values := tuple(value for value in other.values if value.dimension == token.meaning):
                    self._tokens[self._tokens.index(other)] = replace(other, values=values)
                    self._tokens.remove(token)
                    break

    def _exclusions(self) -> Iterator[Token]:
        """The values after 除了 or before 以外, with those markers."""
        for marker in self._of(Kind.EXCEPT, Kind.EXCEPTED):
            step = 1 if marker.kind is Kind.EXCEPT else -1
            last, other = marker, self._beside(marker, step)
            while other and other.kind in (Kind.VALUE, Kind.AND) and _goes_on(last, other):
                yield from (marker, other) if other.values else ()
                last, other = other, self._beside(other, step)

    def _is_unplaced(self, token: Token) -> bool:
        if token.kind in (Kind.EXCEPT, Kind.EXCEPTED):
            return token not in self._excluded
        if token.kind is Kind.OTHERS:
            return not self._excluded
        return token.kind is Kind.UNKNOWN or (token.kind is Kind.COUNT and not self._of(Kind.RANK))

    def _is_each(self, token: Token) -> bool:
        before = self._beside(token, -1)
        return (
            self._said(token)[0] in "每各按分逐"
            if token.kind is Kind.GRAIN
            else bool(before and before.kind is Kind.EACH)
        )

    def _measure_before(self, token: Token) -> str:
        return next((each.meaning for each in reversed(self._of(Kind.MEASURE)) if each.start < token.start), "")

    def _beside(self, token: Token, step: int) -> Token | None:
        at = self._tokens.index(token) + step
        return self._tokens[at] if 0 <= at < len(self._tokens) else None

    def _of(self, *kinds: Kind) -> list[Token]:
        return [token for token in self._tokens if token.kind in kinds]

    def _said(self, token: Token) -> str:
        return self._text[token.start : token.end]


def _threshold(said: str, test: str, measure: str, unit: str, before: Token | None) -> Threshold:
    """Refuses a limit on something else: 超过1万元的订单数 is about single orders, and 占比超过10% about a share."""
    found = re.search(f"(-?{NUMBER}) ?(%|元|块)?", said)
    if not found or (number := numerals.parse(found[1])) is None:
        raise SkillError(f"“{escape(said)}”里的数字我没看懂。", INVALID)
    limit, in_percent = Decimal(str(number)), found[2] == "%"
    if before and before.kind in (Kind.CHANGE, Kind.COMPARISON) and in_percent:
        if before.meaning == DOWN:
            test, limit = _MIRRORED[test], -limit
        return Threshold(measure, test, limit, of_change=True)
    is_anothers = before is not None and before.kind in (Kind.CHANGE, Kind.COMPARISON, Kind.SHARE)
    follows_its_measure = before is not None and before.kind is Kind.MEASURE
    fits = unit == "%" if in_percent else not found[2] or unit == "元" or (follows_its_measure and not unit)
    if is_anothers or not fits:
        raise SkillError(f"“{escape(said)}”用不上：只能按各组的指标或增减的百分比筛选，不能筛选单笔记录。", INVALID)
    return Threshold(measure, test, limit)


def _goes_on(last: Token, token: Token) -> bool:
    """In 除了华东线上的销售额, the list of exceptions ends with 华东."""
    return not (last.values and token.values) or last.values[0].dimension == token.values[0].dimension


def _is_within_the_next_year(question: Question) -> bool:
    period, base = question.period, question.against
    if not period or not base or not calendar.is_a_year(base) or calendar.is_a_year(period):
        return False
    return period.start.year == period.end.year == base.start.year + 1
