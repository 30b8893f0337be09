import re
from collections.abc import Iterator
from typing import Any

from bot.sdk import Context, Result, SkillError, e9_fields, escape
from skills.e9.shared import browsers, field_rights, forms, workflows
from skills.e9.shared.sql import Row
from skills.office.shared.listing import cut, listing

_FIELD = re.compile(r"(?:main|detail)?field_?(\d+)|\$(\d+)\$")
_SUMS = {"rowcalstr": ("行规则", ""), "colcalstr": ("列合计", "求和"), "maincalstr": ("合计到主表", "的合计")}
_FORMULAS = {"1": "SQL 取值", "2": "数值计算", "3": "日期计算"}

Labels = dict[str, str]  # by the field's id


def prepare(ctx: Context, workflow: str, page: int) -> Row:
    found = workflows.named(ctx, workflow)
    if field_rights.is_legacy(found):
        raise SkillError(f"“{escape(found['name'])}”用的是旧版表单，我读不了，请到 OA 里查看。", "legacy_form")
    return {"found": found, "workflow_id": found["id"], "form_id": found["formid"]}


def handle(steps: dict[str, Any], ctx: Context, workflow: str, page: int) -> Result:
    found = steps["prepared"]["found"]
    fields = forms.fields(ctx, found["formid"])
    labels = {str(field.id): field.label for field in fields}
    rules = [*_lookups(steps, labels), *_switches(ctx, steps["switches"], fields, labels), *_formulas(steps, labels)]
    shown = cut([dict(zip(("类别", "规则", "节点"), rule, strict=True)) for rule in rules], page)
    name = f"“{escape(found['name'])}”"
    return listing(shown, shown.rows, f"{name}有 {{total}} 条联动和公式", f"{name}没有字段联动，也没有公式")


def _lookups(steps: dict[str, Any], labels: Labels) -> Iterator[tuple[str, str, str]]:
    for trigger in steps["triggers"]:
        transfers = [row for row in steps["transfers"] if row["entryid"] == trigger["id"]]
        by, into = (
            "、".join(_labelled(row["pagefieldname"], labels) for row in transfers if str(row["type"]) == role)
            for role in "12"
        )
        outside = "到外部数据源" if any(row["datasourcename"] for row in transfers) else ""
        rule = f"{_labelled(trigger['triggerfieldname'], labels)}改变时，{by and f'按{by}'}{outside}查询，带出{into}"
        yield "字段联动", "：".join(filter(None, [trigger["triggername"], rule])), ""


def _switches(
    ctx: Context, switches: list[Row], fields: list[e9_fields.Field], labels: Labels
) -> Iterator[tuple[str, str, str]]:
    options = forms.options(ctx, fields)
    for row in switches:
        # Each id may carry a suffix, such as _0.
        chooser, *changed = re.findall(r"(?<![_\d])\d+", f"{row['selectfieldid'] or 0},{row['changefieldids']}")
        names = {option.value: option.name for option in options.get(int(chooser), [])}
        value = names.get(str(row["selectfieldvalue"]), row["selectfieldvalue"])
        affected = "、".join(_label(field, labels) for field in changed)
        yield (
            "显示属性联动",
            f"{_label(chooser, labels)}选“{value}”时，改变{affected}的显示或必填",
            row["nodename"] or "",
        )


def _formulas(steps: dict[str, Any], labels: Labels) -> Iterator[tuple[str, str, str]]:
    for row in steps["formulas"]:
        kind = str(row["caltype"])
        # SQL would name tables and columns, so it is left to E9's own page.
        formula = _labelled(row["attrcontent"], labels) if kind in ("2", "3") else browsers.ONLY_IN_OA
        yield _FORMULAS.get(kind, "字段属性"), f"{_label(row['fieldid'], labels)} = {formula}", row["nodename"] or ""
    for row in steps["sums"]:
        for column, (kind, ending) in _SUMS.items():
            for rule in filter(None, (row[column] or "").split(";")):
                yield kind, _labelled(rule, labels) + ending, ""


def _labelled(text: str | None, labels: Labels) -> str:
    return _FIELD.sub(lambda field: _label(field[1] or field[2], labels), text or "")


def _label(field_id: object, labels: Labels) -> str:
    return f"“{labels.get(str(field_id), '已删除的字段')}”"
