"""What E9's forms hold, as E9 displays it. The number of queries depends on the form alone."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

from adapters.access import read_only
from adapters.errors import DeclinedError
from adapters.markup import plain_text
from adapters.office.approvals import Contents
from adapters.office.asker import Asker
from adapters.office.e9 import browsers
from adapters.office.e9.asking import query
from adapters.office.e9.forms import E9Forms
from adapters.office.e9_fields import ATTACHMENT, BROWSER, MEMO, TICK, Field, items
from adapters.sql import Database, Row

_INTEGER = 2  # workflow_billfield.type of a line

# Table names are case-sensitive on some servers, and a field may spell its table's in another way.
_DETAIL_TABLES = """
SELECT d.tablename FROM workflow_billdetailtable d WHERE d.billid = :form AND LOWER(d.tablename) IN :shown
UNION
SELECT b.detailtablename FROM workflow_bill b WHERE b.id = :form AND LOWER(b.detailtablename) IN :shown
"""


class E9Values:
    def __init__(self, database: Database, closed: Callable[[Asker], list[int]]) -> None:
        """`closed` gives the workflows whose requests are not named, where a field points at one."""
        self._database = database
        self._forms = E9Forms(database)
        self._closed = closed

    @read_only
    def contents(self, asker: Asker, request: Row) -> Contents:
        """The fields that E9 shows at the asker's own latest node."""
        form_id = request["formid"]
        if request["isbill"] != "1":
            raise DeclinedError("用的是旧版表单，我读不了，请到 OA 里查看。", "legacy_form")
        shown = self._forms.rules(asker, request["nodeid"]).shown
        fields = [field for field in self._forms.fields(asker, form_id) if field.id in shown]
        titles = self._forms.detail_titles(asker, form_id, fields)
        form = self._forms.tables(asker, form_id)
        main = (
            self._forms.rows(asker, form["tablename"], "requestid", request["requestid"])[:1]
            if form["tablename"]
            else []
        )
        if not main:
            raise DeclinedError("还没有表单数据。", "empty_form")
        stored = {
            row["tablename"].lower(): self._forms.rows(asker, row["tablename"], form["detailkey"], main[0]["id"])
            for row in (
                query(self._database, asker, _DETAIL_TABLES, form=form_id, shown=list(titles)) if titles else []
            )
        }

        def decoded(table: str, rows: list[Row]) -> list[Row]:
            return self.decode(asker, [field for field in fields if field.detail_table == table], rows)

        tables = {title: decoded(name, stored.get(name, [])) for name, title in titles.items()}
        return Contents(decoded("", main)[0], tables)

    @read_only
    def decode(self, asker: Asker, of: Sequence[Field], rows: Sequence[Row]) -> list[Row]:
        """`rows` of one table as `{label: display value}`. Numbers stay numbers, and what is empty is ''."""
        options = self._forms.options(asker, of)
        names = {field: {each.value: each.name for each in listed} for field, listed in options.items()}
        browsing = [field for field in of if field.control == BROWSER]
        custom = browsers.custom_sources(self._database, asker, {field.stored_as for field in browsing})
        sources = {
            field: source
            for field in browsing
            if (source := browsers.SOURCES.get(field.kind) or custom.get(field.stored_as))
        }
        wanted: dict[browsers.Source, set[str]] = defaultdict(set)
        for field, source in sources.items():
            wanted[source].update(item for row in rows for item in items(row.get(field.column)))
        found = {
            source: browsers.names(self._database, asker, source, ids, self._closed) for source, ids in wanted.items()
        }
        names |= {field.id: found[source] for field, source in sources.items()}
        return [
            {field.label: _displayed(field, row.get(field.column), names.get(field.id)) for field in of} for row in rows
        ]

    @read_only
    def names(self, asker: Asker, browser: int, ids: Collection[object]) -> dict[str, str]:
        return browsers.names(self._database, asker, browsers.SOURCES[browser], ids, self._closed)


def _displayed(field: Field, stored: Any, names: dict[str, str] | None) -> Any:
    if field.control == TICK:
        return "是" if str(stored) == "1" else "否"
    if stored is None or stored == "":
        return ""
    if names is not None:  # a browser that was cleared may hold 0
        chosen = [item for item in items(stored) if item in names or item not in ("0", "-1")]
        return "、".join(names.get(item, "（已删除）") for item in chosen)
    digits = str(stored).replace(",", "")
    if field.is_number and re.fullmatch(r"-?(\d{1,30}(\.\d*)?|\.\d+)", digits):
        amount = float(digits)
        return int(amount) if field.kind == _INTEGER and amount.is_integer() else amount
    if field.control == ATTACHMENT:
        return f"{len(items(stored))} 个附件"
    if field.control == BROWSER and field.kind not in browsers.LITERAL and re.fullmatch(r"[\d,_-]+", str(stored)):
        return browsers.ONLY_IN_OA  # ids into a table that we do not know
    return plain_text(stored) if field.control == MEMO else str(stored)
