"""The read and its rule are frozen with the card, in `watch`, which no caller can pass since it is not a parameter."""

from typing import Any

from bot.sdk import Context, Preview, Result

Frozen = dict[str, Any] | None


def preview(ctx: Context, text: str = "", watch: Frozen = None, dm: Frozen = None) -> Preview:
    watches = ctx.connection("watches")
    card: Preview = watches.card(ctx, watch or watches.draft(ctx, text, "text"), dm)
    return card


def handle(ctx: Context, text: str = "", watch: Frozen = None, dm: Frozen = None) -> Result:
    created: Result = ctx.connection("watches").create(ctx, watch, dm)
    return created
