"""E9 keeps a date and a time as two strings."""

from datetime import datetime

from bot.sdk import Context


def moment(ctx: Context, date: str | None, time: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(f"{date} {time or '00:00'}").replace(tzinfo=ctx.now.tzinfo)
    except ValueError:
        return None


def when(ctx: Context, date: str | None, time: str | None) -> str:
    """今天 09:30, 昨天 17:05, 12月3日 or 2025年12月3日."""
    at = moment(ctx, date, time)
    if at is None:
        return ""
    if day := {0: "今天", 1: "昨天"}.get((ctx.now.date() - at.date()).days):
        return f"{day} {at:%H:%M}"
    return ("" if at.year == ctx.now.year else f"{at.year}年") + f"{at.month}月{at.day}日"


def elapsed(ctx: Context, date: str | None, time: str | None) -> str:
    since = moment(ctx, date, time)
    if since is None:
        return ""
    minutes = max(0, int((ctx.now - since).total_seconds() // 60))
    if minutes >= 24 * 60:
        return f"{minutes // (24 * 60)} 天"
    return f"{minutes // 60} 小时" if minutes >= 60 else f"{minutes} 分钟" if minutes else "不到 1 分钟"
