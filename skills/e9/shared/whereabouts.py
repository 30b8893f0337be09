"""Where a request is after it was submitted, withdrawn or handed over."""

from bot.sdk import Context, escape
from skills.e9.shared import requests
from skills.e9.shared.sql import Row


def holders_of(ctx: Context, request: Row) -> str:
    return requests.held_by(requests.holders(ctx, [request])[request["requestid"]])


def whereabouts(ctx: Context, request: Row) -> str:
    """A sentence in Markdown."""
    if people := holders_of(ctx, request):
        return f"现在在“{escape(request['nodename'] or '审批')}”，等{escape(people)}处理。"
    return f"现在的状态：{requests.state(request)}。"
