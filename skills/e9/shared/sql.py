"""Small helpers around the `e9` connection."""

from typing import Any

from bot.sdk import Context, SkillError, containing

__all__ = ["Row", "containing", "query"]

Row = dict[str, Any]


def query(ctx: Context, sql: str, /, **params: Any) -> list[Row]:
    """Runs `sql` with `:me` bound to the asker, who must have an account in E9."""
    if ctx.asker.employee_id is None:
        raise SkillError("你的账号还没有对应到 OA 里的员工，请联系管理员。", "forbidden")
    rows: list[Row] = ctx.connection("e9").query(sql, me=ctx.asker.employee_id, **params)
    return rows
