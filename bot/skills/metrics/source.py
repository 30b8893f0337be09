"""The rows of a metrics skill that one asker may see. Nothing else in this package reaches the database."""

import threading
import time
from collections.abc import Callable
from datetime import date
from typing import Any

from sqlglot import exp

from adapters.sql import Database, Row
from bot.language.periods import Period
from bot.sdk import Person, SkillError, escape
from bot.skills.metrics.definition import ATTRIBUTES, Metrics, bound_in, column_name, parsed
from bot.skills.metrics.question import Value
from bot.skills.metrics.statement import Statement
from bot.skills.metrics.values import Values

MOST_GROUPS = 100_000

_KEPT_SECONDS, _MOST_KEPT = 300, 16


class Remembered:
    """What one skill keeps between questions: the stored values that were visible, and the keys that are unique."""

    def __init__(self) -> None:
        self.unique_joins: set[str] = set()
        self._values: dict[str, tuple[float, Values]] = {}
        self._lock = threading.Lock()

    def values(self, rights: str) -> Values | None:
        at, values = self._values.get(rights, (0, None))
        return values if time.monotonic() - at < _KEPT_SECONDS else None

    def keep(self, rights: str, values: Values) -> None:
        with self._lock:
            others = [kept for kept in self._values.items() if kept[0] != rights]
            self._values = dict([*others[1 - _MOST_KEPT :], (rights, (time.monotonic(), values))])


class Source:
    def __init__(self, metrics: Metrics, database: Database, asker: Person, remembered: Remembered) -> None:
        """Raises SkillError if the asker may see no rows at all."""
        rule = next((rule for rule in metrics.rows if rule.fits(asker)), None)
        self._asker = {name: getattr(asker, ATTRIBUTES[name]) for name in sorted(bound_in(rule.where if rule else ""))}
        if rule is None or any(value in (None, "") for value in self._asker.values()):
            raise SkillError("这项数据里没有你可以查看的记录。如果需要，请联系管理员。", "forbidden")
        self.metrics = metrics
        self.asker = asker
        self.rule = rule
        self.values_may_be_old = False
        self._database = database
        self._remembered = remembered
        self._rights = repr((rule.where, self._asker))
        self._values: Values | None = None

    @property
    def is_the_askers_own(self) -> bool:
        return not self._asker.keys().isdisjoint(("asker_login", "asker_name", "me"))

    def values(self) -> Values:
        if self._values is None:
            self._values = self._remembered.values(self._rights)
            self.values_may_be_old = self._values is not None
        return self._values or self.fresh_values()

    def fresh_values(self) -> Values:
        self._values = Values([value for name in self.metrics.dimensions for value in self._values_of(name)])
        self.values_may_be_old = False
        self._remembered.keep(self._rights, self._values)
        return self._values

    def label(self, dimension: str, stored: Any) -> str:
        return str(self._database.decoded(column_name(self.metrics.dimensions[dimension].column), stored))

    def span(self) -> Period | None:
        """From the first row's day to the last one's."""
        (row,) = self.rows(Statement.span)
        if row["earliest"] is None:
            return None
        ends = (self._database.decoded(column_name(self.metrics.time), value) for value in row.values())
        return Period(*(date.fromisoformat(str(end)[:10]) for end in ends))

    def rows(self, write: Callable[[Statement], str]) -> list[Row]:
        statement = Statement(self.metrics, self.rule.where, self._asker, self._database.encoded)
        sql = write(statement)
        for name in statement.joins:
            self._check_join(name)
        return self._database.query(sql, **statement.values)

    def _values_of(self, dimension: str) -> list[Value]:
        rows = self.rows(lambda statement: statement.distinct_values(dimension, MOST_GROUPS + 1))
        if len(rows) > MOST_GROUPS:
            raise SkillError(f"{escape(dimension)}超过 {MOST_GROUPS:,} 个，无法按名称筛选，请联系管理员。", "too_many")
        return [Value(dimension, self.label(dimension, row["label"]), row["label"]) for row in rows if row["label"]]

    def _check_join(self, name: str) -> None:
        """A repeated key would multiply every sum. Unless a constraint rules that out, each question looks."""
        if name in self._remembered.unique_joins:
            return
        join = self.metrics.joins[name]
        key = parsed(join.to).this
        outline = self._database.outline(".".join(part.name for part in exp.to_table(join.table).parts))
        if outline and any(each.is_unique and each.name.lower() == key.name.lower() for each in outline.columns):
            self._remembered.unique_joins.add(name)
            return
        repeated = f"WHERE {key.sql()} IS NOT NULL GROUP BY {key.sql()} HAVING COUNT(*) > 1"
        if self._database.query(f"SELECT 1 AS one FROM {join.table} {repeated} LIMIT 1"):
            place = escape(f"{join.table}.{key.name}")
            raise SkillError(
                f"{place} 有重复的值，关联后数字会被重复计算，所以没有统计。请联系管理员。", "not_configured"
            )
