"""Running a pipeline's steps, and then its handler or its table."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sqlglot
from sqlglot import exp

from adapters.sql import Row
from bot.sdk import Context, SkillError, containing, escape
from bot.skills.hooks import Hook, call_hook
from bot.skills.manifest import Manifest
from bot.skills.pipeline.days import to_midnight
from bot.skills.pipeline.definition import IDENTIFIER_SLOT, PREPARED, Pipeline, Reference, Step
from bot.skills.showing import PAGE, page_of

_PLAIN_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,127}")


class PipelineError(SkillError):
    """The pipeline does not fit this database. The message names the step and the field, for whoever maintains it."""

    def __init__(self, step: Step, problem: str) -> None:
        super().__init__(escape(f"查询配置有误，请联系管理员：步骤 {step.id} {problem}。"), "pipeline_error")


def as_handler(pipeline: Pipeline, manifest: Manifest, prepare: Hook | None, finish: Hook | None) -> Hook:
    dates = {"today", *(name for name, schema in manifest.properties.items() if schema.get("format") == "date")}

    def handle(ctx: Context, **args: Any) -> Any:
        prepared = call_hook(prepare, args, ctx=ctx) if prepare else {}
        run = _Run(ctx.connection(pipeline.connection), _bound(manifest, args, ctx) | prepared, dates)
        if finish or pipeline.show is None:
            steps = run.all(pipeline.steps)
            if finish:
                return call_hook(finish, args, ctx=ctx, steps=steps | {PREPARED: prepared})
            return steps[pipeline.steps[-1].id]
        run.all(pipeline.steps[:-1])
        total, rows = run.page(pipeline.steps[-1], args.get("page", 1))
        return page_of(pipeline.show, manifest, prepared | args, total, rows)

    return handle


def _bound(manifest: Manifest, args: dict[str, Any], ctx: Context) -> dict[str, Any]:
    values: dict[str, Any] = {"me": ctx.asker.employee_id, "today": ctx.now.date().isoformat()}
    for name, schema in manifest.properties.items():
        value = values[name] = args.get(name)
        values[f"{name}_like"] = containing(value) if isinstance(value, str) else None
        if schema.get("format") == "period":
            values[f"{name}_start"], values[f"{name}_end"] = value.split("/") if value else (None, None)
    return values | {"asker_login": ctx.asker.login}


class _Run:
    def __init__(self, connection: Any, values: dict[str, Any], dates: set[str]) -> None:
        self._connection = connection
        self._values = values
        self._dates = dates
        self._done: dict[str, list[Any]] = {}

    def all(self, steps: list[Step]) -> dict[str, Any]:
        for step in steps:
            if step.for_each:
                each = self._done[step.for_each]
                self._done[step.id] = [self._rows(step, self._done | {step.for_each: [row]}) for row in each]
            else:
                self._done[step.id] = self._rows(step, self._done)
            if step.empty and not any(self._done[step.id]):
                raise SkillError(step.empty, "not_found")
        return self._done

    def page(self, step: Step, number: int) -> tuple[int, list[Row]]:
        """The database counts and cuts, so a long list is never fetched."""
        counted = self._rows(step, self._done, _counting)
        if not counted or not counted[0]["total"]:
            if step.empty:
                raise SkillError(step.empty, "not_found")
            return 0, []
        return counted[0]["total"], self._rows(step, self._done, lambda sql: _paged(sql, number))

    def _rows(self, step: Step, done: dict[str, list[Any]], rewrite: Callable[[str], str] = str) -> list[Row]:
        if step.when and (not done[step.when.step] or not _value(step, step.when, done)):
            return []
        values = self._values | {name: _value(step, source, done) for name, source in step.inputs.items()}
        if missing := step.needs - set(values):
            raise PipelineError(step, f"缺少输入 {min(missing)}")
        if "me" in step.placeholders and values["me"] is None:
            raise SkillError("你的账号还没有对应到员工档案，请联系管理员。", "forbidden")

        def identifier(slot: re.Match[str]) -> str:
            if not isinstance(name := values[slot[1]], str) or not _PLAIN_IDENTIFIER.fullmatch(name):
                raise PipelineError(step, f"的输入 {slot[1]} 不是合法的表名或列名")
            return name

        bound = {name: values[name] for name in step.placeholders}
        sql, bound = to_midnight(IDENTIFIER_SLOT.sub(identifier, step.sql), bound, self._dates)
        rows: list[Row] = self._connection.query(rewrite(sql), **bound)
        return rows


def _value(step: Step, source: Reference, done: dict[str, list[Any]]) -> Any:
    rows = [row for item in done[source.step] for row in (item if isinstance(item, list) else [item])]
    if (not rows and not source.every_row) or (rows and source.column not in rows[0]):
        raise PipelineError(step, f"需要步骤 {source.step} 的字段 {source.column}，但没有得到")
    return [row[source.column] for row in rows] if source.every_row else rows[0][source.column]


@lru_cache(maxsize=256)
def _counting(sql: str) -> str:
    query = sqlglot.parse_one(sql)
    assert isinstance(query, exp.Query)
    if not query.args.get("limit"):
        query.set("order", None)  # SQL Server allows none in a subquery
    return exp.select("COUNT(*) AS total").from_(query.subquery("counted")).sql()


@lru_cache(maxsize=256)
def _paged(sql: str, number: int) -> str:
    query = sqlglot.parse_one(sql)
    assert isinstance(query, exp.Query)
    if query.args.get("limit"):
        query = exp.select("*").from_(query.subquery("limited"))
    return query.limit(PAGE).offset((number - 1) * PAGE).sql()
