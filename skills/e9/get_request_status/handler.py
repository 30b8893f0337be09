from bot.sdk import Context, Result, escape
from skills.e9.shared import requests
from skills.e9.shared.sql import Row, query
from skills.e9.shared.times import elapsed, when

_HOLDERS = f"""
SELECT COALESCE(h.lastname, a.lastname) AS name, o.receivedate, o.receivetime
FROM workflow_currentoperator o
LEFT JOIN hrmresource h ON h.id = o.userid
LEFT JOIN hrmresourcemanager a ON a.id = o.userid
WHERE o.requestid = :request AND o.usertype = 0 AND o.islasttimes = 1
  AND ({requests.AWAITS_DECISION} OR o.isremark = '0')
ORDER BY o.receivedate, o.receivetime, o.id
"""


def handle(ctx: Context, request: str) -> Result:
    found = requests.find(ctx, request)
    facts = {
        "编号": found["requestmark"],
        "发起": "，".join(filter(None, [found["creator"], when(ctx, found["createdate"], found["createtime"])])),
        "状态": _state(found),
    }
    if found["currentnodetype"] == "3":
        facts["归档"] = when(ctx, found["lastoperatedate"], found["lastoperatetime"])
    elif found["currentstatus"] != 1:
        holders = query(ctx, _HOLDERS, request=found["requestid"])
        facts["当前节点"] = found["nodename"]
        facts["处理人"] = "、".join(holder["name"] for holder in holders if holder["name"])
        facts["已等待"] = elapsed(ctx, holders[0]["receivedate"], holders[0]["receivetime"]) if holders else ""
    facts = {label: value for label, value in facts.items() if value}
    lines = [f"**{escape(found['requestname'])}**", *(f"- {label}：{escape(value)}" for label, value in facts.items())]
    return Result("\n".join(lines), {"标题": found["requestname"], **facts}, subject=requests.ref(found))


def _state(request: Row) -> str:
    if request["currentstatus"] in (0, 1):
        return "已撤销" if request["currentstatus"] else "已暂停"
    if request["currentnodetype"] == "0":
        return "已退回发起人" if request["status"] else "草稿，还没有提交"
    return "已归档" if request["currentnodetype"] == "3" else "审批中"
