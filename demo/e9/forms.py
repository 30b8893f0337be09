"""Declaring a form: its tables, and the metadata by which E9 finds and decodes them.

A `Form` declares tables, so it is made once, at module level. `add_form` then registers it in each company.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from demo.e9 import schema
from demo.e9.rows import Rows

# fieldhtmltype, type and fielddbtype
Kind = tuple[str, int, str]

TEXT: Kind = ("1", 1, "varchar(200)")
INTEGER: Kind = ("1", 2, "int")
DECIMAL: Kind = ("1", 3, "decimal(15,2)")
AMOUNT_WITH_COMMAS: Kind = ("1", 5, "varchar(30)")
MEMO: Kind = ("2", 1, "text")
PERSON: Kind = ("3", 1, "int")
PEOPLE: Kind = ("3", 17, "text")
DATE: Kind = ("3", 2, "char(10)")
TIME: Kind = ("3", 19, "char(5)")
DEPARTMENT: Kind = ("3", 4, "int")
REQUEST: Kind = ("3", 16, "int")
TICK: Kind = ("4", 1, "char(1)")
CHOICE: Kind = ("5", 1, "int")
CHOICES: Kind = ("5", 2, "text")
ATTACHMENTS: Kind = ("6", 1, "text")

_FIRST_FIELD_ID = 6001


@dataclass(frozen=True)
class Field:
    column: str
    label: str
    kind: Kind = TEXT
    options: Mapping[int, str] = field(default_factory=dict)  # by stored value, in display order
    retired: Sequence[int] = ()
    shared_list: int | None = None  # mode_selectitempagedetail.mainid
    required: bool = False


class Form:
    """`ints` and `texts` are the main table's columns that are no fields. `details` has each detail's title."""

    def __init__(
        self,
        form_id: int,
        title: str,
        fields: Sequence[Field],
        details: Mapping[str, Sequence[Field]] | None = None,
        table_name: str = "",
        ints: str = "requestid",
        texts: str = "",
    ) -> None:
        self.id, self.title, self.fields, self.details = form_id, title, fields, details or {}
        self.table = _table(table_name or f"formtable_main_{-form_id}", fields, ints, texts)
        self.detail_tables = {
            name: _table(f"{self.table.name}_dt{number}", columns, "mainid")
            for number, (name, columns) in enumerate(self.details.items(), start=1)
        }


def add_form(rows: Rows, form: Form) -> dict[str, int]:
    """Returns each field's id by its label."""
    label = _add_label(rows, form.id, form.title)
    rows.add(schema.workflow_bill, id=form.id, namelabel=label, tablename=form.table.name)
    ids = {each.label: _add_field(rows, form, each, None) for each in form.fields}
    for order, (title, table) in enumerate(form.detail_tables.items(), start=1):
        rows.add(schema.workflow_billdetailtable, billid=form.id, tablename=table.name, title=title, orderid=order)
        ids = {each.label: _add_field(rows, form, each, table.name) for each in form.details[title]} | ids
    return ids


def _table(name: str, fields: Sequence[Field], ints: str, texts: str = "") -> sa.Table:
    def columns(*stored_as: str) -> str:
        return " ".join(each.column for each in fields if each.kind[2].startswith(stored_as))

    texts = f"{texts} {columns('varchar', 'char', 'browser')}"
    index = " ".join({"requestid", "mainid"}.intersection(ints.split()))
    return schema.table(name, "id", f"{ints} {columns('int')}", texts, columns("text"), columns("decimal"), index)


def _add_field(rows: Rows, form: Form, each: Field, detail_table: str | None) -> int:
    field_id = _FIRST_FIELD_ID + len(rows.of(schema.workflow_billfield))
    rows.add(
        schema.workflow_billfield,
        id=field_id,
        billid=form.id,
        fieldname=each.column,
        fieldlabel=_add_label(rows, -field_id, each.label),
        fieldhtmltype=each.kind[0],
        type=each.kind[1],
        fielddbtype=each.kind[2],
        viewtype=int(detail_table is not None),
        detailtable=detail_table,
        dsporder=field_id,
        pubchoiceid=each.shared_list,
    )
    for order, (value, name) in enumerate(each.options.items()):
        option = {"selectvalue": value, "selectname": name, "cancel": "1" if value in each.retired else None}
        rows.add(schema.workflow_selectitem, fieldid=field_id, isbill=1, listorder=order, **option)
    return field_id


def _add_label(rows: Rows, label_id: int, text: str) -> int:
    rows.add(schema.htmllabelindex, id=label_id, indexdesc=text)
    for language in (7, 9):
        rows.add(schema.htmllabelinfo, indexid=label_id, languageid=language, labelname=text)
    return label_id
