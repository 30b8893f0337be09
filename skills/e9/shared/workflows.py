"""Workflows by name. A workflow is a family: each of its versions is a row of its own in E9."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from bot.sdk import Context, Ref, SkillError, escape
from skills.e9.shared import names
from skills.e9.shared.sql import Row, query

KIND = "workflow"
NO_WORKFLOW = [0]  # for `IN :ids`, which some engines refuse when empty

_VERSIONS = """
SELECT w.id, w.workflowname, w.activeversionid, w.version, w.isvalid, w.formid, w.isbill, w.custompage, t.typename
FROM workflow_base w
LEFT JOIN workflow_type t ON t.id = w.workflowtype
WHERE COALESCE(w.istemplate, '0') <> '1'
ORDER BY w.id
"""
_PAPERWORK = re.compile("(?<=..)(?:申请单|申请流程|审批流程|申请|审批|流程|单子|单据|单)$")


@dataclass(frozen=True)
class Selection:
    """The workflows that a filter names. With no words it selects none and filters nothing."""

    label: str
    ids: list[int]


def families(ctx: Context) -> list[Row]:
    """Each workflow's current version, with its `name`, and the `ids` and `names` of all its versions."""
    versions: dict[int, list[Row]] = defaultdict(list)
    for row in query(ctx, _VERSIONS):
        versions[row["activeversionid"] or row["id"]].append(row)
    found = []
    for key, rows in versions.items():
        current = max(rows, key=lambda row: (row["isvalid"] == "1", row["id"] == key))
        every = {"ids": [row["id"] for row in rows], "names": {row["workflowname"] for row in rows}}
        found.append(current | every | {"name": current["workflowname"] or ""})
    return found


def named(ctx: Context, words: str) -> Row:
    """The one workflow that `words` mean. One that is in use comes before one that is switched off."""
    found = _meant(ctx, words)
    in_use = [family for family in found if family["isvalid"] == "1"]
    return names.only(in_use or found, words, "流程", KIND, {"name": "流程", "typename": "分类"})


def selected(ctx: Context, words: str | None) -> Selection:
    """Every workflow that `words` fit, since a list can show 请假（总部） and 请假（工厂） together."""
    if not words:
        return Selection("", NO_WORKFLOW)
    found = _meant(ctx, words)
    label = "、".join(family["name"] for family in found[:3]) + (f"等 {len(found)} 种流程" if len(found) > 3 else "")
    return Selection(label, [version for family in found for version in family["ids"]])


def names_by_version(ctx: Context) -> dict[int, str]:
    return {version: family["name"] for family in families(ctx) for version in family["ids"]}


def closed_ids(ctx: Context) -> list[int]:
    """Every version of the workflows that configuration closes."""
    return listed_ids(ctx, ctx.options("e9")["closed_workflows"]) or NO_WORKFLOW


def listed_ids(ctx: Context, listed: list[str]) -> list[int]:
    """Every version of the workflows that a setting lists."""
    return [version for family in _listed(ctx, listed, families(ctx) if listed else []) for version in family["ids"]]


def is_enabled(ctx: Context, setting: str, version: int) -> bool:
    """Whether a setting such as `submit_workflows` lists the workflow, or says `all`."""
    listed = ctx.options("e9")[setting]
    return listed == "all" or version in listed_ids(ctx, listed)


def stem(words: str) -> str:
    """请假 for 请假单 or 请假申请."""
    return _PAPERWORK.sub("", words)


def as_named_in_e9(ctx: Context, words: str) -> str:
    """What to look for in a workflow's name: the stem of `words`, or the name of which they are an alias."""
    aliases: dict[str, str] = ctx.options("e9")["aliases"]
    return aliases.get(words) or aliases.get(stem(words), stem(words))


def aliases_of(ctx: Context, family: Row) -> list[str]:
    return [alias for alias, name in ctx.options("e9")["aliases"].items() if name in family["names"]]


def ref(family: Row) -> Ref:
    return Ref(KIND, str(family["id"]), family["name"])


def _meant(ctx: Context, words: str) -> list[Row]:
    """The open workflows that `words` fit, of which there is at least one."""
    everything = families(ctx)
    if recalled := ctx.recall(KIND, words):
        found = [family for family in everything if int(recalled.id) in family["ids"]]
    else:
        found = names.matching(ctx, words, everything) or names.matching(ctx, stem(words), everything)
    if not found:
        raise SkillError(f"没有找到叫“{escape(words)}”的流程。", "not_found")
    closed = _listed(ctx, ctx.options("e9")["closed_workflows"], found)
    if remaining := [family for family in found if family not in closed]:
        return remaining
    raise SkillError(f"“{escape(found[0]['name'])}”没有对小办开放，请到 OA 里查看和办理。", "forbidden")


def _listed(ctx: Context, listed: Iterable[str], among: list[Row]) -> list[Row]:
    """A setting names a workflow in whole, or by an alias."""
    aliases = ctx.options("e9")["aliases"]
    wanted = {spelling for name in listed for spelling in (name, aliases.get(name, name))}
    return [family for family in among if family["names"] & wanted]
