from html import escape as as_html

from bot.sdk import Context, Preview, SkillError, escape
from skills.e9.shared import decisions, requests
from skills.e9.shared.sql import Row, query

_MAY_RETURN = "SELECT n.id FROM workflow_nodebase n WHERE n.id = :node AND n.isreject = '1'"


def preview(ctx: Context, request: str, comment: str) -> Preview | list[Preview | str]:
    return decisions.cards(ctx, request, comment, lambda todo: _card(ctx, todo, comment))


def _card(ctx: Context, todo: Row, comment: str) -> Preview:
    if not query(ctx, _MAY_RETURN, node=todo["nodeid"]):
        raise SkillError(f"{requests.linked(ctx, todo)} 在现在这个节点不能退回。")
    return decisions.card(ctx, "退回这条审批？", todo, comment)


def handle(ctx: Context, request: str, comment: str) -> str:
    todo = decisions.todo(ctx, request)
    ctx.connection("e9_api").reject_request(ctx.asker.employee_id, todo["requestid"], as_html(comment))
    return _returned(todo)


def lookup(ctx: Context, request: str, comment: str) -> str | None:
    found = decisions.decided(ctx, request, "3")
    return _returned(found) if found else None


def _returned(request: Row) -> str:
    return f"已退回：{escape(request['requestname'])}"
