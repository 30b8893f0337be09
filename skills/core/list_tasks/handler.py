from bot.sdk import Context, Result, escape, table
from skills.core.shared.choosing import refs

_CARDS_SHOWN = 10


def handle(ctx: Context) -> Result:
    agenda = ctx.connection("agenda")
    mine, cards = agenda.tasks(ctx), agenda.cards(ctx)
    rows = [
        {
            "任务": task["title"],
            "开始": task["began"],
            "进行到": task["at"],
            "状态": "等值班人处理" if task["stuck"] else "进行中",
        }
        for task in mine
    ]
    parts = ["你现在没有进行中的任务。"]
    if rows:
        listing = table(["#", *rows[0]], ([number, *row.values()] for number, row in enumerate(rows, start=1)))
        parts = [f"你有 {len(rows)} 个任务：", listing, "不需要了可以说“取消第1个任务”。"]
    if cards:
        parts.append(f"有 {len(cards)} 张卡片在等你：")
    for card in cards[:_CARDS_SHOWN]:  # in full, since a code typed back confirms what the card holds
        fields = [f"{escape(label)}：{escape(value)}" for label, value in card["fields"]]
        parts.append("\n".join([f"**{escape(card['title'])}**", *fields, f"回复{card['ways']}"]))
    return Result("\n\n".join(parts), {"total": len(rows), "rows": rows}, rows=refs("task", mine))
