from html import escape as as_html

from bot.sdk import Context, Preview, SkillError, escape
from skills.e9.shared import requests
from skills.e9.shared.sql import Row, query

_LAST_LOG = (
    "SELECT COALESCE(MAX(logid), 0) AS logid FROM workflow_requestlog WHERE requestid = :request AND operator = :me"
)
_APPROVED_SINCE = """
SELECT logid FROM workflow_requestlog
WHERE requestid = :request AND operator = :me AND operatortype = 0 AND logtype IN ('0', '2') AND logid > :logid
"""


def preview(ctx: Context, request: str, comment: str) -> Preview:
    todo = _todo(ctx, request)
    enabled = ctx.options("e9").get("approve_workflows", [])
    if enabled != "all" and todo["workflowname"] not in enabled:
        raise SkillError(f"“{escape(todo['workflowname'])}”还没有开通在聊天里审批，请到 OA 里处理。", "not_enabled")
    fields = {
        "标题": todo["requestname"],
        "编号": todo["requestmark"],
        "发起人": todo["creator"],
        "节点": todo["nodename"],
        "意见": comment,
    }
    last_log = query(ctx, _LAST_LOG, request=todo["requestid"])[0]["logid"]
    return Preview(
        title="同意这条审批？",
        fields=[(label, value) for label, value in fields.items() if value],
        args={"request": requests.pinned(todo), "comment": comment},
        precondition={"node": todo["currentnodeid"], "arrival": todo["arrival"], "log": last_log},
        key=f"e9 decision {todo['arrival']}",
    )


def handle(ctx: Context, request: str, comment: str) -> str:
    todo = _todo(ctx, request)
    ctx.connection("e9_api").submit_request(ctx.asker.employee_id, todo["requestid"], as_html(comment))
    return _approved(todo)


def lookup(ctx: Context, request: str, comment: str) -> str | None:
    found = requests.find(ctx, request)
    approved = query(ctx, _APPROVED_SINCE, request=found["requestid"], logid=ctx.precondition["log"])
    return _approved(found) if approved else None


def _todo(ctx: Context, words: str) -> Row:
    return requests.find(ctx, words, among=requests.APPROVABLE, none="在等你审批的待办里")


def _approved(request: Row) -> str:
    return f"已同意：{escape(request['requestname'])}"
