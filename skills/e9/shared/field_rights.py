"""Which of a request's fields a person may see: those that E9 shows at their node, less those that are closed."""

from bot.sdk import Context, e9_fields
from skills.e9.shared import rights
from skills.e9.shared.sql import Row


def is_legacy(workflow: Row) -> bool:
    """Its `formid` then means nothing in workflow_bill, even where a row there has that id."""
    return bool(workflow["isbill"] != "1")


def at_node(ctx: Context, workflow_id: int, form_id: int, node: int) -> list[e9_fields.Field]:
    shown = ctx.connection("e9_forms").rules(ctx.asker, node).shown
    return [field for field in rights.open_fields(ctx, form_id, workflow_id) if field.id in shown]


def start_node(ctx: Context, workflow_id: int) -> int:
    return int(ctx.connection("e9_forms").start_node(ctx.asker, workflow_id))
