"""Who may see what, apart from requests: one function for each kind of data."""

import re
from typing import Any

from bot.sdk import Context, SkillError, e9_fields, escape
from skills.e9.shared import forms, names, workflows
from skills.e9.shared.sql import Row
from skills.office.shared import teams

_ASSET_ROLES = {"admin", "hr"}

# A grant's `type` is 1 person, 2 branch, 3 department, 4 role, 5 everyone or 6 job title. Others grant nothing.
_GRANTED = """
SELECT s.sourceid FROM {table} s
WHERE s.sharelevel >= 1 AND (
  s.type = 1 AND s.content = :me
  OR COALESCE(s.seclevel, 0) <= :own_level AND COALESCE(s.{ceiling}, :own_level) >= :own_level AND (
    s.type = 2 AND s.content = :own_branch
    OR s.type = 3 AND s.content = :own_department
    OR s.type = 5 AND s.content = 1
    OR s.type = 4 AND s.content IN :own_roles {more}))
"""
_ONLY_IN_MODULES = """AND s.sharesetid IS NULL
    OR s.type = 6 AND s.content = :own_job AND (
      s.joblevel = '2'
      OR s.joblevel = '0' AND ',' || s.jobleveltext || ',' LIKE :own_department_item
      OR s.joblevel = '1' AND ',' || s.jobleveltext || ',' LIKE :own_branch_item)
"""
_GRANT_COLUMNS = "sourceid type content seclevel showlevel2 sharelevel sharesetid joblevel jobleveltext"


def hr_file(ctx: Context, words: str) -> Row:
    """The person whose file is asked for: oneself, anyone below one in the reporting line, or anyone at all for HR."""
    return dict(teams.owner(ctx, ctx.connection("e9_people"), words, "人事档案").native)


def assets(ctx: Context, holder: str | None, department: str | None) -> tuple[Row | None, names.Unit | None]:
    """Whose assets to list: one's own, unless the asker has a role that looks after everyone's."""
    keeper = not _ASSET_ROLES.isdisjoint(ctx.asker.roles)
    person = names.person(ctx, holder or "我", leavers=keeper) if holder or not department else None
    if not keeper and (person is None or person["id"] != ctx.asker.employee_id):
        raise SkillError("你只能查看自己名下的资产。别人或部门的资产，请找管理员或人事。", "forbidden")
    return person, names.department(ctx, department) if department else None


def documents(ctx: Context) -> tuple[str, dict[str, Any]]:
    """A subquery for the ids of the documents shared with the asker, and its parameters."""
    return _GRANTED.format(table="shareinnerdoc", ceiling="seclevelmax", more=""), _standing(ctx)


def module_rows(ctx: Context, module: Row) -> tuple[str, dict[str, Any]]:
    """A subquery for the ids of the module's rows that the asker may see, and its parameters."""
    table, columns = f"modedatashare_{int(module['id'])}", _GRANT_COLUMNS.split()
    if ctx.connection("e9").readable(table, columns) != columns:
        raise SkillError(
            f"读不到“{escape(module['name'])}”的权限设置，所以不能显示它的数据。请联系管理员。", "forbidden"
        )
    return _GRANTED.format(table=table, ceiling="showlevel2", more=_ONLY_IN_MODULES), _standing(ctx)


def _standing(ctx: Context) -> dict[str, Any]:
    me = names.me(ctx)
    roles = ctx.connection("e9_directory").memberships(person=me["id"])
    return {
        "own_level": int(me["seclevel"] or 0),
        "own_branch": me["subcompanyid1"],
        "own_department": me["departmentid"],
        "own_job": me["jobtitle"],
        "own_branch_item": f"%,{me['subcompanyid1']},%",
        "own_department_item": f"%,{me['departmentid']},%",
        # A grant names a role by its id with the member's level appended. No grant has the content -1.
        "own_roles": [int(f"{row['roleid']}{row['rolelevel']}") for row in roles if str(row["rolelevel"]).isdecimal()]
        or [-1],
    }


def closed_fields(ctx: Context, workflow_id: int | None = None) -> set[str]:
    """The labels that configuration keeps out of answers: LABEL everywhere, and WORKFLOW/LABEL in that workflow."""
    entries: list[str] = ctx.options("e9")["closed_fields"]
    qualified = [entry.rpartition("/") for entry in entries if "/" in entry and workflow_id]
    return {*entries, *(label for name, _, label in qualified if workflow_id in workflows.listed_ids(ctx, [name]))}


def open_fields(ctx: Context, form_id: int, workflow_id: int | None = None) -> list[e9_fields.Field]:
    """A form's fields that are not closed. Closing 金额 closes a second 金额, shown as 金额（2）, too."""
    closed = closed_fields(ctx, workflow_id)
    return [
        field
        for field in forms.fields(ctx, form_id)
        if closed.isdisjoint({field.label, re.sub(r"（\d+）$", "", field.label)})
    ]


def without_closed(ctx: Context, values: Row) -> Row:
    closed = closed_fields(ctx)
    return {label: value for label, value in values.items() if label not in closed}
