"""The tables and columns that a skill reads. Where the live database lacks one, that skill is off and the rest work."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from adapters.sql import Database

Needs = Mapping[str, set[str]]  # each table's columns


def read_by(statements: Iterable[str]) -> Needs:
    needs: dict[str, set[str]] = defaultdict(set)
    for table, column in (pair for sql in statements for pair in _columns(sql)):
        needs[table].add(column)
    return needs


@lru_cache(maxsize=1024)
def _columns(sql: str) -> list[tuple[str, str]]:
    """A column counts where its table is certain: it is qualified, or its query has one source."""
    found = []
    for scope in traverse_scope(sqlglot.parse_one(sql)):
        aliases = {select.alias.lower() for select in scope.expression.find_all(exp.Alias)}
        for column in scope.find_all(exp.Column):
            source = _source(scope, column) if column.table or column.name.lower() not in aliases else None
            if isinstance(source, exp.Table) and not column.is_star:
                found.append((source.name.lower(), column.name.lower()))
    return found


def _source(scope: Scope, column: exp.Column) -> object:
    if not column.table:
        sources = [source for _, source in scope.selected_sources.values()]
        return sources[0] if len(sources) == 1 else None
    return scope.sources.get(column.table) or (scope.parent and _source(scope.parent, column))


def unmet(database: Database, needs: Mapping[str, Needs]) -> dict[str, str]:
    """Each skill that cannot run, with the reason. One query for each table is enough when nothing is missing."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for tables in needs.values():
        for table, columns in tables.items():
            wanted[table] |= columns
    present = {table: set(database.readable(table, sorted(columns))) for table, columns in wanted.items()}
    reasons = {}
    for skill, tables in needs.items():
        missing = [f"the table {table}" for table in tables if not present[table]]
        missing += [
            f"{table}.{name}" for table in tables if present[table] for name in sorted(tables[table] - present[table])
        ]
        if missing:
            reasons[skill] = f"the database lacks, or will not show, {', '.join(missing)}"
    return reasons
