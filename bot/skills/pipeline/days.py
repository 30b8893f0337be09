"""Comparing a column with a whole day. SQL reads a bare date as midnight, which would drop the rest of that day."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

import sqlglot
from sqlglot import exp

from adapters.connections.sql import DAY_AFTER

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MIRRORED: dict[type[exp.Expr], type[exp.Expr]] = {exp.GTE: exp.LTE, exp.LT: exp.GT, exp.EQ: exp.EQ, exp.NEQ: exp.NEQ}


def to_midnight(sql: str, values: Mapping[str, Any], dates: Collection[str]) -> tuple[str, dict[str, Any]]:
    """The query and its values, with each day ending where the next begins. That is right for dates and for times.

    Only the names in `dates` are widened after `=`, since other text may just look like a date.
    """
    following = {name: after for name, value in values.items() if (after := _day_after(value))}
    if not following:
        return sql, dict(values)
    rewritten, widened = _rewritten(sql, frozenset(following), frozenset(dates))
    return rewritten, {**values, **{name + DAY_AFTER: following[name] for name in widened}}


def _day_after(value: Any) -> date | str | None:
    if _DAY.fullmatch(str(value)):
        with suppress(ValueError, OverflowError):  # no such day, or the last that there is
            after = date.fromisoformat(str(value)) + timedelta(days=1)
            return after.isoformat() if isinstance(value, str) else after
    return None


@lru_cache(maxsize=512)
def _rewritten(sql: str, days: frozenset[str], dates: frozenset[str]) -> tuple[str, frozenset[str]]:
    query, widened = sqlglot.parse_one(sql), set()
    for node in reversed(list(query.find_all(exp.Between, exp.LTE, exp.GT, *_MIRRORED))):  # the innermost first
        kind, column, day = type(node), node.this, node.args.get("high") or node.expression
        if isinstance(column, exp.Placeholder) and kind in _MIRRORED:
            kind, column, day = _MIRRORED[kind], day, column
        if not isinstance(day, exp.Placeholder) or day.name not in days or not column.find(exp.Column):
            continue
        after = exp.Placeholder(this=day.name + DAY_AFTER)
        if kind is exp.LTE:
            node.replace(column < after)
        elif kind is exp.GT:
            node.replace(column >= after)
        elif kind is exp.Between or (kind in (exp.EQ, exp.NEQ) and day.name in dates):
            within = exp.paren(exp.and_(column >= node.args.get("low", day), column < after))
            node.replace(exp.not_(within) if kind is exp.NEQ else within)
        else:
            continue
        widened.add(day.name)
    return query.sql() if widened else sql, frozenset(widened)
