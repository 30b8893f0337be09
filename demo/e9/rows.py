"""Rows gathered in memory, then written in bulk."""

from collections import defaultdict
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa

Row = dict[str, Any]


class Rows:
    def __init__(self) -> None:
        self._by_table: dict[sa.Table, list[Row]] = defaultdict(list)

    def add(self, table: sa.Table, /, **values: Any) -> Row:
        """A key that is not given follows the last one."""
        rows = self._by_table[table]
        blank, keys = _shape(table)
        rows.append(blank | {key: rows[-1][key] + 1 if rows else 1 for key in keys} | values)
        return rows[-1]

    def of(self, table: sa.Table) -> list[Row]:
        return self._by_table[table]

    def write(self, connection: sa.Connection) -> None:
        for table, rows in self._by_table.items():
            if rows:
                connection.execute(table.insert(), rows)


@cache
def _shape(table: sa.Table) -> tuple[Row, list[str]]:
    return dict.fromkeys(table.columns.keys()), table.primary_key.columns.keys()


def stamp(prefix: str, at: datetime) -> Row:
    """The pair of columns in which E9 keeps a moment."""
    return {f"{prefix}date": at.date().isoformat(), f"{prefix}time": at.time().isoformat("seconds")}
