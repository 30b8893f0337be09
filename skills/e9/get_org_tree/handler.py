from collections import Counter

from bot.sdk import Context, Ref, Result, escape
from skills.e9.shared import names
from skills.e9.shared.sql import query

_MOST_LINES = 60

_STAFF = f"SELECT h.departmentid, COUNT(*) AS people FROM hrmresource h WHERE {names.EMPLOYED} GROUP BY h.departmentid"


def handle(ctx: Context, department: str) -> Result:
    tree = names.units(ctx)
    unit = names.department(ctx, department, tree)
    by_id = {each["id"]: each for each in tree}
    tops = [by_id[unit.key]] if unit.key else [each for each in tree if each["parent"] not in by_id]
    walked = names.below(tree, tops)
    people = Counter({f"d{row['departmentid']}": row["people"] for row in query(ctx, _STAFF)})
    for depth, each in reversed(walked):
        people[each["parent"]] += people[each["id"]] if depth else 0

    # A unit that is closed but still has staff stays in, so that the figures add up.
    listed = [(depth, each) for depth, each in walked if each["open"] or people[each["id"]]]
    deepest = max((depth for depth, _ in listed), default=0)
    while deepest > 1 and sum(depth <= deepest for depth, _ in listed) > _MOST_LINES:
        deepest -= 1
    shown = [(depth, each) for depth, each in listed if depth <= deepest][:_MOST_LINES]
    lines = [f"{'  ' * depth}- {escape(each['name'])}（{people[each['id']]} 人）" for depth, each in shown]
    parts = [f"**{escape(unit.name)}的组织架构**（在职人数，含下级）", "\n".join(lines)]
    if len(shown) < len(listed):
        parts.append(f"还有 {len(listed) - len(shown)} 个部门没有列出，可以问“某某部门下面有哪些部门”。")
    rows = [
        {"名称": each["name"], "上级": by_id.get(each["parent"], {}).get("name", ""), "人数": people[each["id"]]}
        for _, each in shown
    ]
    subject = Ref(names.UNIT, unit.key, unit.name) if unit.key else None
    return Result("\n\n".join(parts), {"total": len(listed), "rows": rows}, subject=subject)
