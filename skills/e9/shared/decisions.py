"""What approving and returning have in common: the card, what it binds, and finding out afterwards."""

import hashlib
import json
from typing import Any

from bot.sdk import Context, Preview, SkillError, escape
from skills.e9.shared import forms, requests, workflows
from skills.e9.shared.sql import Row, query

_MOST_VALUES = 6
_LONGEST_VALUE = 60
_ROUTINE = ("申请人", "申请部门", "所在部门", "申请日期", "填表日期")
_NOTHING_TO_SHOW: dict[str | None, str] = {
    "legacy_form": "旧版表单，内容请到 OA 里查看",
    "empty_form": "没有表单数据",
}

_LAST_LOG = """
SELECT COALESCE(MAX(l.logid), 0) AS logid FROM workflow_requestlog l WHERE l.requestid = :request AND l.operator = :me
"""
_LOGGED_SINCE = """
SELECT l.logid FROM workflow_requestlog l
WHERE l.requestid = :request AND l.operator = :me AND l.operatortype = 0 AND l.logtype IN :kinds AND l.logid > :logid
"""


def todo(ctx: Context, words: str) -> Row:
    """The request, if it awaits the asker's decision and its workflow may be decided from a chat."""
    found = requests.find(ctx, words, among=requests.APPROVABLE, none="在等你审批的待办里")
    enabled = ctx.options("e9")["approve_workflows"]
    if enabled != "all" and found["workflowid"] not in workflows.listed_ids(ctx, enabled):
        reason = f"“{escape(found['workflowname'])}”还没有开通在聊天里审批，请到 OA 里处理"
        raise SkillError(f"{reason}：{requests.linked(ctx, found)}", "not_enabled")
    return found


def card(ctx: Context, title: str, request: Row, comment: str) -> Preview:
    """Binds the node, this arrival there, and everything in the form that the asker can see."""
    form = ctx.call("oa_form_analyze", request=requests.pinned(request))
    if not form.success and form.error_code not in _NOTHING_TO_SHOW:
        raise SkillError(
            f"没能读出表单内容，请到 OA 里处理：{requests.linked(ctx, request)}", form.error_code or "refused"
        )
    about = {"标题": request["requestname"], "发起人": request["creator"], "节点": request["nodename"]}
    values = _key_values(form.data) if form.success else [("表单", _NOTHING_TO_SHOW[form.error_code])]
    content = json.dumps([request["requestname"], form.data], sort_keys=True)
    return Preview(
        title=title,
        fields=[(label, value) for label, value in [*about.items(), *values, ("意见", comment)] if value],
        args={"request": requests.pinned(request), "comment": comment},
        precondition={
            "node": request["currentnodeid"],
            "arrival": request["arrival"],
            "log": query(ctx, _LAST_LOG, request=request["requestid"])[0]["logid"],
            "content": hashlib.sha256(content.encode()).hexdigest(),
        },
        key=f"e9 decision {request['arrival']}",
    )


def decided(ctx: Context, words: str, *log_types: str) -> Row | None:
    """The request, if the asker has left a log row of one of these types since the card."""
    found = requests.find(ctx, words)
    since = {"request": found["requestid"], "logid": ctx.precondition["log"]}
    return found if query(ctx, _LOGGED_SINCE, kinds=log_types, **since) else None


def _key_values(form: dict[str, Any]) -> list[tuple[str, str]]:
    """Where not all fit, figures are kept first, and what is left out is counted."""
    filled = {label: value for label, value in form["内容"].items() if value != "" and label not in _ROUTINE}
    chosen = sorted(filled, key=lambda label: isinstance(filled[label], str))[:_MOST_VALUES]
    values = [(label, _short(forms.as_text(value))) for label, value in filled.items() if label in chosen]
    rest = [f"{title} {len(rows)} 行" for title, rows in form["明细"].items() if rows]
    if len(filled) > len(chosen):
        rest.append(f"{len(filled) - len(chosen)} 个字段")
    return [*values, ("另有", "、".join(rest))]


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"
