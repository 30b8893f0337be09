from bot.sdk import Context, Result, table
from skills.e9.shared import requests
from skills.e9.shared.sql import Row, query
from skills.e9.shared.times import when

PAGE = 20

_FOR_READING = {"1": "转发", "8": "抄送", "9": "抄送", "11": "传阅"}
_URGENCY = {1: "重要", 2: "紧急"}


def handle(ctx: Context, page: int) -> Result:
    todos = f"{requests.MINE} AND {requests.TODO}"
    total = query(ctx, f"SELECT COUNT(*) AS total {todos}")[0]["total"]
    if not total:
        return Result("你现在没有待办。", {"total": 0, "rows": []}, rows=[])
    newest_first = "ORDER BY o.receivedate DESC, o.receivetime DESC, o.id DESC"
    found = query(ctx, f"SELECT {requests.COLUMNS} {todos} {newest_first} LIMIT {PAGE} OFFSET {(page - 1) * PAGE}")
    if not found:
        return Result.failure("not_found", f"你有 {total} 条待办，没有第 {page} 页。")
    rows = [
        {
            "标题": row["requestname"],
            "节点": row["nodename"],
            "收到": when(ctx, row["receivedate"], row["receivetime"]),
            "提示": _flags(row),
        }
        for row in found
    ]
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    listing = table(["#", *columns], ([number, *map(row.get, columns)] for number, row in enumerate(rows, start=1)))
    heading = f"你有 **{total}** 条待办" + (f"，这是第 {page} 页：" if total > PAGE else "：")
    more = f"\n\n发送“待办第{page + 1}页”继续看。" if total > page * PAGE else ""
    return Result(f"{heading}\n\n{listing}{more}", {"total": total, "rows": rows}, rows=list(map(requests.ref, found)))


def _flags(row: Row) -> str:
    flags = [
        _URGENCY.get(row["requestlevel"]),
        _FOR_READING.get(row["isremark"]),
        row["isbereject"] == "1" and "被退回",
        row["isprocessed"] and "已超时",
    ]
    return "、".join(flag for flag in flags if flag)
