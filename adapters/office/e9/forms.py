"""How E9's forms are built: their fields, tables and options, and what each node shows of them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from adapters.access import read_only
from adapters.errors import DeclinedError
from adapters.markup import plain_text
from adapters.office.asker import Asker
from adapters.office.e9.asking import query
from adapters.office.e9_fields import CHOICE, Field, Option
from adapters.sql import Database, Row

_FIELDS = """
SELECT f.id, f.fieldname, f.fieldhtmltype, f.type, f.fielddbtype, f.viewtype, f.detailtable, f.pubchoiceid,
       b.detailtablename, l.labelname, i.indexdesc
FROM workflow_billfield f
JOIN workflow_bill b ON b.id = f.billid
LEFT JOIN htmllabelinfo l ON l.indexid = f.fieldlabel AND l.languageid = 7
LEFT JOIN htmllabelindex i ON i.id = f.fieldlabel
WHERE f.billid = :form
ORDER BY f.viewtype, f.dsporder, f.id
"""
_DETAILS = "SELECT d.tablename, d.title FROM workflow_billdetailtable d WHERE d.billid = :form ORDER BY d.orderid, d.id"
_OPTIONS = """
SELECT s.fieldid, s.selectvalue, s.selectname, s.cancel FROM workflow_selectitem s
WHERE s.fieldid IN :fields AND s.isbill = 1 ORDER BY s.listorder, s.id
"""
_SHARED_OPTIONS = (
    "SELECT d.mainid, d.name, d.cancel FROM mode_selectitempagedetail d WHERE d.mainid IN :lists ORDER BY d.id"
)
_TABLES = """
SELECT b.tablename, COALESCE(NULLIF(b.detailkeyfield, ''), 'mainid') AS detailkey
FROM workflow_bill b WHERE b.id = :form
"""
_AT_NODE = "SELECT f.fieldid, f.isview, f.isedit, f.ismandatory FROM workflow_nodeform f WHERE f.nodeid = :node"
_START = "SELECT f.nodeid FROM workflow_flownode f WHERE f.workflowid = :workflow AND f.nodetype = '0'"


@dataclass(frozen=True)
class Rules:
    """The ids of fields. One with no row for the node is hidden, so an ad-hoc node shows nothing."""

    shown: set[int]
    editable: set[int]
    required: set[int]


class E9Forms:
    def __init__(self, database: Database) -> None:
        self._database = database

    @read_only
    def fields(self, asker: Asker, form_id: int) -> list[Field]:
        """Every field of a form in `workflow_bill`, in display order, the main table's first."""
        found: list[Field] = []
        uses: Counter[tuple[str, str]] = Counter()
        for row in {row["id"]: row for row in query(self._database, asker, _FIELDS, form=form_id)}.values():
            detail = (row["detailtable"] or row["detailtablename"] or "").lower() if row["viewtype"] == 1 else ""
            label = plain_text(row["labelname"] or row["indexdesc"]) or "未命名字段"
            uses[detail, label] += 1
            label += f"（{uses[detail, label]}）" if uses[detail, label] > 1 else ""
            typed = (str(row["fieldhtmltype"]), int(row["type"] or 0), row["fielddbtype"] or "")
            found.append(Field(row["id"], row["fieldname"].lower(), label, *typed, detail, row["pubchoiceid"]))
        return found

    @read_only
    def detail_titles(self, asker: Asker, form_id: int, of: Iterable[Field]) -> dict[str, str]:
        """The title of each detail table that has one of these fields, by the table's name."""
        rows = query(self._database, asker, _DETAILS, form=form_id)
        titles = {row["tablename"].lower(): row["title"] for row in rows}
        shown = dict.fromkeys(field.detail_table for field in of if field.detail_table)
        tables = [*(name for name in titles if name in shown), *(name for name in shown if name not in titles)]
        said = [titles.get(name) for name in tables]
        return {
            name: title if title and said.count(title) == 1 else f"{title or '明细'}{number}"
            for number, (name, title) in enumerate(zip(tables, said, strict=True), start=1)
        }

    @read_only
    def options(self, asker: Asker, of: Iterable[Field]) -> dict[int, list[Option]]:
        """Each choice field's options by its id. Retired ones are included, since old data still holds them."""
        choices = [field for field in of if field.control == CHOICE]
        found: dict[int, list[Option]] = {field.id: [] for field in choices}
        for row in query(self._database, asker, _OPTIONS, fields=list(found)) if found else []:
            option = Option(str(row["selectvalue"]), row["selectname"] or "", str(row["cancel"]) == "1")
            found[row["fieldid"]].append(option)
        if shared := [field for field in choices if field.shared_list and not found[field.id]]:
            items = query(self._database, asker, _SHARED_OPTIONS, lists=[field.shared_list for field in shared])
            for field in shared:  # what is stored is the position in the list
                listed = enumerate(row for row in items if row["mainid"] == field.shared_list)
                found[field.id] = [Option(str(place), row["name"], str(row["cancel"]) == "1") for place, row in listed]
        return found

    @read_only
    def rules(self, asker: Asker, node: int) -> Rules:
        rows = query(self._database, asker, _AT_NODE, node=node)

        def having(*columns: str) -> set[int]:
            return {row["fieldid"] for row in rows if any(row[column] == "1" for column in columns)}

        return Rules(having("isview"), having("isedit", "ismandatory"), having("ismandatory"))

    @read_only
    def start_node(self, asker: Asker, workflow_id: int) -> int:
        return next((int(row["nodeid"]) for row in query(self._database, asker, _START, workflow=workflow_id)), 0)

    @read_only
    def tables(self, asker: Asker, form_id: int) -> Row:
        """The main `tablename`, if it has one, and the `detailkey` by which detail rows point at its rows."""
        return next(iter(query(self._database, asker, _TABLES, form=form_id)), {"tablename": None})

    def rows(self, asker: Asker, table: str, key: str, value: int) -> list[Row]:
        """Whatever the asker's rights, so only for a request that they have been found to have a part in."""
        sql = f"SELECT * FROM {identifier(table)} t WHERE t.{identifier(key)} = :value ORDER BY t.id"
        return query(self._database, asker, sql, value=value)


def is_identifier(name: str | None) -> bool:
    return bool(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name or ""))


def identifier(name: str | None) -> str:
    """A table or column named by E9's metadata, which must be no more than a name."""
    if not is_identifier(name):
        raise DeclinedError("这张表单的设置我读不懂，请在 OA 里查看。", "not_configured")
    return str(name)
