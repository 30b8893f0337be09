"""The time is frozen with the card, in `draft`, which no caller can pass since it is not a parameter."""

from typing import Any

from bot.sdk import Context, Preview, Result


def preview(ctx: Context, text: str = "", draft: dict[str, Any] | None = None) -> Preview:
    reminders = ctx.connection("reminders")
    card: Preview = reminders.card(ctx, draft or reminders.draft(ctx, text, "text"))
    return card


def handle(ctx: Context, text: str = "", draft: dict[str, Any] | None = None) -> Result:
    created: Result = ctx.connection("reminders").create(ctx, draft)
    return created
