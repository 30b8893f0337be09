from typing import Any

from bot.sdk import Context, Result, escape, table
from skills.core.shared.choosing import refs

_CARDS_SHOWN = 10


def handle(ctx: Context) -> Result:
    agenda = ctx.connection("agenda")
    mine, held, cards = agenda.tasks(ctx), agenda.approvals(ctx), agenda.cards(ctx)
    rows = [
        {
            "任务": task["title"],
            "开始": task["began"],
            "进行到": task["at"],
            "状态": "等值班人处理" if task["stuck"] else "进行中",
        }
        for task in mine
    ]
    parts = [] if held else ["你现在没有进行中的任务。"]
    if rows:
        listing = table(["#", *rows[0]], ([number, *row.values()] for number, row in enumerate(rows, start=1)))
        parts = [f"你有 {len(rows)} 个任务：", listing, "不需要了可以说“取消第1个任务”。"]
    if held:
        parts.append(f"有 {len(held)} 件事在等审批：")
    for card in held[:_CARDS_SHOWN]:
        way_back = f"，想撤回可以回复{card['way_back']}" if card["way_back"] else ""
        parts.append(_in_full(card, f"在等{escape('、'.join(card['approvers']))}审批{way_back}"))
    if cards:
        parts.append(f"有 {len(cards)} 张卡片在等你：")
    for card in cards[:_CARDS_SHOWN]:  # in full, since a code typed back confirms what the card holds
        parts.append(_in_full(card, f"回复{card['ways']}"))
    return Result("\n\n".join(parts), {"total": len(rows), "rows": rows}, rows=refs("task", mine))


def _in_full(card: dict[str, Any], last_line: str) -> str:
    fields = [f"{escape(label)}：{escape(value)}" for label, value in card["fields"]]
    return "\n".join([f"**{escape(card['title'])}**", *fields, last_line])
