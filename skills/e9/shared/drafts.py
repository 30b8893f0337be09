"""A new request as the asker described it, checked against the form at its start node."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.sdk import Context, FieldRole, File, Form, FormField, NeedsInput, SkillError, escape, fault_in, fill_form, link
from skills.e9.shared import automation, browsers, field_rights, form_input, forms, links, names, workflows
from skills.e9.shared.field_rights import View
from skills.e9.shared.form_input import Entry
from skills.e9.shared.forms import Field
from skills.e9.shared.sql import Row, query

_COLLEAGUES = f"SELECT DISTINCT h.lastname FROM hrmresource h WHERE {names.EMPLOYED} AND h.lastname IN :names"
_LONGEST_LIST = 1000  # Oracle takes no more after IN
_MOST_FILES, _MOST_MB = 30, 8
_APPLICANT = re.compile("(?:申请|发起|填[表报]|报销|请假|出差|创建)人|姓名")
_OWN_DEPARTMENT = re.compile("(?:申请人?|发起|所[在属])?部门")
_TODAY = re.compile("(?:申请|发起|填[表报]|创建)日期")
_NO_FORM = Form("", [])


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
    question: NeedsInput | None = None  # what to ask before it is saved
    form: Form = _NO_FORM
    file_field: Field | None = None  # where attachments go
    files: Sequence[File] = ()

    def with_files(self, files: Sequence[File]) -> "Draft":
        """Raises SkillError if the form has no place for them, or they are too many or too large."""
        if not files:
            return self
        if not self.file_field:
            raise SkillError(f"“{escape(self.workflow['name'])}”的表单没有附件栏，附不了文件。", "no_attachments")
        if len(files) > _MOST_FILES or sum(len(file.content) for file in files) > _MOST_MB * 2**20:
            raise SkillError(f"附件太多了：一张单子最多 {_MOST_FILES} 个，一共 {_MOST_MB} MB。", "too_large")
        return replace(self, files=files, missing=[label for label in self.missing if label != self.file_field.label])

    def entry(self, role: FieldRole, kinds: Container[str] = ("number",)) -> Entry | None:
        """What was entered for the main table's field that has this role, and is of one of these kinds."""
        labels = [field.label for field in self.form.having(role) if field.kind in kinds]
        return next((entry for entry in self.main if entry.field.label in labels and entry.stored), None)

    @property
    def applicant(self) -> Entry | None:
        return next((entry for entry in self.main if _is_the_applicant(entry.field)), None)

    def frozen(self) -> dict[str, Any]:
        """Arguments that give this draft on any day, in any conversation."""

        def exactly(entries: list[Entry]) -> dict[str, str]:
            return {
                entry.field.label: entry.exact or entry.shown
                for entry in entries
                if entry.shown and not entry.automatic
            }

        given = {"fields": exactly(self.main), "details": [exactly(line.entries) for line in self.lines]}
        return {"workflow": self.workflow["name"], "title": self.title, **given}

    def values(self) -> Iterator[tuple[str, str]]:
        for entry in self.main:
            yield entry.field.label, _noted(entry, self)
        for line in self.lines:
            yield line.name, "，".join(f"{entry.field.label} {_noted(entry, self)}" for entry in line.entries)
        if self.file_field and self.files:
            yield self.file_field.label, "、".join(file.name for file in self.files)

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
    workflow: Row,
    title: str | None = None,
    fields: dict[str, Any] | None = None,
    details: list[dict[str, Any]] | None = None,
    text: str | None = None,
) -> Draft:
    """With `fields` or `details` and no `text`, nothing is asked for but a value that cannot be right."""
    if workflow["isvalid"] != "1":
        raise SkillError(f"“{escape(workflow['name'])}”已经停用，不能再发起。")
    title = title or f"{workflow['name']}-{ctx.asker.name}-{ctx.now.date()}"
    if field_rights.is_legacy(workflow):
        return _as_said(workflow, title, {**(fields or {}), "内容": text}, details or [])
    node = field_rights.start_node(ctx, workflow["id"])
    view = field_rights.at_node(ctx, workflow["id"], workflow["formid"], node)
    sums, by_hand_because = automation.of_form(ctx, workflow, node, view)
    view = replace(view, editable=view.editable | {total.id for total in sums})
    editable = [field for field in view.of_table() if field.id in view.editable]
    options = forms.options(ctx, view.fields)
    known = {entry.field: replace(entry, automatic=True) for entry in _known(ctx, view)}
    form = _form(ctx, workflow, view, options, known)

    question, converses = None, bool(text) or (fields is None and details is None)
    if converses:
        given = {label: form_input.as_words(value) for label, value in (fields or {}).items()}
        filled = fill_form(text or "", form, ctx.now, _colleagues(ctx, text or "", form), given)
        fields, details, question = filled.values, details or [*filled.rows], filled.question
    lines = _lines(ctx, workflow["formid"], view, details or [], options)
    entered = known | {
        entry.field: entry for entry in form_input.entries(ctx, fields or {}, editable, options, converses)
    }
    if not automation.add_up(ctx, sums, [entry for line in lines for entry in line.entries], entered):
        by_hand_because = by_hand_because or automation.ONLY_ON_THE_PAGE.format("计算公式")
    main = [entered[field] for field in view.fields if field in entered]
    if not stored(main) and editable:  # E9 refuses a request with no main data at all
        main.append(Entry(next((field for field in editable if field not in entered), editable[0]), "", ""))
    held = {entry.field for entry in main if entry.stored}
    missing = [field.label for field in view.of_table() if field.id in view.required and field not in held]
    missing += [f"{line.name} 的{field.label}" for line in lines for field in _left_out(line, view)]
    if fault := fault_in(form, {entry.field.label: entry.shown for entry in main}):
        raise NeedsInput(escape(fault.text), "text", label=fault.label)
    asked = NeedsInput(escape(question.text), "text", question.options, question.label) if question else None
    if asked and question and question.is_about_a_fault:
        raise asked
    for_files = [field for field in editable if field.control == forms.ATTACHMENT]
    file_field = min(for_files, key=lambda field: field.id not in view.required, default=None)
    return Draft(workflow, title, main, lines, missing, by_hand_because, asked, form, file_field)


def _left_out(line: Line, view: View) -> list[Field]:
    held = {entry.field for entry in line.entries if entry.stored}
    return [field for field in view.of_table(line.table) if field.id in view.required and field not in held]


def _is_the_applicant(field: Field) -> bool:
    return field.source == browsers.PEOPLE and bool(_APPLICANT.fullmatch(field.label))


def _form(
    ctx: Context, workflow: Row, view: View, options: dict[int, list[forms.Option]], known: Container[Field]
) -> Form:
    """What can be filled in at the start node: the main table, and the first detail table."""

    def of_table(name: str) -> list[FormField]:
        return [
            form_input.described(field, options.get(field.id, []), field.id in view.required, field in known)
            for field in view.of_table(name)
            if field.id in view.editable
        ]

    detail = next((field.detail_table for field in view.fields if field.detail_table), None)
    return Form(workflow["name"], of_table(""), of_table(detail) if detail else [], workflows.aliases_of(ctx, workflow))


def _colleagues(ctx: Context, text: str, form: Form) -> list[str]:
    """The names of staff that stand in `text`, if the form has a place for one."""
    if not any(field.kind == "person" and not field.automatic for field in form.fields):
        return []
    runs = sorted({run for size in (2, 3, 4) for run in re.findall(rf"(?=([^\W\d]{{{size}}}))", text)})
    batches = (runs[at : at + _LONGEST_LIST] for at in range(0, len(runs), _LONGEST_LIST))
    return [row["lastname"] for batch in batches for row in query(ctx, _COLLEAGUES, names=batch)]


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
        if _is_the_applicant(field):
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
