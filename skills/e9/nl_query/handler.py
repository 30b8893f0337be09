import re
from dataclasses import replace

from bot.sdk import Context, Result, SkillError, escape, most_relevant, prompt
from skills.e9.free_sql.guard import BadSqlError
from skills.e9.free_sql.running import run
from skills.e9.free_sql.tables import OpenTable, open_tables

_TABLES, _NOTES, _EXAMPLES = 4, 3, 3
# Nearly every question needs some of these, often in words that their descriptions lack.
_CORE = "hrmresource hrmdepartment workflow_base workflow_requestbase workflow_currentoperator workflow_requestlog"
_FENCED = re.compile(r"```\w*\s(.*?)(?:```|\Z)", re.DOTALL)


def handle(ctx: Context, args: str) -> Result:
    if not args:
        raise SkillError("想从数据库里查什么？", "invalid_arguments")
    asked = _prompt(ctx, args)
    sql = _written(ctx, asked)
    try:
        result = run(ctx, sql)
    except BadSqlError as error:
        sql = _written(ctx, prompt("nl_query_repair", asked=asked, sql=sql, error=error.reason))
        result = run(ctx, sql)
        ctx.connection("lessons").propose_sql(args, sql)
    shown = sql.replace("```", "'''")
    return replace(result, message=f"{result.message}\n\n执行的 SQL：\n\n```sql\n{shown}\n```")


def _prompt(ctx: Context, question: str) -> str:
    options = ctx.options("e9")["sql"]
    configured = most_relevant(question, options["examples"].items(), _EXAMPLES)
    examples = [*ctx.connection("lessons").sql_examples(question), *configured][:_EXAMPLES]
    return prompt(
        "nl_query",
        dialect=ctx.connection("e9").dialect_name(),
        tables="\n".join(f"- {entry}" for entry in _relevant_tables(ctx, question, [sql for _, sql in examples])),
        notes="".join(f"\n- {note}" for note in most_relevant(question, options["notes"], _NOTES)),
        examples="".join(f"\n\nQuestion: {asked}\nSQL: {sql}" for asked, sql in examples),
        today=f"{ctx.now:%Y-%m-%d %A}",
        me=ctx.asker.employee_id,
        question=question,
    )


def _relevant_tables(ctx: Context, question: str, examples: list[str]) -> list[OpenTable]:
    """The core, those that the question is about, and those that these or the examples point to."""
    tables = open_tables(ctx)
    best = most_relevant(question, tables.values(), _TABLES)
    named = re.findall(r"\w+", " ".join([_CORE, *map(str, best), *examples]).lower().replace("→", " "), re.ASCII)
    return [tables[name] for name in dict.fromkeys(named) if name in tables]


def _written(ctx: Context, asked: str) -> str:
    reply: str = ctx.connection("model").ask(asked)
    if reply.startswith("CANNOT"):
        raise SkillError(f"开放查询的表回答不了这个问题：{escape(reply.removeprefix('CANNOT').lstrip(':： ')[:100])}")
    fenced = _FENCED.search(reply)
    return (fenced[1] if fenced else reply).strip()
