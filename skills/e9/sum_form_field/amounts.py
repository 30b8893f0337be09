"""Reading one figure from many requests, as exact decimals."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from bot.sdk import Context, SkillError
from skills.e9.shared import workflows
from skills.e9.shared.sql import Row, identifier, query
from skills.e9.sum_form_field.choosing import Figure

MOST_ROWS = 50_000

_NUMBER = re.compile(r"[-+]?(\d{1,20}(\.\d*)?|\.\d+)(e-\d\d)?")

_ROWS = """
SELECT v.requestid, v.nodeid, v.createdate, v.currentnodetype, h.id AS person, h.lastname, h.departmentid, {columns}
FROM (SELECT r.requestid, o.nodeid, r.creater, r.creatertype, r.createdate, r.currentnodetype {visible}) v
LEFT JOIN hrmresource h ON h.id = v.creater AND v.creatertype = 0
JOIN {table} m ON m.requestid = v.requestid {detail}
LIMIT {limit}
"""


@dataclass
class Amounts:
    lines: list[Row] = field(default_factory=list)  # each with its `amount` and `type`
    hidden: set[int] = field(default_factory=set)  # requests in which the asker may not see the figure
    unreadable: set[int] = field(default_factory=set)  # requests in which it is no number


def read(ctx: Context, figures: Sequence[Figure], tests: Sequence[str], params: dict[str, Any]) -> Amounts:
    """`tests` are on `workflow_requestbase r`. No stored value decides anything until the node's rights allow it."""
    found = Amounts()
    for figure in figures:
        rows, nodes = _stored(ctx, figure, tests, params), figure.sheet.nodes_showing(figure.number, figure.choice)
        shown = {(row["requestid"], row["line"]): row for row in rows if row["nodeid"] in nodes}
        found.hidden |= {row["requestid"] for row in rows} - {request for request, _ in shown}
        types = {each.value: each.name for each in figure.sheet.types[figure.choice]} if figure.choice else {}
        wanted = {each.value for each in figure.options}
        for row in shown.values():
            chosen = str(row.get("choice"))
            if row["figure"] in (None, "") or (wanted and chosen not in wanted):
                continue
            text = re.sub(r"[,\s¥]", "", unicodedata.normalize("NFKC", str(row["figure"])))
            if _NUMBER.fullmatch(text):
                found.lines.append(row | {"amount": Decimal(text), "type": types.get(chosen, "未填")})
            else:
                found.unreadable.add(row["requestid"])
    return found


def _stored(ctx: Context, figure: Figure, tests: Sequence[str], params: dict[str, Any]) -> list[Row]:
    form = ctx.connection("e9_forms").tables(ctx.asker, figure.sheet.id)
    detail = figure.number.detail_table
    columns = [f"{'d' if detail else 'm'}.id AS line"] + [
        f"{'d' if each.detail_table else 'm'}.{identifier(each.column)} AS {name}"
        for name, each in {"figure": figure.number, "choice": figure.choice}.items()
        if each
    ]
    sql = _ROWS.format(
        columns=", ".join(columns),
        visible=" AND ".join([ctx.connection("e9_requests").visible_sql(), "r.workflowid IN :workflows", *tests]),
        table=identifier(form["tablename"]),
        detail=detail and f"JOIN {identifier(detail)} d ON d.{identifier(form['detailkey'])} = m.id",
        limit=MOST_ROWS + 1,
    )
    rows = query(ctx, sql, closed=workflows.closed_ids(ctx), workflows=figure.sheet.workflow_ids, **params)
    if len(rows) > MOST_ROWS:
        raise SkillError(f"要合计的超过 {MOST_ROWS:,} 行，请缩短时间，或指定部门。", "invalid_arguments")
    return rows
