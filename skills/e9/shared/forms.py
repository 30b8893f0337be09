"""A form's fields, and its stored values as E9 displays them. The number of queries depends on the form alone."""

from collections.abc import Iterable, Sequence
from typing import Any

from bot.sdk import Context, e9_fields, plain_text
from skills.e9.shared.sql import Row
from skills.office.shared.listing import as_text, as_texts

__all__ = ["as_text", "as_texts", "plain_text"]


def fields(ctx: Context, form_id: int) -> list[e9_fields.Field]:
    """Every field of a form in `workflow_bill`, in display order, the main table's first."""
    return list(ctx.connection("e9_forms").fields(ctx.asker, form_id))


def detail_titles(ctx: Context, form_id: int, of: Iterable[e9_fields.Field]) -> dict[str, str]:
    """The title of each detail table that has one of these fields, by the table's name."""
    return dict(ctx.connection("e9_forms").detail_titles(ctx.asker, form_id, of))


def options(ctx: Context, of: Iterable[e9_fields.Field]) -> dict[int, list[e9_fields.Option]]:
    """Each choice field's options by its id. Retired ones are included, since old data still holds them."""
    return dict(ctx.connection("e9_forms").options(ctx.asker, of))


def decode(ctx: Context, of: Sequence[e9_fields.Field], rows: Sequence[Row]) -> list[dict[str, Any]]:
    """`rows` of one table as `{label: display value}`. Numbers stay numbers, and what is empty is ''."""
    return list(ctx.connection("e9_values").decode(ctx.asker, of, rows))
