"""A skill with no handler says in `show` how its rows read."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from adapters.connections.replies import pick
from bot.config.documents import Strict
from bot.language import amounts
from bot.sdk import Period, Result, escape, table
from bot.skills import templates
from bot.skills.manifest import Manifest
from bot.skills.results import plain

PAGE = 20

_ISO_TIME = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.]*(?:Z|[+-]\d\d:\d\d)?")


class Show(Strict):
    heading: str = ""
    columns: dict[str, str] = {}  # each field, and its label
    empty: str = "没有查到记录"
    as_of: str = ""  # the field that says when a snapshot was taken


def readable(value: Any) -> str:
    moment = _ISO_TIME.fullmatch(value) if isinstance(value, str) else None
    return f"{moment[1]} {moment[2]}" if moment else plain(value)


def labelled(show: Show, row: Any) -> dict[str, Any]:
    if show.columns:
        return {label: pick(row, field) for field, label in show.columns.items()}
    return dict(row) if isinstance(row, dict) else {"内容": row}


def one(show: Show, values: Mapping[str, Any], found: Mapping[str, Any]) -> Result:
    """A single record. The heading may name its fields as well as the arguments."""
    heading = templates.text(show.heading, {**values, **found}, lambda value: escape(readable(value)))
    data = labelled(show, found)
    lines = [
        f"- {escape(label)}：{escape(readable(value))}" for label, value in data.items() if value not in (None, "")
    ]
    message = "\n".join(filter(None, [heading, *(lines if show.columns or not heading else [])]))
    return Result(message, data, as_of=_as_of(show, [found]))


def page_of(
    show: Show, manifest: Manifest, values: Mapping[str, Any], total: int, found: Sequence[Any], note: str = ""
) -> Result:
    """`found` begins with the page that `values` asks for. Rows beyond it stay in `data`, for export and charts."""
    page = values.get("page", 1)
    said = {
        name: _as_said(manifest, name, values[name])
        for name in manifest.properties
        if values.get(name) not in ("", None)
    }
    filters = [
        f"{manifest.label(name)}：{said[name]}" for name in said if name not in {"page", *templates.names(show.heading)}
    ]
    applied = f"（{escape('，'.join(filters))}）" if filters else ""
    rows = [labelled(show, row) for row in found]
    if not rows:
        message = f"共 {total} 条，没有第 {page} 页。" if total else f"{show.empty}{applied}。"
        return Result(message, {"total": total, "rows": []})
    heading = templates.text(show.heading or "共 {total} 条", {**values, **said, "total": total}, escape)
    labels = list(dict.fromkeys(label for row in rows[:PAGE] for label in row))
    cells = ([amounts.grouped(label, readable(row.get(label))) for label in labels] for row in rows[:PAGE])
    listing = table([escape(label) for label in labels], cells)
    way = "发送“下一页”继续看" if "page" in manifest.properties else "加上条件可以缩小范围"
    more = f"还有 {total - page * PAGE} 条，{way}。" if total > page * PAGE else ""
    message = "\n\n".join(filter(None, [f"{heading}{applied}：", listing, more, note]))
    return Result(message, {"total": total, "rows": rows}, as_of=_as_of(show, found), notice=note)


def _as_of(show: Show, found: Sequence[Any]) -> str | None:
    return readable(pick(found[0], show.as_of)) if show.as_of else None


def _as_said(manifest: Manifest, name: str, value: Any) -> str:
    return Period.parse(value).label if manifest.properties[name].get("format") == "period" else readable(value)
