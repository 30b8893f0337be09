"""Which tables and columns are open to free SQL: the shipped list, as configuration amends it and the site has it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from bot.sdk import Context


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
    options = ctx.options("e9").get("sql", {})
    opened = {name.lower(): entry for name, entry in options.get("open", {}).items()}
    closed = {name.lower() for name in options.get("close", [])}
    tables = {}
    for name in [name for name in _shipped() | opened if name not in closed]:
        shipped, added = _shipped().get(name, {}), opened.get(name, {})
        listed = dict.fromkeys([*shipped.get("columns", "").split(), *map(str.lower, added.get("columns", []))])
        wanted = [column for column in listed if f"{name}.{column}" not in closed]
        if columns := ctx.connection("e9").readable(name, wanted):
            tables[name] = OpenTable(name, "。".join(filter(None, [shipped.get("about"), added.get("about")])), columns)
    return tables
