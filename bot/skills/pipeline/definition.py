"""A pipeline as its skill.yaml declares it. What can be checked without a database is checked when it loads."""

import re
from functools import cached_property, lru_cache
from typing import Literal, Self

import sqlglot
from pydantic import Field, field_validator, model_validator
from sqlglot import exp

from bot.config.documents import Strict
from bot.skills import templates
from bot.skills.manifest import Manifest
from bot.skills.showing import Show

IDENTIFIER_SLOT = re.compile(r"\{\{\s*ident:(\w+)\s*\}\}")
PREPARED = "prepared"

_REFERENCE = re.compile(r"(\w+)\.(\*\.)?(\w+)")
_ALWAYS_BOUND = {"me", "asker_login", "today"}


class Reference(Strict):
    """`step.column` is the first row's value, and `step.*.column` that of every row."""

    step: str
    column: str
    every_row: bool

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, text: object) -> dict[str, object]:
        if not (parts := _REFERENCE.fullmatch(str(text))):
            raise ValueError(f"{text} is neither step.column nor step.*.column")
        return {"step": parts[1], "column": parts[3].lower(), "every_row": bool(parts[2])}


class Step(Strict):
    id: str = Field(pattern=r"^\w+$")
    sql: str
    inputs: dict[str, Reference] = {}
    when: Reference | None = None
    for_each: str | None = None
    empty: str | None = None

    @model_validator(mode="after")
    def _is_one_select(self) -> Self:
        if other := re.search(r"\{\{.*?(\}\}|$)", IDENTIFIER_SLOT.sub("", self.sql), re.MULTILINE):
            raise ValueError(f"step {self.id} has {other[0]}. Bind a value as :name, or a name as {{{{ ident:name }}}}")
        try:
            _parsed(self.sql)
        except (sqlglot.errors.SqlglotError, ValueError) as error:
            raise ValueError(f"step {self.id}: {str(error).splitlines()[0]}") from None
        return self

    @cached_property
    def placeholders(self) -> set[str]:
        return {placeholder.name for placeholder in _parsed(self.sql).find_all(exp.Placeholder)}

    @property
    def needs(self) -> set[str]:
        return self.placeholders | set(IDENTIFIER_SLOT.findall(self.sql))

    def check_column(self, column: str, user: str) -> None:
        columns = [name.lower() for name in _parsed(self.sql).named_selects]
        if column not in columns and "*" not in columns and not IDENTIFIER_SLOT.search(self.sql):
            raise ValueError(f"{user} needs the field {column} of step {self.id}, which has only {', '.join(columns)}")


class ShowStep(Show):
    step: str

    @field_validator("columns")
    @classmethod
    def _lower_case(cls, columns: dict[str, str]) -> dict[str, str]:
        return {column.lower(): label for column, label in columns.items()}


class Pipeline(Strict):
    type: Literal["sql_pipeline"]
    connection: str
    steps: list[Step] = Field(min_length=1)
    show: ShowStep | None = None

    @model_validator(mode="after")
    def _steps_look_back(self) -> Self:
        earlier: dict[str, Step] = {}
        for step in self.steps:
            if step.id in earlier or step.id == PREPARED:
                raise ValueError(f"the step id {step.id} is taken")
            references = [*step.inputs.values(), *filter(None, [step.when])]
            for source in filter(None, [step.for_each, *(reference.step for reference in references)]):
                if source not in earlier:
                    raise ValueError(f"step {step.id} uses step {source}, which does not come before it")
            for reference in references:
                earlier[reference.step].check_column(reference.column, f"step {step.id}")
            earlier[step.id] = step
        if self.show:
            if self.show.step != self.steps[-1].id or self.steps[-1].for_each:
                raise ValueError("show: step must be the last step, and one without for_each")
            for column in self.show.columns:
                self.steps[-1].check_column(column, "show")
        return self

    def check_against(self, manifest: Manifest, prepares: bool) -> None:
        """What `prepare` will return is not known yet, so with one, a missing input is found only by running."""
        bound = set(_ALWAYS_BOUND)
        for name in manifest.properties:
            bound |= {name, f"{name}_like", f"{name}_start", f"{name}_end"}
        for step in self.steps:
            if not prepares and (missing := step.needs - bound - set(step.inputs)):
                raise ValueError(f"step {step.id} uses :{min(missing)}. Add it under parameters or the step's inputs")
        named = templates.names(self.show.heading) if self.show else set()
        if not prepares and (unknown := named - {"total", *manifest.properties}):
            raise ValueError(f"show: heading uses {{{min(unknown)}}}, which is not a parameter")


@lru_cache(maxsize=512)
def _parsed(sql: str) -> exp.Query:
    statements = sqlglot.parse(IDENTIFIER_SLOT.sub(r"\1", sql))
    if len(statements) != 1 or not isinstance(statements[0], exp.Query):
        raise ValueError("its sql must be one SELECT")
    return statements[0]
