"""The SQL of a metrics skill. It is made of the declaration's expressions alone: every value is bound."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any

from sqlglot import exp

from bot.language.periods import Period
from bot.skills.metrics.definition import Metrics, column_name, own_columns, parsed
from bot.skills.metrics.question import Value

Part = tuple[str, str]  # one of _SQL, and the measure whose operand it takes

_SQL = {
    "sum": "SUM({})",
    "count": "COUNT({})",
    "count_distinct": "COUNT(DISTINCT {})",
    "min": "MIN({})",
    "max": "MAX({})",
}


class Statement:
    """Writes one SELECT and gathers its values. Every branch reads through `_rows`, which applies the row rule."""

    def __init__(
        self, metrics: Metrics, rule: str, asker: Mapping[str, Any], encoded: Callable[[str, Any], Any]
    ) -> None:
        self.values = dict(asker)
        self._metrics = metrics
        self._rule = rule
        self._encoded = encoded
        self._used: set[str] = set()

    @property
    def joins(self) -> list[str]:
        return self._metrics.joins_for(self._used)

    def distinct_values(self, dimension: str, most: int) -> str:
        label = self._label(dimension)
        return f"SELECT DISTINCT {label} AS label {self._rows([])} LIMIT {most}"

    def span(self) -> str:
        time = self._sql(self._metrics.time)
        return f"SELECT MIN({time}) AS earliest, MAX({time}) AS latest {self._rows([])}"

    def every_column(self) -> str:
        """Never run: it shows what the skill needs of the database."""
        columns = ", ".join(map(self._sql, self._metrics.expressions()))
        return f"SELECT 1, {columns} {self._rows([])}"

    def figures(
        self,
        parts: Sequence[Part],
        dimensions: Sequence[str],
        only: Sequence[Value],
        without: Sequence[Value],
        sides: Sequence[Sequence[Period]],
        totals: bool,
        most: int,
    ) -> str:
        """Rows of `side`, `piece`, each dimension as `d0`…, `matched`, and each part as `m0`….

        A side is the pieces of one period, or none for all time. With `totals`, each has a row whose `piece` is -1.
        """
        keys = [f"d{at}" for at in range(len(dimensions))]
        columns = [f"NULLIF({self._label(name)}, '') AS {key}" for name, key in zip(dimensions, keys, strict=True)]
        columns += [f"{self._operand(measure)} AS v{at}" for at, (_, measure) in enumerate(parts)]
        sums = ", ".join(f"{_SQL[kind].format(f'v{at}')} AS m{at}" for at, (kind, _) in enumerate(parts))
        filters = [*self._among(only, "{} IN ({})"), *self._among(without, "COALESCE({}, '') NOT IN ({})")]
        branches = []
        for side, pieces in enumerate(sides):
            piece, within = self._pieces(pieces)
            facts = f"(SELECT {piece} AS piece, {', '.join(columns)} {self._rows([*filters, *within])}) AS facts"
            rest, grouped = f"COUNT(*) AS matched, {sums} FROM {facts} WHERE piece >= 0", ", ".join(keys)
            by = ", ".join(filter(None, ["piece" if len(pieces) > 1 else "", grouped]))
            first = ", ".join([f"{side} AS side", "piece" if len(pieces) > 1 else "0 AS piece", *keys])
            branches.append(f"SELECT {first}, {rest}" + (f" GROUP BY {by}" if by else ""))
            if totals:
                branches.append(f"SELECT {', '.join([str(side), '-1', *['NULL'] * len(keys)])}, {rest}")
        return f"{' UNION ALL '.join(branches)} LIMIT {most}"

    def _rows(self, conditions: Iterable[str]) -> str:
        """FROM and WHERE, with the joins that the expressions so far have used."""
        metrics = self._metrics
        conditions = [*(self._sql(sql) for sql in (self._rule, metrics.where) if sql), *conditions]
        joins = [
            f"LEFT JOIN {join.table} AS {name} ON {self._sql(join.source)} = {name}.{parsed(join.to).this.sql()}"
            for name in self.joins
            for join in [metrics.joins[name]]
        ]
        return " ".join(["FROM", metrics.table, *joins, *(["WHERE", " AND ".join(conditions)] if conditions else [])])

    def _sql(self, expression: str) -> str:
        self._used.add(expression)
        tree = exp.paren(parsed(expression))
        for column in own_columns(tree):
            if not column.table:
                column.set("table", exp.to_table(self._metrics.table).this)
        return tree.sql(comments=False)

    def _label(self, dimension: str) -> str:
        """As text, so that a code and a padded CHAR group and compare alike on every engine."""
        return f"TRIM(CAST({self._sql(self._metrics.dimensions[dimension].column)} AS TEXT))"

    def _operand(self, name: str) -> str:
        measure = self._metrics.measures[name]
        operand = self._sql(measure.operand)
        return f"CASE WHEN {self._sql(measure.where)} THEN {operand} END" if measure.where else operand

    def _among(self, values: Sequence[Value], test: str) -> list[str]:
        return [
            test.format(self._label(name), ", ".join(self._bound(v.stored) for v in values if v.dimension == name))
            for name in dict.fromkeys(value.dimension for value in values)
        ]

    def _pieces(self, pieces: Sequence[Period]) -> tuple[str, list[str]]:
        """The number of a row's piece, and the conditions that keep to them all.

        A binary search through bound days needs no engine's date functions, and holds for times in any format or zone.
        """
        if not pieces:
            return "0", []
        time, ends = self._sql(self._metrics.time), [piece.end + timedelta(1) for piece in pieces]

        def search(low: int, high: int) -> str:
            if low == high:
                has_a_gap = high + 1 < len(pieces) and ends[high] < pieces[high + 1].start
                return f"CASE WHEN {time} < {self._day(ends[low])} THEN {low} END" if has_a_gap else str(low)
            middle = (low + high + 1) // 2
            is_before = f"{time} < {self._day(pieces[middle].start)}"
            return f"CASE WHEN {is_before} THEN {search(low, middle - 1)} ELSE {search(middle, high)} END"

        within = [f"{time} >= {self._day(pieces[0].start)}", f"{time} < {self._day(ends[-1])}"]
        return search(0, len(pieces) - 1), within

    def _day(self, day: date) -> str:
        return self._bound(self._encoded(column_name(self._metrics.time), day.isoformat()))

    def _bound(self, value: Any) -> str:
        name = f"p{len(self.values)}"
        self.values[name] = value
        return f":{name}"
