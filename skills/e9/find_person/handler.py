from bot.sdk import Context, Result, escape, table
from skills.e9.shared.sql import containing, query

_SHOWN = 10

_COLLEAGUES = """
SELECT h.id, h.lastname, h.loginid, h.workcode, h.telephone, h.email, d.departmentname, j.jobtitlename,
       m.lastname AS manager
FROM hrmresource h
LEFT JOIN hrmdepartment d ON d.id = h.departmentid
LEFT JOIN hrmjobtitles j ON j.id = h.jobtitle
LEFT JOIN hrmresource m ON m.id = h.managerid
WHERE h.status IN (0, 1, 2, 3) AND COALESCE(h.accounttype, 0) = 0
  AND (h.lastname LIKE :part ESCAPE '!' OR LOWER(h.loginid) = :code OR LOWER(h.workcode) = :code OR h.id = :person)
ORDER BY h.id
"""
_LABELS = {
    "lastname": "姓名",
    "departmentname": "部门",
    "jobtitlename": "岗位",
    "manager": "直接上级",
    "telephone": "座机",
    "email": "邮箱",
}


def handle(ctx: Context, name: str) -> Result:
    person = ctx.asker.employee_id if name == "我" else 0
    # A packed name equals nothing, so the search is by substring and the comparison comes after unpacking.
    found = query(ctx, _COLLEAGUES, part=containing(name), code=name.lower(), person=person)
    exact = [row for row in found if row["lastname"] == name or row["id"] == person]
    people = [{label: row[column] or "" for column, label in _LABELS.items()} for row in exact or found]
    if not people:
        return Result.failure("not_found", f"没有找到叫“{escape(name)}”的在职同事。")
    if len(people) == 1:
        (_, full_name), *facts = people[0].items()
        lines = [f"**{escape(full_name)}**", *(f"- {label}：{escape(value)}" for label, value in facts if value)]
        return Result("\n".join(lines), people)
    shown = people[:_SHOWN]
    heading = f"有 {len(people)} 位同事" + ("叫" if exact else "的名字里有") + f"“{escape(name)}”"
    heading += f"，这是前 {_SHOWN} 位，说全名可以查得更准：" if len(people) > _SHOWN else "："
    return Result(f"{heading}\n\n{table(list(_LABELS.values()), (list(row.values()) for row in shown))}", shown)
