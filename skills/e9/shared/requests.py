"""Which requests a person may see, and which one their words mean."""

import re

from bot.sdk import Context, Ref, SkillError, escape, table
from skills.e9.shared.sql import Row, containing, query
from skills.e9.shared.times import when

KIND = "request"

COLUMNS = """
r.requestid, r.requestname, r.requestmark, r.requestlevel, r.createdate, r.createtime, r.status, r.currentstatus,
r.currentnodeid, r.currentnodetype, r.lastoperatedate, r.lastoperatetime, w.workflowname,
COALESCE(h.lastname, a.lastname) AS creator, n.nodename, o.id AS arrival, o.isremark, o.isbereject, o.isprocessed,
o.receivedate, o.receivetime
"""

# The right to see a request is having taken part in it. Each person has one latest row for a request.
MINE = """
FROM workflow_currentoperator o
JOIN workflow_requestbase r ON r.requestid = o.requestid
JOIN workflow_base w ON w.id = r.workflowid
LEFT JOIN workflow_nodebase n ON n.id = r.currentnodeid
LEFT JOIN hrmresource h ON h.id = r.creater AND r.creatertype = 0
LEFT JOIN hrmresourcemanager a ON a.id = r.creater AND r.creatertype = 0
WHERE o.userid = :me AND o.usertype = 0 AND o.islasttimes = 1 AND COALESCE(r.deleted, 0) = 0
"""
_LISTED = """
w.isvalid IN ('1', '3') AND (COALESCE(r.currentstatus, -1) = -1 OR (r.currentstatus = 0 AND r.creater = :me))
"""
AWAITS_DECISION = "(o.isremark = '0' AND COALESCE(o.takisremark, 0) = 0 OR o.isremark IN ('5', '7'))"
TODO = f"{_LISTED} AND ({AWAITS_DECISION} OR o.isremark IN ('1', '8', '9', '11'))"
APPROVABLE = (
    f"{_LISTED} AND {AWAITS_DECISION} AND r.currentnodetype IN ('1', '2') AND COALESCE(r.currentstatus, -1) = -1"
)

_SHOWN_WHEN_AMBIGUOUS = 10


def ref(request: Row) -> Ref:
    return Ref(KIND, str(request["requestid"]), request["requestname"] or "")


def pinned(request: Row) -> str:
    """Words that mean this request in any conversation, for freezing in a card."""
    return f"#{request['requestid']}"


def find(ctx: Context, words: str, among: str = "1 = 1", none: str = "在你参与过的流程里") -> Row:
    """The one request that `words` mean: 第2条, its number, or parts of its title. Several get a question."""
    recalled = ctx.recall(KIND, words)
    test, params = _test(f"#{recalled.id}" if recalled else words)
    sql = f"SELECT {COLUMNS} {MINE} AND {among} AND {test} ORDER BY r.requestid DESC LIMIT {_SHOWN_WHEN_AMBIGUOUS + 1}"
    found = query(ctx, sql, **params)
    if len(found) == 1:
        return found[0]
    if not found:
        name = "这条流程" if words.startswith("#") else f"“{escape(recalled.label if recalled else words)}”"
        raise SkillError(f"{none}没有找到{name}。", "not_found")
    shown = found[:_SHOWN_WHEN_AMBIGUOUS]
    choices = table(
        ["#", "标题", "编号", "发起"],
        (
            [number, row["requestname"], row["requestmark"], when(ctx, row["createdate"], row["createtime"])]
            for number, row in enumerate(shown, start=1)
        ),
    )
    count = "很多条，下面是最近的几条" if len(found) > len(shown) else f" {len(found)} 条"
    question = f"符合“{escape(words)}”的有{count}。请把它换成“第几条”再说一次。"
    raise SkillError(f"{question}\n\n{choices}", "ambiguous", [ref(row) for row in shown])


def _test(words: str) -> tuple[str, dict[str, object]]:
    if by_id := re.fullmatch(r"#([0-9]{1,18})", words):
        return "r.requestid = :id", {"id": int(by_id[1])}
    parts = [part for part in re.split(r"[\s的“”\"《》]+", words) if part][:6]
    tests, params = [], {}
    for index, part in enumerate(parts):
        if part in ("我", "我提", "我提交", "我发起"):
            tests.append("r.creater = :me AND r.creatertype = 0")
        else:
            tests.append(f"(r.requestname LIKE :word{index} ESCAPE '!' OR w.workflowname LIKE :word{index} ESCAPE '!')")
            params[f"word{index}"] = containing(re.sub("(?<=..)(申请单|申请|流程|单子|单)$", "", part))
    by_title = " AND ".join(tests) or "1 = 0"
    return f"(UPPER(r.requestmark) = :mark OR {by_title})", {"mark": words.upper(), **params}
