"""Which tables and columns are open to free SQL: the shipped list, as configuration amends it and the site has it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from bot.sdk import Context
from skills.e9.shared import workflows
from skills.e9.shared.sql import identifier, query

_FORM_OF_DETAIL = """
SELECT b.tablename, b.detailkeyfield FROM workflow_bill b
WHERE LOWER(b.detailtablename) = :detail
   OR b.id IN (SELECT d.billid FROM workflow_billdetailtable d WHERE LOWER(d.tablename) = :detail)
"""


@dataclass(frozen=True)
class OpenTable:
    name: str
    about: str
    columns: list[str]
    rows: str = ""  # a condition that every visible row meets

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.columns)})：{self.about}"


@cache
def _shipped() -> dict[str, dict[str, str]]:
    tables: dict[str, dict[str, str]] = yaml.safe_load(Path(__file__).with_name("tables.yaml").read_text("utf-8"))
    return tables


def open_tables(ctx: Context) -> dict[str, OpenTable]:
    options = ctx.options("e9")["sql"]
    opened = {name.lower(): entry for name, entry in options["open"].items()}
    closed = {name.lower() for name in options["close"]}
    closed_workflows = workflows.listed_ids(ctx, ctx.options("e9")["closed_workflows"])
    tables = {}
    for name in [name for name in _shipped() | opened if name not in closed]:
        shipped, added = _shipped().get(name, {}), opened.get(name, {})
        listed = dict.fromkeys([*shipped.get("columns", "").split(), *map(str.lower, added.get("columns", []))])
        wanted = [column for column in listed if f"{name}.{column}" not in closed]
        if columns := ctx.connection("e9").readable(name, wanted):
            about = "。".join(filter(None, [shipped.get("about"), added.get("about")]))
            rows = _outside(ctx, name, closed_workflows) if closed_workflows else ""
            tables[name] = OpenTable(name, about, columns, rows)
    return tables


def _outside(ctx: Context, table: str, workflow_ids: list[int]) -> str:
    """The condition that a row belongs to none of these workflows. Empty if the table's rows belong to no workflow."""
    ids = ", ".join(str(int(each)) for each in workflow_ids)
    if table in _shipped():
        column = _shipped()[table].get("workflow")
        return f"COALESCE({column}, 0) NOT IN ({ids})" if column else ""
    ties = ctx.connection("e9").readable(table, ["workflowid", "requestid"])
    closed_request = f"SELECT 1 FROM workflow_requestbase xb_r WHERE xb_r.workflowid IN ({ids})"
    if "workflowid" in ties:
        return f"COALESCE(workflowid, 0) NOT IN ({ids})"
    if "requestid" in ties:
        return f"NOT EXISTS ({closed_request} AND xb_r.requestid = {table}.requestid)"
    for form in query(ctx, _FORM_OF_DETAIL, detail=table):
        main, key = identifier(form["tablename"]), identifier(form["detailkeyfield"] or "mainid")
        if ctx.connection("e9").readable(main, ["requestid"]):
            its_request = f"SELECT xb_m.requestid FROM {main} xb_m WHERE xb_m.id = {table}.{key}"
            return f"NOT EXISTS ({closed_request} AND xb_r.requestid IN ({its_request}))"
    return ""
