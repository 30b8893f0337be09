"""A table of figures as a result, which states the measures, filters and period that it used."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from bot.language.periods import Period
from bot.sdk import Ref, Result, escape, table
from bot.skills.metrics.calendar import AGAINST, ON_PREVIOUS, YEAR_ON_YEAR
from bot.skills.metrics.definition import Measure
from bot.skills.metrics.figures import Line, Table
from bot.skills.metrics.plan import Plan
from bot.skills.metrics.question import Threshold, Value
from bot.skills.metrics.source import Source
from bot.skills.showing import PAGE

_BASES = {YEAR_ON_YEAR: "去年同期", ON_PREVIOUS: "上期", AGAINST: "对比期"}
_RATES = {YEAR_ON_YEAR: "同比", ON_PREVIOUS: "环比", AGAINST: "增减"}
_PAGE_OVER_TIME, _MOST_ROWS = 40, 5000
_NOTHING = "—"

Cell = tuple[Any, str]  # as data, and as shown


class Answer:
    def __init__(self, plan: Plan, figures: Table, source: Source) -> None:
        self._plan = plan
        self._question = plan.question
        self._figures = figures
        self._source = source
        self._measures = {name: source.metrics.measures[name] for name in plan.question.measures}

    def result(self, page: int) -> Result:
        question, figures = self._question, self._figures
        # A lone figure stays in `data` with no records, so that a watch sees a day without sales.
        lines = (figures.lines if figures.has_records else []) if question.groups else [figures.total]
        size = _PAGE_OVER_TIME if self._plan.grain else PAGE
        rest = lines[(page - 1) * size :][:_MOST_ROWS]  # rows beyond the page stay in `data`, for export and charts
        data = {
            "total": len(lines),
            "rows": [_data(self._cells(line)) for line in rest],
            "totals": _data(self._cells(figures.total)),
            "period": question.period and f"{question.period.start}/{question.period.end}",
        }
        if not figures.has_records:
            body = f"没有符合条件的记录，算不出{escape('、'.join(self._measures))}。"
        elif not rest:
            body = f"共 {len(lines)} 项，没有第 {page} 页。" if lines else f"{self._heading()}：没有符合条件的。"
        elif question.groups:
            more = len(lines) - page * size
            advice = f"\n\n还有 {more} 项，加上条件可以缩小范围。" if more > 0 else ""
            body = f"{self._heading()}：\n\n{self._listing(rest[:size])}{advice}"
        else:
            body = "\n".join(
                ("- " if len(self._measures) > 1 else "") + self._sentence(name) for name in self._measures
            )
        notice = self._basis()
        refs = [Ref("figure", label, label) for line in rest[:size] if (label := " ".join(line.labels))]
        return Result(f"{body}\n\n{notice}", data, rows=refs, notice=notice)

    def _heading(self) -> str:
        question = self._question
        said = list(map(self._condition, question.thresholds))
        if question.top:
            ranked = self._plan.ranked_by + (_RATES[question.comparisons[0]] if question.by_change else "")
            within = "每组" if len(question.groups) > 1 else ""
            said.append(f"{within}{ranked}最{'低' if question.ascending else '高'}的 {question.top} 项")
        return escape("，".join([f"{'、'.join(self._measures)}，按{'、'.join(question.groups)}", *said]))

    def _condition(self, threshold: Threshold) -> str:
        name = threshold.measure or self._question.measures[0]
        if threshold.of_change:
            return f"{name}{_RATES[self._question.comparisons[0]]}{threshold.test} {threshold.number}%"
        return f"{name}{threshold.test} {threshold.number:,}{self._measures[name].unit}"

    def _sentence(self, name: str) -> str:
        total, measure = self._figures.total, self._measures[name]
        said = f"{escape(name)}：**{_with_unit(total.sides[0][name], measure)}**"
        for side, comparison in enumerate(self._question.comparisons, start=1):
            base = f"{_BASES[comparison]} {_with_unit(total.sides[side][name], measure)}"
            rate = total.rate(name, side)
            said += f"，{base}" + ("" if rate is None else f"，{_RATES[comparison]} {_percent(rate, '+')[1]}")
        return said

    def _listing(self, lines: Sequence[Line]) -> str:
        rows = [self._cells(line) for line in lines]
        figures = self._figures
        if figures.groups > 1:
            whole = "合计" if len(figures.lines) == figures.groups else f"全部 {figures.groups} 项"
            rows.append(self._cells(figures.total) | {self._question.groups[0]: (None, whole)})
        units = {name: f"（{each.unit}）" for name, each in self._measures.items() if each.unit not in ("", "%")}
        header = [escape(column + units.get(column, "")) for column in rows[0]]
        return table(header, ([row.get(column, (None, ""))[1] for column in rows[0]] for row in rows))

    def _cells(self, line: Line) -> dict[str, Cell]:
        question, total = self._question, self._figures.total
        cells: dict[str, Cell] = {}
        if line.place and (question.place or (question.top or 0) > 1):
            cells["排名"] = line.place, str(line.place)
        cells |= {name: (label, label) for name, label in zip(question.groups, line.labels, strict=False)}
        for name, measure in self._measures.items():
            figure, whole, prefix = line.sides[0][name], total.sides[0][name], name if len(self._measures) > 1 else ""
            cells[name] = _number(figure, measure)
            if question.share and measure.adds_up:
                cells[f"{prefix}占比"] = _percent(figure / whole * 100 if whole and figure is not None else None)
            for side, comparison in enumerate(question.comparisons, start=1):
                if line is not total or self._plan.compares_totals(comparison):
                    cells[prefix + _BASES[comparison]] = _number(line.sides[side][name], measure)
                    cells[prefix + _RATES[comparison]] = _percent(line.rate(name, side), "+")
        return cells

    def _basis(self) -> str:
        question, plan, rule = self._question, self._plan, self._source.rule
        said = [question.period.label if question.period else "全部时间"] if self._source.metrics.time else []
        for comparison, pieces in zip(question.comparisons, plan.sides[1:], strict=True):
            earlier = Period(pieces[0].start, pieces[-1].end)
            if not plan.compares_totals(comparison):
                said.append("环比是和上一段比")
            elif earlier.start <= earlier.end:
                said.append(f"{_BASES[comparison]}是{earlier.label}")
        said += ["本期还没结束，两边都只算到同一天"] if plan.is_cut else []
        said += [*_filters(question.only, "是"), *_filters(question.without, "不含")]
        said += [f"只含{rule.label or '你有权查看的记录'}"] if rule.where else []
        said += [f"没有用上“{words}”" for words in question.unused]
        return f"口径：{escape('；'.join(said or ['全部记录']))}。"


def _filters(values: Sequence[Value], verb: str) -> list[str]:
    return [
        f"{name}{verb}{'、'.join(value.label for value in values if value.dimension == name)}"
        for name in dict.fromkeys(value.dimension for value in values)
    ]


def _data(cells: dict[str, Cell]) -> dict[str, Any]:
    return {column: value for column, (value, _) in cells.items()}


def _rounded(figure: Decimal, places: int) -> Decimal:
    return figure.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0  # which turns -0.0 into 0.0


def _number(figure: Decimal | None, measure: Measure) -> Cell:
    if figure is None:
        return None, _NOTHING
    rounded = _rounded(figure, measure.decimals)
    value = float(rounded) if rounded % 1 else int(rounded)
    return value, f"{rounded:,}%" if measure.unit == "%" else f"{rounded if rounded % 1 else value:,}"


def _percent(rate: Decimal | None, sign: str = "") -> Cell:
    return (None, _NOTHING) if rate is None else (f"{_rounded(rate, 1)}%", f"{_rounded(rate, 1):{sign}}%")


def _with_unit(figure: Decimal | None, measure: Measure) -> str:
    unit = "" if figure is None or measure.unit == "%" else escape(measure.unit)
    return f"{_number(figure, measure)[1]} {unit}".strip()
