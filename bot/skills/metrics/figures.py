"""Working a plan's figures out. The database only adds up and counts; dividing and ranking happen here, in decimals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import groupby

from adapters.sql import Row
from bot.sdk import SkillError
from bot.skills.metrics import calendar
from bot.skills.metrics.definition import Metrics
from bot.skills.metrics.plan import Plan
from bot.skills.metrics.question import TESTS, Threshold
from bot.skills.metrics.source import MOST_GROUPS, Source
from bot.skills.metrics.statement import Part

EMPTY = "（空）"

Sums = dict[Part, Decimal | None]
Figures = dict[str, Decimal | None]  # by measure


@dataclass
class Line:
    """One group, or the total."""

    labels: list[str]  # in the order of the question's groups
    sides: list[Figures]  # in the period, and then in each that it is compared with
    place: int = 0

    def rate(self, measure: str, side: int) -> Decimal | None:
        """The change in percent. There is none on a base of zero."""
        now, base = self.sides[0][measure], self.sides[side][measure]
        return (now - base) / abs(base) * 100 if now is not None and base else None


@dataclass
class Table:
    total: Line
    has_records: bool
    groups: int = 0  # before `top` and thresholds
    lines: list[Line] = field(default_factory=list)


def work_out(plan: Plan, source: Source, today: date) -> Table:
    metrics, question = source.metrics, plan.question
    parts = list(dict.fromkeys(part for name in question.measures for part in _parts(metrics, name)))
    # Distinct counts do not add up, so only the database can total them.
    totals = bool(question.groups) and any(kind == "count_distinct" for kind, _ in parts)
    rows = source.rows(
        lambda statement: statement.figures(
            parts, plan.dimensions, question.only, question.without, plan.sides, totals, MOST_GROUPS + 1
        )
    )
    if len(rows) > MOST_GROUPS:
        raise SkillError(f"分组超过 {MOST_GROUPS:,} 个，请缩短期间或加上条件。", "too_many")

    def line(labels: list[str], found: Sequence[Row]) -> Line:
        sums = (_sums(parts, [row for row in found if row["side"] == side]) for side in range(len(plan.sides)))
        return Line(labels, [{name: _figure(metrics, name, each) for name in question.measures} for each in sums])

    rows = [row for row in rows if row["matched"]]
    table = Table(line([], [row for row in rows if row["piece"] < 0] if totals else rows), bool(rows))
    if question.groups:
        lines = [line(list(labels), found) for labels, found in _grouped(plan, source, rows, today).items()]
        table.groups, table.lines = len(lines), _chosen(plan, lines)
    return table


def _parts(metrics: Metrics, name: str) -> list[Part]:
    measure = metrics.measures[name]
    if measure.ratio:
        return [part for each in measure.ratio for part in _parts(metrics, each)]
    return [("sum", name), ("count", name)] if measure.avg else [(measure.kind, name)]


def _sums(parts: Sequence[Part], rows: Sequence[Row]) -> Sums:
    sums: Sums = {}
    for at, (kind, name) in enumerate(parts):
        # SQLite adds in floating point, whose error lies beyond the sixth place.
        found = [Decimal(str(round(value, 6))) for row in rows if (value := row[f"m{at}"]) is not None]
        if kind in ("min", "max"):
            sums[kind, name] = (min if kind == "min" else max)(found, default=None)
        else:
            sums[kind, name] = sum(found, Decimal())
    return sums


def _figure(metrics: Metrics, name: str, sums: Sums) -> Decimal | None:
    measure = metrics.measures[name]
    if measure.ratio:
        above, below = (_figure(metrics, each, sums) for each in measure.ratio)
    elif measure.avg:
        above, below = sums["sum", name], sums["count", name]
    else:
        return sums[measure.kind, name]
    return (
        above * (100 if measure.ratio and measure.unit == "%" else 1) / below if above is not None and below else None
    )


def _grouped(plan: Plan, source: Source, rows: Sequence[Row], today: date) -> dict[tuple[str, ...], list[Row]]:
    """The rows of each group. A month with no records is a group too, once it has begun."""
    groups, grouped = plan.question.groups, defaultdict[tuple[str, ...], list[Row]](list)
    if groups == [plan.grain]:
        grouped.update({(calendar.label(each, plan.grain),): [] for each in plan.sides[0] if each.start <= today})
    for row in (row for row in rows if row["piece"] >= 0):
        stored = {name: row[f"d{at}"] for at, name in enumerate(plan.dimensions)}
        labels = {name: source.label(name, value) if value else EMPTY for name, value in stored.items()}
        if plan.grain:
            labels[plan.grain] = calendar.label(plan.sides[0][row["piece"]], plan.grain)
        grouped[tuple(labels[name] for name in groups)].append(row)
    for value in plan.singled_out:
        grouped.setdefault((value.label,), [])
    return grouped


def _chosen(plan: Plan, lines: list[Line]) -> list[Line]:
    """In order, and ranked within each value of the groups before the last. A missing figure comes last."""
    question = plan.question

    def standing(line: Line) -> tuple[bool, Decimal]:
        figure = line.rate(plan.ranked_by, 1) if question.by_change else line.sides[0][plan.ranked_by]
        return figure is None, (figure or Decimal()) * (1 if question.ascending else -1)

    def passes(line: Line, threshold: Threshold) -> bool:
        name = threshold.measure or question.measures[0]
        figure = line.rate(name, 1) if threshold.of_change else line.sides[0][name]
        return figure is not None and TESTS[threshold.test](figure, threshold.number)

    lines = [line for line in lines if all(passes(line, each) for each in question.thresholds)]
    lines.sort(key=lambda line: line.labels)
    if question.groups[-1] == plan.grain and question.ascending is None:
        return lines
    chosen = []
    for _, siblings in groupby(lines, lambda line: line.labels[:-1]):
        ranked = sorted(siblings, key=standing)[: question.top]
        for at, line in enumerate(ranked):
            line.place = ranked[at - 1].place if at and standing(line) == standing(ranked[at - 1]) else at + 1
        chosen += ranked
    wanted = {value.label for value in plan.singled_out}
    return [line for line in chosen if not wanted or line.labels[0] in wanted]
