"""A colleague's mail address."""

from bot.sdk import Context, SkillError, escape, table
from skills.core.shared.tables import rows_of


def address_of(ctx: Context, name: str, among_others: bool = False) -> str:
    found = ctx.call("find_person", name="我" if name in ("自己", "我自己") else name)
    people = rows_of(found) or []
    if len(people) > 1:
        labels = ["姓名", "部门", "岗位"]
        choices = table(["#", *labels], ([number, *map(row.get, labels)] for number, row in enumerate(people, start=1)))
        example = escape(f"{people[0].get('部门', '')}的{people[0]['姓名']}".removeprefix("的"))
        text = f"有不止一位同事符合“{escape(name)}”。请写明是哪一位，如“{example}”。\n\n{choices}"
        # After `ambiguous` a bare 第2个 is the answer, and it would take the place of all the recipients.
        raise SkillError(text, "refused" if among_others else "ambiguous", found.rows)
    if not people or not people[0].get("邮箱"):
        raise SkillError(f"没有查到“{escape(name)}”的邮箱，请直接告诉我邮箱地址。", "not_found")
    return str(people[0]["邮箱"])
