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
    everything = families(ctx)
    found = everything if ctx.recall(KIND, words) else _matching(ctx, words, everything)
    found = [family for family in found if family["isvalid"] == "1"] or found
    columns = {"name": "流程", "typename": "分类"}
    chosen = names.choose(ctx, _as_listed(ctx, words, found), found, "流程", KIND, columns)
    _refuse_if_closed(ctx, [chosen], everything)
    return chosen


def selected(ctx: Context, words: str | None) -> Selection:
    """Every workflow that `words` fit, since a list can show 请假（总部） and 请假（工厂） together."""
    if not words:
        return Selection("", NO_WORKFLOW)
    everything = families(ctx)
    recalled = ctx.recall(KIND, words)
    found = [each for each in everything if str(each["id"]) == recalled.id] if recalled else None
    if not (found := found or _matching(ctx, words, everything)):
        raise SkillError(f"没有找到叫“{escape(words)}”的流程。", "not_found")
    found = _refuse_if_closed(ctx, found, everything)
    label = "、".join(family["name"] for family in found[:3]) + (f"等 {len(found)} 种流程" if len(found) > 3 else "")
    return Selection(label, [version for family in found for version in family["ids"]])


def closed_ids(ctx: Context) -> list[int]:
    """Every version of the workflows that configuration closes."""
    return listed_ids(ctx, ctx.options("e9")["closed_workflows"]) or NO_WORKFLOW


def listed_ids(ctx: Context, listed: list[str]) -> list[int]:
    """Every version of the workflows that a setting lists."""
    return [version for family in _listed(ctx, listed, families(ctx) if listed else []) for version in family["ids"]]


def unknown_in_options(ctx: Context) -> list[str]:
    """The names in configuration that are no workflow's."""
    options, everything = ctx.options("e9"), families(ctx)
    listed = [*options["closed_workflows"], *([] if (enabled := options["approve_workflows"]) == "all" else enabled)]
    return [name for name in listed if not _listed(ctx, [name], everything)]


def stem(words: str) -> str:
    """请假 for 请假单 or 请假申请."""
    return _PAPERWORK.sub("", words)


def ref(family: Row) -> Ref:
    return Ref(KIND, str(family["id"]), family["name"])


def _matching(ctx: Context, words: str, among: list[Row]) -> list[Row]:
    return names.matching(ctx, _as_listed(ctx, words, among), among)


def _as_listed(ctx: Context, words: str, among: list[Row]) -> str:
    return words if names.matching(ctx, words, among) or not names.matching(ctx, stem(words), among) else stem(words)


def _listed(ctx: Context, listed: Iterable[str], among: list[Row]) -> list[Row]:
    """A setting names a workflow in whole, or by an alias."""
    aliases = ctx.options("e9")["aliases"]
    wanted = {spelling for name in listed for spelling in (name, aliases.get(name, name))}
    return [family for family in among if family["names"] & wanted]


def _refuse_if_closed(ctx: Context, found: list[Row], everything: list[Row]) -> list[Row]:
    closed = {family["id"] for family in _listed(ctx, ctx.options("e9")["closed_workflows"], everything)}
    if remaining := [family for family in found if family["id"] not in closed]:
        return remaining
    raise SkillError(f"“{escape(found[0]['name'])}”没有对小办开放，请到 OA 里查看和办理。", "forbidden")
