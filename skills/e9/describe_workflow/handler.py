from collections import defaultdict
from typing import Any

from bot.sdk import Context, Result, e9_fields, escape, link
from skills.e9.shared import browsers, field_rights, forms, links, workflows
from skills.e9.shared.sql import Row
from skills.office.shared.listing import numbered

# By workflow_groupdetail.type
_NAMED = {
    1: (browsers.DEPARTMENTS, "{}的人员"),
    2: (browsers.ROLES, "角色“{}”"),
    3: (browsers.PEOPLE, "{}"),
    30: (browsers.BRANCHES, "{}的人员"),
    58: (browsers.JOB_TITLES, "岗位“{}”"),
}
_RELATIVE = {
    4: "所有人",
    17: "创建人本人",
    18: "创建人的经理",
    36: "创建人的下属",
    40: "另一节点的操作者",
    99: "按矩阵确定",
}
_FROM_FIELD = {5: "表单里的{}", 6: "表单里{}的经理", 43: "表单里{}的成员", 50: "表单里的{}", 51: "表单里{}的人员"}
_NODE_KINDS = {"0": "创建", "1": "审批", "2": "提交", "3": "归档"}
_SIGNING = {"1": "会签", "2": "依次处理"}


def prepare(ctx: Context, workflow: str) -> Row:
    found = workflows.named(ctx, workflow)
    return {"found": found, "workflow_id": found["id"]}


def handle(steps: dict[str, Any], ctx: Context, workflow: str) -> Result:
    found = steps["prepared"]["found"]
    node_names = {node["id"]: node["nodename"] for node in steps["nodes"]}
    operators = _operators(ctx, found, steps["rules"], steps["people"])
    rows = [
        {
            "节点": node["nodename"],
            "类型": _NODE_KINDS.get(node["nodetype"], node["nodetype"]),
            "操作者": "；".join(
                _qualified(node, rule, operators) for rule in steps["rules"] if rule["nodeid"] == node["id"]
            ),
            "出口": "；".join(_exit(way, node_names) for way in steps["exits"] if way["nodeid"] == node["id"]),
        }
        for node in steps["nodes"]
    ]
    in_use = found["isvalid"] == "1"
    version = f"第 {found['version'] or 1} 版" if len(found["ids"]) > 1 else ""
    within = "，".join(filter(None, [found["typename"], version, "" if in_use else "已停用"]))
    parts = [f"**{escape(found['name'])}**{within and f'（{escape(within)}）'}有 {len(rows)} 个节点：", numbered(rows)]
    if in_use and (address := links.empty_form(ctx, found["id"])):
        parts.append(link("到 OA 里发起", address))
    return Result("\n\n".join(parts), {"total": len(rows), "rows": rows}, subject=workflows.ref(found))


def _operators(ctx: Context, workflow: Row, rules: list[Row], people: list[Row]) -> dict[int, str]:
    """Each rule in words, by its id."""
    targets: dict[int, list[str]] = defaultdict(list)
    for row in people:
        targets[int(row["groupdetailid"])].append(str(row["objid"]))
    wanted: dict[int, set[str]] = defaultdict(set)
    for rule in rules:
        targets[rule["id"]] = targets[rule["id"]] or e9_fields.items(
            rule["jobobj"] if rule["type"] == 58 else rule["objid"]
        )
        wanted[rule["type"]].update(targets[rule["id"]])
    names = {kind: browsers.names(ctx, source, wanted[kind]) for kind, (source, _) in _NAMED.items()}
    fields = [] if field_rights.is_legacy(workflow) else forms.fields(ctx, workflow["formid"])
    labels = {field.id: f"“{field.label}”" for field in fields}

    def in_words(rule: Row) -> str:
        kind = rule["type"]
        if kind in _NAMED:
            known = [names[kind][target] for target in targets[rule["id"]] if target in names[kind]]
            return _NAMED[kind][1].format("、".join(known)) if known else "（已删除）"
        if kind in _FROM_FIELD:
            return _FROM_FIELD[kind].format(labels.get(rule["objid"], "某个字段"))
        return _RELATIVE.get(kind, f"其他规则（类型 {kind}）")

    return {rule["id"]: in_words(rule) for rule in rules}


def _qualified(node: Row, rule: Row, operators: dict[int, str]) -> str:
    excluded = node["nodetype"] == "0" and rule["signorder"] == "2"
    signing = "除外" if excluded else _SIGNING.get(rule["signorder"]) if node["nodetype"] in ("1", "2") else None
    notes = "，".join(filter(None, [signing, _condition(rule)]))
    return operators[rule["id"]] + (notes and f"（{notes}）")


def _exit(way: Row, node_names: dict[int, str]) -> str:
    act = "退回" if way["isreject"] == "1" else way["linkname"] or "提交"
    condition = _condition(way)
    return f"{act} → {node_names.get(way['destnodeid'], '（已删除）')}{condition and f'（{condition}）'}"


def _condition(row: Row) -> str:
    return f"条件：{text}" if (text := forms.plain_text(row["conditioncn"])) else ""
