"""The files that a new skill starts from."""

from pathlib import Path

from adapters.sql import Database
from bot.config.documents import validated
from bot.skills.manifest import Manifest
from bot.skills.metrics.draft import draft

_FRONT_MATTER = """\
---
name: NAME
title: 查客户                # shown in the help and on cards
description: 按名称查一位客户。  # what the model reads: say what it is for, and what it is not for
effect: read                # write puts it behind the confirm card
scope: [admin]              # or everyone
parameters:
  properties:
    keyword: {type: string, title: 名称}
  required: [keyword]
examples:                   # questions like these need no model
  - 查客户<keyword=华星>
---
"""
_BODIES = {
    "python": (
        "handler.py",
        """\
from bot.sdk import Context, escape


def handle(ctx: Context, keyword: str) -> str:
    return f"{escape(ctx.asker.name)}，你要查的是：{escape(keyword)}"
""",
    ),
    "http": (
        "skill.yaml",
        """\
http:
  connection: crm           # under connections in xiaoban.yaml
  path: /customers
  query: {name: "{keyword}"}
  select: items
show:
  columns: {name: 名称, city: 城市}
""",
    ),
    "sql": (
        "skill.yaml",
        """\
type: sql_pipeline
connection: crm             # under connections in xiaoban.yaml
steps:
  - id: customers
    sql: SELECT name, city FROM customers WHERE name LIKE :keyword_like ESCAPE '!' ORDER BY name
show:
  step: customers
  columns: {name: 名称, city: 城市}
""",
    ),
}


def scaffold(root: Path, name: str, kind: str) -> list[Path]:
    body, content = _BODIES[kind]
    return _write(root, name, {"skill.md": _FRONT_MATTER.replace("NAME", name), body: content})


def scaffold_metrics(root: Path, name: str, connection: str, database: Database, table: str) -> list[Path]:
    return _write(root, name, {"skill.yaml": draft(name, connection, database, table)})


def _write(root: Path, name: str, files: dict[str, str]) -> list[Path]:
    validated(Manifest, {"name": name, "description": name})
    folder = root / name
    if folder.exists():
        raise ValueError(f"{folder} exists already")
    folder.mkdir(parents=True)
    for file, content in files.items():
        (folder / file).write_text(content, "utf-8")
    return [folder / file for file in files]
