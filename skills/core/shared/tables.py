"""The last table that the asker was given, with the pages that they have not seen."""

import itertools
import time
from dataclasses import dataclass
from typing import Any

from bot.sdk import Context, Result, SkillError, without_paging

Rows = list[dict[str, Any]]

MOST_ROWS = 5000
_PAGING_S = 15  # leaves time to make the file within the skill's timeout


@dataclass(frozen=True)
class Table:
    title: str
    rows: Rows
    total: int
    notice: str = ""  # such as that it is a snapshot

    @property
    def extent(self) -> str:
        count = len(self.rows)
        return f"共 {count} 行" if count >= self.total else f"全部 {self.total} 行中的 {count} 行"


def rows_of(result: Result) -> Rows | None:
    """None if the result is no table."""
    rows = result.data.get("rows") if isinstance(result.data, dict) else result.data
    return rows if isinstance(rows, list) and all(isinstance(row, dict) and row for row in rows) else None


def last_table(ctx: Context, purpose: str) -> Table:
    result = next((result for result in reversed(ctx.results()) if rows_of(result) is not None), None)
    if result is None:
        raise SkillError(f"还没有可以{purpose}的表格。请先查一下，比如“我的待办”。", "no_table")
    table = whole_table(ctx, result)
    if not table.rows:
        raise SkillError(f"刚才的查询没有数据，无法{purpose}。", "no_table")
    return table


def title_of(ctx: Context, result: Result, otherwise: str = "查询结果") -> str:
    made_by = result.origin[0] if result.origin else None
    return next((skill.title for skill in ctx.skills() if skill.name == made_by), otherwise)


def is_cut_short(result: Result) -> bool:
    """Whether its message shows fewer rows than its table has."""
    if not (rows := rows_of(result)):
        return False
    listed = sum(line.startswith("|") for line in result.message.splitlines()) - 2  # less the header and its rule
    offers_more = without_paging(result.message, "") != result.message
    return offers_more or _total(result) > (listed if listed > 0 else len(rows))


def whole_table(ctx: Context, result: Result) -> Table:
    rows, total = rows_of(result) or [], _total(result)
    if total > len(rows) and result.origin:
        rows = max(rows, _all_pages(ctx, *result.origin, total), key=len)
    return Table(title_of(ctx, result), rows[:MOST_ROWS], max(total, len(rows)), result.notice)


def _total(result: Result) -> int:
    total = result.data.get("total") if isinstance(result.data, dict) else None
    return total if isinstance(total, int) else len(rows_of(result) or [])


def _all_pages(ctx: Context, skill: str, args: dict[str, Any], total: int) -> Rows:
    """Asks again, under the asker's rights. A skill that has no pages refuses the first."""
    rows: Rows = []
    previous = None
    stop = time.monotonic() + _PAGING_S
    for number in itertools.count(1):
        page = rows_of(ctx.call(skill, **args | {"page": number}))
        if not page or page == previous:
            break
        rows, previous = rows + page, page
        if len(rows) >= min(total, MOST_ROWS) or time.monotonic() > stop:
            break
    return rows
