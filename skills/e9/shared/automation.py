"""What E9's page does to a form as it is filled in. Column totals we can do ourselves; the rest needs the page."""

import re
from decimal import Decimal

from bot.sdk import Context
from skills.e9.shared import form_input, forms
from skills.e9.shared.field_rights import View
from skills.e9.shared.form_input import Entry
from skills.e9.shared.forms import Field
from skills.e9.shared.sql import Row, query

# None of this runs when a request comes in through the API, so the draft would be wrong.
_AUTOMATION = """
SELECT 'linkage' AS kind FROM workflow_datainput_entry e WHERE e.workflowid = :workflow
UNION SELECT 'linkage' AS kind FROM workflow_viewattrlinkage v WHERE v.workflowid = :workflow AND v.nodeid = :node
UNION SELECT 'formula' AS kind FROM workflow_nodefieldattr a WHERE a.nodeid = :node
"""
_SUMS = "SELECT d.rowcalstr, d.maincalstr FROM workflow_formdetailinfo d WHERE d.formid = :form"
ONLY_ON_THE_PAGE = "带有{}，只有在 OA 页面上才会生效"
_COLUMN_SUM = re.compile(r"mainfield_(\d+)=detailfield_(\d+)")


def of_form(ctx: Context, workflow: Row, node: int, view: View) -> tuple[dict[Field, Field], str]:
    """Each field that is the total of a column, with that column, and why the rest needs E9's page, if it does."""
    kinds = {row["kind"] for row in query(ctx, _AUTOMATION, workflow=workflow["id"], node=node)}
    numbers = {str(field.id): field for field in view.fields if field.is_number}
    sums = {}
    for row in query(ctx, _SUMS, form=workflow["formid"]):
        for rule in filter(None, f"{row['rowcalstr'] or ''};{row['maincalstr'] or ''}".split(";")):
            if (found := _COLUMN_SUM.fullmatch(rule.strip())) and numbers.keys() >= set(found.groups()):
                sums[numbers[found[1]]] = numbers[found[2]]
            else:
                kinds.add("formula")
    named = {"字段联动": "linkage" in kinds, "计算公式": "formula" in kinds, "页面脚本": workflow["custompage"]}
    present = "、".join(name for name, there in named.items() if there)
    return sums, present and ONLY_ON_THE_PAGE.format(present)


def add_up(ctx: Context, sums: dict[Field, Field], cells: list[Entry], entered: dict[Field, Entry]) -> bool:
    """Enters each column's total, as E9's page would. False if a total was given that its rows do not make."""
    for total, column in sums.items():
        parts = [entry.stored for entry in cells if entry.field == column and entry.stored]
        amount = sum((Decimal(part.replace(",", "")) for part in parts), Decimal(0))
        if total in entered and forms.number(entered[total].stored) != float(amount):
            return False
        if parts:
            (entered[total],) = form_input.entries(ctx, {total.label: amount}, [total], {})
    return True
