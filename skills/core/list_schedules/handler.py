from bot.sdk import Context, Result, table
from skills.core.shared.choosing import refs

_COLUMNS = {"title": "内容", "timing": "时间", "target": "发到", "next": "下一次"}
_SAMPLES = "“每个工作日早上9点把我的待办发给我”或“明天下午3点提醒我交周报”"


def handle(ctx: Context) -> Result:
    mine = ctx.connection("agenda").schedules(ctx)
    rows = [{label: item[key] for key, label in _COLUMNS.items()} for item in mine]
    if not rows:
        return Result(f"你还没有定时推送或提醒。可以说{_SAMPLES}。", {"total": 0, "rows": []}, rows=[])
    listing = table(["#", *_COLUMNS.values()], ([number, *row.values()] for number, row in enumerate(rows, start=1)))
    message = f"你有 {len(rows)} 个定时推送和提醒：\n\n{listing}\n\n不需要了可以说“取消第1条定时推送”。"
    return Result(message, {"total": len(rows), "rows": rows}, rows=refs("schedule", mine))
