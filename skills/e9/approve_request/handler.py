from html import escape as as_html

from bot.sdk import Context, Preview, escape
from skills.e9.shared import decisions
from skills.e9.shared.sql import Row


def preview(ctx: Context, request: str, comment: str) -> Preview | list[Preview | str]:
    return decisions.cards(ctx, request, comment, lambda todo: decisions.card(ctx, "同意这条审批？", todo, comment))


def handle(ctx: Context, request: str, comment: str) -> str:
    todo = decisions.todo(ctx, request)
    ctx.connection("e9_api").submit_request(ctx.asker.employee_id, todo["requestid"], as_html(comment))
    return _approved(todo)


def lookup(ctx: Context, request: str, comment: str) -> str | None:
    found = decisions.decided(ctx, request, "0", "2")
    return _approved(found) if found else None


def _approved(request: Row) -> str:
    return f"已同意：{escape(request['requestname'])}"
