from bot.sdk import Context, Preview, Result
from skills.core.shared.choosing import chosen


def preview(ctx: Context, which: str = "", task: int | None = None) -> Preview:
    item = chosen(ctx, "task", "任务", ctx.connection("agenda").tasks(ctx), which, task)
    fields = [("任务", item["title"]), ("开始", item["began"]), ("注意", "已经办好的不会撤销")]
    return Preview("取消这个任务？", fields, {"task": item["id"]})


def handle(ctx: Context, which: str = "", task: int | None = None) -> Result:
    cancelled: Result = ctx.connection("agenda").cancel_task(ctx, task)
    return cancelled
