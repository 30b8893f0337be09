from bot.sdk import Context, Preview, Result
from skills.core.shared.choosing import chosen


def preview(ctx: Context, which: str = "", schedule: int | None = None) -> Preview:
    item = chosen(ctx, "schedule", "定时推送", ctx.connection("agenda").schedules(ctx), which, schedule)
    fields = [("内容", item["title"]), ("时间", item["timing"]), ("发到", item["target"])]
    fields += [("下一次", item["next"])] if item["next"] else []
    return Preview("停止这个定时推送或提醒？", fields, {"schedule": item["id"]})


def handle(ctx: Context, which: str = "", schedule: int | None = None) -> Result:
    stopped: Result = ctx.connection("agenda").cancel_schedule(ctx, schedule)
    return stopped
