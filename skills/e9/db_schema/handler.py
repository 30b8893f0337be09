import re

from bot.sdk import Context, Result, escape, most_relevant, table
from skills.e9.free_sql.tables import open_tables


def handle(ctx: Context, args: str) -> Result:
    tables = open_tables(ctx)
    if not args:
        rows = [{"表": name, "内容": entry.about.partition("。")[0]} for name, entry in tables.items()]
        listing = table(["表", "内容"], (list(row.values()) for row in rows))
        return Result(f"开放查询的表有 {len(rows)} 张：\n\n{listing}", {"total": len(rows), "rows": rows})
    words = re.findall(r"[a-z]\w*", args.lower(), re.ASCII)
    found = [tables[word] for word in words if word in tables]
    if not found:  # a name that is no open table may be a column's, but must not bring up a look-alike
        by_column = [entry for entry in tables.values() if set(words) & set(entry.columns)]
        found = by_column if words else most_relevant(args, tables.values(), 3)
    if not found:
        return Result.failure("not_found", f"开放查询的表里没有“{escape(args)}”。发送“数据库有哪些表”可以看到全部。")
    rows = [{"表": entry.name, "内容": entry.about, "列": ", ".join(entry.columns)} for entry in found]
    parts = [f"**{escape(row['表'])}**\n{escape(row['内容'])}\n列：{escape(row['列'])}" for row in rows]
    return Result("\n\n".join(parts), {"total": len(rows), "rows": rows})
