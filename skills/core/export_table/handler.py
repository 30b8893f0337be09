from bot.sdk import Context, Result, escape
from skills.core.shared.tables import last_table


def handle(ctx: Context, title: str = "") -> Result:
    table = last_table(ctx, "导出")
    name = title.removesuffix(".xlsx") or f"{table.title}_{ctx.now:%Y%m%d}"
    file = ctx.connection("sheets").workbook(name, table.rows)
    summary = {"文件": file.name, "行数": len(table.rows), "总行数": table.total}
    lacking = table.total - len(table.rows)
    left_out = f"《{escape(file.name)}》里还有 {lacking} 行没有导出。" if lacking else ""
    notice = "\n\n".join(filter(None, [left_out, table.notice]))
    message = f"已导出《{escape(file.name)}》，{table.extent}。\n\n{notice}".strip()
    return Result(message, summary, files=[file], notice=notice)
