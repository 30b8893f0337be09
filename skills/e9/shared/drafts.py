"""A new request as the asker described it, checked against the form at its start node."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bot.sdk import Context, SkillError, escape, link
from skills.e9.shared import browsers, field_rights, form_input, forms, links, names, workflows
from skills.e9.shared.field_rights import View
from skills.e9.shared.form_input import Entry
from skills.e9.shared.sql import Row, query

# None of this runs when a request comes in through the API, so the draft would be wrong.
_AUTOMATION = """
SELECT 'linkage' AS kind FROM workflow_datainput_entry e WHERE e.workflowid = :workflow
UNION SELECT 'linkage' AS kind FROM workflow_viewattrlinkage v WHERE v.workflowid = :workflow AND v.nodeid = :node
UNION SELECT 'formula' AS kind FROM workflow_nodefieldattr a WHERE a.nodeid = :node
"""
_SUMS = "SELECT d.rowcalstr, d.colcalstr, d.maincalstr FROM workflow_formdetailinfo d WHERE d.formid = :form"
_APPLICANT = re.compile("(?:申请|发起|填[表报]|报销|请假|出差|创建)人|姓名")
_OWN_DEPARTMENT = re.compile("(?:申请人?|发起|所[在属])?部门")
_TODAY = re.compile("(?:申请|发起|填[表报]|创建)日期")


@dataclass(frozen=True)
class Line:
    table: str
    name: str  # 行程 1
    entries: list[Entry]


@dataclass(frozen=True)
class Draft:
    workflow: Row
    title: str
    main: list[Entry]
    lines: list[Line]
    missing: list[str]  # the labels of required fields that have no value to store
    by_hand_because: str  # empty if the API can save it

    def values(self) -> Iterator[tuple[str, str]]:
        for entry in self.main:
            yield entry.field.label, _noted(entry, self)
        for line in self.lines:
            yield line.name, "，".join(f"{entry.field.label} {_noted(entry, self)}" for entry in line.entries)

    def checklist(self, ctx: Context, reason: str) -> str:
        """`reason` is Markdown."""
        name = f"新建“{self.workflow['name']}”"
        items = [f"- {escape(label)}：{escape(value)}" for label, value in [("标题", self.title), *self.values()]]
        given = {entry.field.label for entry in self.main}
        items += [f"- {escape(label)}：（必填）" for label in self.missing if label not in given]
        where = link(name, links.empty_form(ctx, self.workflow["id"]))
        return f"{reason}\n\n请到 OA 里{where}，照下面填写：\n\n" + "\n".join(items)


def stored(entries: list[Entry]) -> dict[str, str]:
    return {entry.field.column: entry.stored for entry in entries if entry.stored is not None}


def described(
    ctx: Context,
    workflow: str,
    title: str | None = None,
    fields: dict[str, Any] | None = None,
    details: list[dict[str, Any]] | None = None,
    text: str | None = None,
) -> Draft:
    found = workflows.named(ctx, workflow)
    if found["isvalid"] != "1":
        raise SkillError(f"“{escape(found['name'])}”已经停用，不能再发起。")
    title = title or f"{found['name']}-{ctx.asker.name}-{ctx.now.date()}"
    if field_rights.is_legacy(found):
        return _as_said(found, title, {**(fields or {}), "内容": text}, details or [])
    node = field_rights.start_node(ctx, found["id"])
    view = field_rights.at_node(ctx, found["id"], found["formid"], node)
    editable = [field for field in view.of_table() if field.id in view.editable]
    options = forms.options(ctx, view.fields)
    given = form_input.labelled(text or "", editable) | (fields or {})
    entered = {entry.field: entry for entry in [*_known(ctx, view), *form_input.entries(ctx, given, editable, options)]}
    main = [entered[field] for field in view.fields if field in entered]
    if not stored(main) and editable:  # E9 refuses a request with no main data at all
        main.append(Entry(next((field for field in editable if field not in entered), editable[0]), "", ""))
    filled = {entry.field for entry in main if entry.stored}
    missing = [field.label for field in view.of_table() if field.id in view.required and field not in filled]
    lines = _lines(ctx, found["formid"], view, details or [], options)
    return Draft(found, title, main, lines, missing, _automation(ctx, found, node))


def _noted(entry: Entry, draft: Draft) -> str:
    return entry.shown + ("（要在 OA 里填）" if entry.stored is None and not draft.by_hand_because else "")


def _as_said(workflow: Row, title: str, given: Row, details: list[Row]) -> Draft:
    def unchecked(values: Row) -> list[Entry]:
        return [Entry(forms.Field(0, "", label, "", 0), str(value), None) for label, value in values.items() if value]

    lines = [Line("", f"明细 {number}", unchecked(row)) for number, row in enumerate(details, start=1)]
    return Draft(workflow, title, unchecked(given), lines, [], "用的是旧版表单")


def _known(ctx: Context, view: View) -> Iterator[Entry]:
    """What E9's page would fill in by itself: the applicant, their department and the date."""
    me, today = names.me(ctx), ctx.now.date().isoformat()
    for field in view.of_table():
        if field.source == browsers.PEOPLE and _APPLICANT.fullmatch(field.label):
            yield Entry(field, me["lastname"], str(me["id"]))
        elif field.source == browsers.DEPARTMENTS and _OWN_DEPARTMENT.fullmatch(field.label) and me["departmentname"]:
            yield Entry(field, me["departmentname"], str(me["departmentid"]))
        elif (field.control, field.kind) == (forms.BROWSER, forms.DATE) and _TODAY.fullmatch(field.label):
            yield Entry(field, today, today)


def _lines(
    ctx: Context, form_id: int, view: View, rows: list[Row], options: dict[int, list[forms.Option]]
) -> list[Line]:
    """Each row goes to the detail table that has most of its labels."""
    titles = forms.detail_titles(ctx, form_id, view.fields)
    editable = {name: [field for field in view.of_table(name) if field.id in view.editable] for name in titles}
    if rows and not titles:
        raise SkillError("这张表单没有可以填写的明细。", "invalid_arguments")
    lines: list[Line] = []
    for row in rows:
        name = max(titles, key=lambda name: sum(bool(form_input.field_named(label, editable[name])) for label in row))
        if entries := form_input.entries(ctx, row, editable[name], options):
            lines.append(Line(name, f"{titles[name]} {sum(line.table == name for line in lines) + 1}", entries))
    return lines


def _automation(ctx: Context, workflow: Row, node: int) -> str:
    kinds = {row["kind"] for row in query(ctx, _AUTOMATION, workflow=workflow["id"], node=node)}
    sums = any(rule for row in query(ctx, _SUMS, form=workflow["formid"]) for rule in row.values())
    found = {"字段联动": "linkage" in kinds, "计算公式": "formula" in kinds or sums, "页面脚本": workflow["custompage"]}
    present = "、".join(name for name, there in found.items() if there)
    return present and f"带有{present}，只有在 OA 页面上才会生效"
