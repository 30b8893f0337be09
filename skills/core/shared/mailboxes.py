"""A colleague's mail address."""

from bot.sdk import Context, SkillError, escape
from skills.core.shared.tables import rows_of


def address_of(ctx: Context, name: str) -> str:
    found = ctx.call("find_person", name="我" if name in ("自己", "我自己") else name)
    people = rows_of(found) or []
    if len(people) > 1:
        raise SkillError(f"有不止一位同事符合“{escape(name)}”，请直接告诉我邮箱地址。", "ambiguous")
    if not people or not people[0].get("邮箱"):
        raise SkillError(f"没有查到“{escape(name)}”的邮箱，请直接告诉我邮箱地址。", "not_found")
    return str(people[0]["邮箱"])
