from collections.abc import Iterator
from typing import Any

from bot.sdk import Context, Result, e9_fields, escape, people
from skills.e9.shared import forms, names, rights
from skills.e9.shared.sql import Row, query
from skills.office.shared.listing import facts

_BASIC, _PERSONAL, _WORK = -1, 1, 3  # the tabs of an HR card

_LABELS = "SELECT l.indexid, l.labelname FROM htmllabelinfo l WHERE l.indexid IN :labels AND l.languageid = 7"


def prepare(ctx: Context, person: str) -> dict[str, Any]:
    found = rights.hr_file(ctx, person)
    whole = people.is_hr(ctx.asker) or found["id"] == ctx.asker.employee_id
    return {"person_id": found["id"], "found": found, "scopes": [_BASIC, _WORK, *[_PERSONAL] * whole]}


def handle(steps: dict[str, Any], ctx: Context, person: str) -> Result:
    found, scopes = steps["prepared"]["found"], steps["prepared"]["scopes"]
    labels, closed = _labels(ctx, steps["fields"]), rights.closed_fields(ctx)
    values: Row = {}
    for scope in scopes:
        fields = [_field(row) for row in steps["fields"] if row["scopeid"] == scope and labels[row["id"]] not in closed]
        stored = [row for row in steps["stored"] if row["scopeid"] == scope]
        for field_id, value in _filled(ctx, fields, stored, steps["options"]):
            label = labels[field_id]
            values[label] = f"{values[label]}；{value}" if label in values else value
    title = f"{found['lastname']}的自定义信息"
    lines = {label: forms.as_text(value) for label, value in values.items()}
    message = facts(title, lines) if values else f"{escape(title)}还没有填写。"
    if _PERSONAL not in scopes:
        message += "\n\n“个人信息”一栏只有本人和人事可以查看。"
    rows = [{"姓名": found["lastname"]} | values] if values else []
    return Result(message, {"total": len(rows), "rows": rows}, subject=names.person_ref(found))


def _labels(ctx: Context, fields: list[Row]) -> dict[int, str]:
    """What is stored as a field's label is either text or the id of a label."""
    stored = {row["id"]: str(row["hrm_fieldlable"] or row["fieldlable"] or row["fieldlabel"] or "") for row in fields}
    texts = {label: "" for label in stored.values() if label.removeprefix("-").isdecimal()}
    if texts:
        texts |= {str(row["indexid"]): row["labelname"] for row in query(ctx, _LABELS, labels=list(map(int, texts)))}
    return {field_id: texts.get(label, label) or "未命名字段" for field_id, label in stored.items()}


def _field(row: Row) -> e9_fields.Field:
    """Labelled by its column, since two fields may have one label."""
    column = (row["fieldname"] or f"field{row['id']}").lower()
    return e9_fields.Field(
        row["id"], column, column, str(row["fieldhtmltype"]), int(row["type"] or 0), row["fielddbtype"] or ""
    )


def _filled(
    ctx: Context, fields: list[e9_fields.Field], stored: list[Row], options: list[Row]
) -> Iterator[tuple[int, Any]]:
    # These fields keep their options apart from those of forms, so choices are decoded here.
    named = {(row["fieldid"], str(row["selectvalue"])): row["selectname"] for row in options}
    decoded = forms.decode(ctx, [field for field in fields if field.control != e9_fields.CHOICE], stored)
    for row, shown in zip(stored, decoded, strict=True):
        for field in fields:
            chosen = (named.get((field.id, item), item) for item in e9_fields.items(row.get(field.column)))
            if (value := "、".join(chosen) if field.control == e9_fields.CHOICE else shown[field.label]) != "":
                yield field.id, value
