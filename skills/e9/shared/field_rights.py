"""Which of a request's fields a person may see: those that E9 shows at their node, less those that are closed."""

import re
from dataclasses import dataclass

from bot.sdk import Context
from skills.e9.shared import forms, workflows
from skills.e9.shared.sql import Row, query

_AT_NODE = "SELECT f.fieldid, f.isview, f.isedit, f.ismandatory FROM workflow_nodeform f WHERE f.nodeid = :node"
_START = "SELECT f.nodeid FROM workflow_flownode f WHERE f.workflowid = :workflow AND f.nodetype = '0'"
_DETAILS = "SELECT d.tablename, d.title FROM workflow_billdetailtable d WHERE d.billid = :form ORDER BY d.orderid, d.id"


@dataclass(frozen=True)
class View:
    """A form as it appears at one node."""

    fields: list[forms.Field]
    editable: set[int]
    required: set[int]

    def of_table(self, detail_table: str = "") -> list[forms.Field]:
        return [field for field in self.fields if field.detail_table == detail_table]


def is_legacy(workflow: Row) -> bool:
    """Its `formid` then means nothing in workflow_bill, even where a row there has that id."""
    return bool(workflow["isbill"] != "1")


def at_node(ctx: Context, workflow_id: int, form_id: int, node: int) -> View:
    """A field with no row for the node is hidden, so an ad-hoc node shows nothing."""
    rights = query(ctx, _AT_NODE, node=node)

    def having(*columns: str) -> set[int]:
        return {row["fieldid"] for row in rights if any(row[column] == "1" for column in columns)}

    shown, closed = having("isview"), _closed_labels(ctx, workflow_id)
    fields = [field for field in forms.fields(ctx, form_id) if field.id in shown and _unnumbered(field) not in closed]
    return View(fields, having("isedit", "ismandatory"), having("ismandatory"))


def start_node(ctx: Context, workflow_id: int) -> int:
    return next((int(row["nodeid"]) for row in query(ctx, _START, workflow=workflow_id)), 0)


def detail_titles(ctx: Context, form_id: int, view: View) -> dict[str, str]:
    """The title of each detail table that has a field in `view`, by the table's name."""
    titles = {row["tablename"].lower(): row["title"] for row in query(ctx, _DETAILS, form=form_id)}
    shown = dict.fromkeys(field.detail_table for field in view.fields if field.detail_table)
    tables = [*(name for name in titles if name in shown), *(name for name in shown if name not in titles)]
    said = [titles.get(name) for name in tables]
    return {
        name: title if title and said.count(title) == 1 else f"{title or '明细'}{number}"
        for number, (name, title) in enumerate(zip(tables, said, strict=True), start=1)
    }


def _closed_labels(ctx: Context, workflow_id: int) -> set[str]:
    """An entry is a label, which is then closed everywhere, or WORKFLOW/LABEL."""
    entries: list[str] = ctx.options("e9")["closed_fields"]
    qualified = [entry.rpartition("/") for entry in entries if "/" in entry]
    here = (label for name, _, label in qualified if workflow_id in workflows.listed_ids(ctx, [name]))
    return {*entries, *here}


def _unnumbered(field: forms.Field) -> str:
    return re.sub(r"（\d+）$", "", field.label)
