"""What a metrics skill declares, checked when it loads."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Annotated, Literal, Self

import sqlglot
from pydantic import AfterValidator, Field, model_validator
from sqlglot import exp

from bot.config.documents import Strict
from bot.config.spelling import Names, closest, hint
from bot.sdk import Person
from bot.skills.arguments import fold
from bot.skills.metrics.calendar import GRAINS

AGGREGATES = ("sum", "count", "count_distinct", "avg", "min", "max")
ATTRIBUTES = {
    "asker_login": "login",
    "asker_name": "name",
    "asker_department": "department",
    "asker_title": "title",
    "me": "employee_id",
}


@lru_cache(maxsize=1024)
def parsed(sql: str) -> exp.Expr:
    """The tree is shared, so copy it before changing it."""
    try:
        tree = sqlglot.parse_one(sql, into=exp.Condition)
    except sqlglot.errors.SqlglotError:
        raise ValueError(f"{sql!r} is not a column or an SQL expression") from None
    if any(not found.find_ancestor(exp.Select) for found in tree.find_all(exp.AggFunc)):
        raise ValueError(f"{sql!r} aggregates, and must be about one row")
    return tree


def bound_in(sql: str) -> set[str]:
    return {found.name for found in parsed(sql).find_all(exp.Placeholder)} if sql else set()


def _expression(sql: str) -> str:
    if names := bound_in(sql):
        raise ValueError(f":{min(names)} may stand only in a rule under rows")
    return sql


def _rule(sql: str) -> str:
    if unknown := bound_in(sql) - ATTRIBUTES.keys():
        raise ValueError(f":{min(unknown)} is none of :{', :'.join(ATTRIBUTES)}")
    return sql


def _table(name: str) -> str:
    try:
        return exp.to_table(name).sql()
    except sqlglot.errors.SqlglotError:
        raise ValueError(f"{name!r} is not the name of a table") from None


Expression = Annotated[str, AfterValidator(_expression)]
Table = Annotated[str, Field(min_length=1), AfterValidator(_table)]
Word = Annotated[str, Field(min_length=1, pattern=r"^[^<>|\n]+$")]


class Join(Strict):
    """Many to one: `to` is unique in `table`."""

    table: Table
    source: Expression = Field(alias="from", min_length=1)
    to: Expression = Field(min_length=1)

    @model_validator(mode="after")
    def _ends_at_a_column(self) -> Self:
        if not isinstance(parsed(self.to), exp.Column):
            raise ValueError("to must be one column")
        return self


class Measure(Strict):
    sum: Expression = ""
    count: Literal["*"] | Expression = ""
    count_distinct: Expression = ""
    avg: Expression = ""
    min: Expression = ""
    max: Expression = ""
    ratio: tuple[str, str] | None = None
    where: Expression = ""
    unit: str = ""  # with %, a ratio is a percentage
    decimals: int = Field(2, ge=0, le=6)
    words: list[Word] = []

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if len([key for key in (*AGGREGATES, "ratio") if getattr(self, key)]) != 1:
            raise ValueError(f"give exactly one of {', '.join(AGGREGATES)} and ratio")
        if self.ratio and self.where:
            raise ValueError("a ratio has no where. Put it on the measures that it divides")
        return self

    @property
    def kind(self) -> str:
        return next(key for key in (*AGGREGATES, "ratio") if getattr(self, key))

    @property
    def operand(self) -> str:
        return "" if self.ratio else "1" if self.count == "*" else str(getattr(self, self.kind))

    @property
    def adds_up(self) -> bool:
        """Whether the groups' figures make the total."""
        return self.kind in ("sum", "count")


class Dimension(Strict):
    column: Expression = Field(min_length=1)
    words: list[Word] = []


class RowRule(Strict):
    roles: Names = Field([], min_length=1)  # missing: it fits everyone
    where: Annotated[str, Field(min_length=1), AfterValidator(_rule)] = ""
    label: str = ""  # what the answer calls these rows

    def fits(self, asker: Person) -> bool:
        return not self.roles or not asker.roles.isdisjoint(self.roles)


class Metrics(Strict):
    type: Literal["metrics"]
    connection: str
    table: Table
    time: Expression = ""
    where: Expression = ""
    joins: dict[Annotated[str, Field(pattern=r"^[^\W\d]\w*$")], Join] = {}
    measures: dict[Word, Measure] = Field(min_length=1)
    dimensions: dict[Word, Dimension] = {}
    rows: list[RowRule] = [RowRule()]

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        self._check_tables()
        self._check_measures()
        self._check_words()
        return self

    @property
    def name_of_table(self) -> str:
        return exp.to_table(self.table).name

    @property
    def has_row_rules(self) -> bool:
        return self.rows != [RowRule()]

    def expressions(self) -> Iterator[str]:
        yield from filter(None, [self.time, self.where, *(rule.where for rule in self.rows)])
        yield from (sql for measure in self.measures.values() for sql in (measure.operand, measure.where) if sql)
        yield from (dimension.column for dimension in self.dimensions.values())

    def joins_for(self, expressions: Iterable[str]) -> list[str]:
        """Those that the expressions reach through, in the order of their declaration."""
        needed = {column.table for sql in expressions for column in parsed(sql).find_all(exp.Column)}
        for name, join in reversed(self.joins.items()):
            if name in needed:
                needed |= {column.table for column in own_columns(parsed(join.source))}
        return [name for name in self.joins if name in needed]

    def _check_tables(self) -> None:
        def check(sql: str) -> None:
            for table in {column.table for column in own_columns(parsed(sql))} - known:
                raise ValueError(f"{sql!r} uses {table}, which is no join above it.{hint(closest(table, self.joins))}")

        known = {"", self.name_of_table}
        for name, join in self.joins.items():
            if name in known:
                raise ValueError(f"the join {name} has the name of the table. Give it another")
            check(join.source)
            known.add(name)
        for sql in self.expressions():
            check(sql)

    def _check_measures(self) -> None:
        plain = [name for name, measure in self.measures.items() if not measure.ratio]
        for name, measure in self.measures.items():
            for part in set(measure.ratio or ()) - set(plain):
                raise ValueError(f"{name} divides {part}, which is no measure of a column.{hint(closest(part, plain))}")
            if measure.kind in ("sum", "count", "avg"):
                tables = {column.table for column in own_columns(parsed(measure.operand))}
                if tables and tables <= self.joins.keys():
                    raise ValueError(
                        f"{name} would take each row of {min(tables)} once for every row of {self.name_of_table}. "
                        "Use count_distinct, min or max, or give that table a skill of its own"
                    )

    def _check_words(self) -> None:
        meanings = {grain: "a span of time" for grain in GRAINS if self.time}
        named: list[tuple[str, Measure | Dimension]] = [*self.measures.items(), *self.dimensions.items()]
        for name, each in named:
            meaning = f"the {type(each).__name__.lower()} {name}"
            for word in (name, *each.words):
                if meanings.setdefault(fold(word), meaning) != meaning:
                    raise ValueError(f"{word} means both {meanings[fold(word)]} and {meaning}")


def own_columns(tree: exp.Expr) -> list[exp.Column]:
    """Its columns, less those of a subquery."""
    return [column for column in tree.find_all(exp.Column) if not column.find_ancestor(exp.Select)]


def column_name(sql: str) -> str:
    """The name under which a connection's `dictionary` and `times` know it. An expression has none."""
    return tree.name.lower() if isinstance(tree := parsed(sql), exp.Column) else ""
