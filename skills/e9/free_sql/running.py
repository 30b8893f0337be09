"""Running a person's or a model's SELECT, within limits."""

from bot.sdk import Context, RefusedError, Result, escape, table
from skills.e9.free_sql.guard import BadSqlError, guarded
from skills.e9.free_sql.tables import open_tables

_SHOWN, _CELL = 20, 200


def run(ctx: Context, sql: str) -> Result:
    """Raises BadSqlError with the guard's reason or the database's."""
    options, database = ctx.options("e9")["sql"], ctx.connection("e9")
    most = options["rows"]
    statement = guarded(sql, database.dialect_name(), open_tables(ctx), most + 1)
    try:
        found = database.run_checked(statement, most + 1, options["seconds"])
    except RefusedError as error:
        raise BadSqlError(f"数据库没有执行：{error}") from None
    rows = [
        {name: value[:_CELL] if isinstance(value, str) else value for name, value in row.items()}
        for row in found[:most]
    ]
    data = {"total": len(rows), "rows": rows}
    if not rows:
        return Result("没有查到记录。", data)
    heading = f"超过 {most} 行，只取了前 {most} 行" if len(found) > most else f"共 {len(rows)} 行"
    heading += f"，下面是前 {_SHOWN} 行，发送“导出”可以拿到表格：" if len(rows) > _SHOWN else "："
    listing = table([escape(name) for name in rows[0]], (list(row.values()) for row in rows[:_SHOWN]))
    return Result(f"{heading}\n\n{listing}", data)
