"""Which of a request's fields a person may see: those that E9 shows at their node, less those that are closed."""

from dataclasses import dataclass

from bot.sdk import Context
from skills.e9.shared import forms, rights
from skills.e9.shared.sql import Row, query

_AT_NODE = "SELECT f.fieldid, f.isview, f.isedit, f.ismandatory FROM workflow_nodeform f WHERE f.nodeid = :node"
_START = "SELECT f.nodeid FROM workflow_flownode f WHERE f.workflowid = :workflow AND f.nodetype = '0'"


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
    rules = query(ctx, _AT_NODE, node=node)

    def having(*columns: str) -> set[int]:
        return {row["fieldid"] for row in rules if any(row[column] == "1" for column in columns)}

    shown = having("isview")
    fields = [field for field in rights.open_fields(ctx, form_id, workflow_id) if field.id in shown]
    return View(fields, having("isedit", "ismandatory"), having("ismandatory"))


def start_node(ctx: Context, workflow_id: int) -> int:
    return next((int(row["nodeid"]) for row in query(ctx, _START, workflow=workflow_id)), 0)
