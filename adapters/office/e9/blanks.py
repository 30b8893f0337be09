"""A workflow's form at its start node, and how E9 stores what is entered there."""

import re
from collections.abc import Sequence
from decimal import Decimal
from html import escape as as_html

from adapters.office.asker import Asker
from adapters.office.e9 import browsers
from adapters.office.e9.asking import query
from adapters.office.e9.forms import E9Forms, Rules
from adapters.office.e9_fields import ATTACHMENT, BROWSER, CHOICE, LINE, MEMO, TICK, Field, Option
from adapters.office.filing import Blank, Control, ControlKind, Pick, Table, Template, Value, plain
from adapters.sql import Database, Row

# By workflow_billfield.type, whose meaning depends on the control.
_BROWSERS: dict[int, ControlKind] = {
    2: "date",
    19: "time",
    **dict.fromkeys((1, 17, 160, 165, 166), "person"),
    **dict.fromkeys((4, 57, 167), "department"),
}
_BROWSE_SEVERAL = (17, 57, 160, 166)
_NUMBERS, _INTEGER, _WITH_COMMAS = (2, 3, 4, 5), 2, 5
_CHOOSE_SEVERAL = 2
_KINDS: dict[str, ControlKind] = {LINE: "text", MEMO: "memo", TICK: "tick", CHOICE: "choice", ATTACHMENT: "files"}

# None of this runs when a request comes in through the API, so the request would be wrong.
_AUTOMATION = """
SELECT 'linkage' AS kind FROM workflow_datainput_entry e WHERE e.workflowid = :workflow
UNION SELECT 'linkage' AS kind FROM workflow_viewattrlinkage v WHERE v.workflowid = :workflow AND v.nodeid = :node
UNION SELECT 'formula' AS kind FROM workflow_nodefieldattr a WHERE a.nodeid = :node
"""
_SUMS = "SELECT d.rowcalstr, d.maincalstr FROM workflow_formdetailinfo d WHERE d.formid = :form"
_COLUMN_SUM = re.compile(r"mainfield_(\d+)=detailfield_(\d+)")


def blank_of(database: Database, asker: Asker, template: Template, to_fill: bool = True) -> Blank:
    workflow, forms = template.native, E9Forms(database)
    if workflow["isbill"] != "1":
        return Blank(template, by_hand_because="用的是旧版表单", is_readable=False)
    node = forms.start_node(asker, workflow["id"])
    rules = forms.rules(asker, node)
    fields = [field for field in forms.fields(asker, workflow["formid"]) if field.id in rules.shown]
    sums, by_hand_because = _automation(database, asker, workflow, node, fields) if to_fill else ({}, "")
    options = forms.options(asker, fields)

    def of_table(name: str) -> tuple[Control, ...]:
        own = (field for field in fields if field.detail_table == name)
        return tuple(_control(field, rules, options.get(field.id, []), sums.get(str(field.id), "")) for field in own)

    titles = forms.detail_titles(asker, workflow["formid"], fields)
    return Blank(
        template, of_table(""), [Table(name, titles[name], of_table(name)) for name in titles], by_hand_because
    )


def stored(control: Control, value: Value) -> str:
    field: Field = control.native
    if control.kind == "memo":  # E9 shows it as HTML
        return as_html(plain(value), quote=False).replace("\n", "<br>")
    return f"{Decimal(plain(value)):,.2f}" if control.kind == "number" and field.kind == _WITH_COMMAS else plain(value)


def _kind(field: Field) -> ControlKind:
    if field.control == BROWSER:
        return _BROWSERS.get(field.kind, "other")
    return "number" if field.control == LINE and field.kind in _NUMBERS else _KINDS.get(field.control, "other")


def _type_name(field: Field) -> str:
    if field.control == BROWSER:
        source = browsers.SOURCES.get(field.kind)
        return source.name if source else browsers.LITERAL.get(field.kind, "浏览按钮")
    return {_INTEGER: "整数", 4: "金额", _WITH_COMMAS: "金额"}.get(field.kind, "") if field.control == LINE else ""


def _control(field: Field, rules: Rules, options: list[Option], total_of: str) -> Control:
    kind, size = _kind(field), re.search(r"\((\d+)\)", field.stored_as)
    decimals = re.search(r",\s*(\d+)\)", field.stored_as)
    return Control(
        str(field.id),
        field.label,
        kind,
        required=field.id in rules.required,
        multiple=field.kind == _CHOOSE_SEVERAL if kind == "choice" else field.kind in _BROWSE_SEVERAL,
        options=tuple(Pick(option.value, option.name) for option in options if not option.retired),
        places=0 if field.kind == _INTEGER else int(decimals[1]) if decimals else 2,
        longest=int(size[1]) if size and kind == "text" else None,
        editable=field.id in rules.editable or bool(total_of),
        total_of=total_of,
        type_name=_type_name(field),
        native=field,
    )


def _automation(
    database: Database, asker: Asker, workflow: Row, node: int, fields: Sequence[Field]
) -> tuple[dict[str, str], str]:
    """Each field that is the total of a column, with that column, and why the rest needs E9's page, if it does."""
    kinds = {row["kind"] for row in query(database, asker, _AUTOMATION, workflow=workflow["id"], node=node)}
    numbers, sums = {str(field.id) for field in fields if _kind(field) == "number"}, {}
    for row in query(database, asker, _SUMS, form=workflow["formid"]):
        for rule in filter(None, f"{row['rowcalstr'] or ''};{row['maincalstr'] or ''}".split(";")):
            if (found := _COLUMN_SUM.fullmatch(rule.strip())) and numbers >= set(found.groups()):
                sums[found[1]] = found[2]
            else:
                kinds.add("formula")
    named = {"字段联动": "linkage" in kinds, "计算公式": "formula" in kinds, "页面脚本": workflow["custompage"]}
    present = "、".join(name for name, there in named.items() if there)
    return sums, present and f"带有{present}，只有在 OA 页面上才会生效"
