"""The plan is frozen with the card, in `draft`, which no caller can pass since it is not a parameter."""

from typing import Any

from bot.sdk import Context, Preview, Result


def preview(ctx: Context, goal: str = "", draft: dict[str, Any] | None = None) -> Preview:
    workflows = ctx.connection("workflows")
    card: Preview = workflows.draft_card(ctx, draft or workflows.draft(ctx, goal))
    return card


def handle(ctx: Context, goal: str = "", draft: dict[str, Any] | None = None) -> Result:
    started: Result = ctx.connection("workflows").start_draft(ctx, draft)
    return started
