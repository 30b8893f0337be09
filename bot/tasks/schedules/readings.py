"""What a watch has read, and the news in it: rows that are new or have changed, or figures past a bound."""

import operator
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, Literal

from bot.config.documents import Strict
from bot.language import numerals
from bot.sdk import Ref
from bot.skills.results import plain

Cells = dict[str, Any]
Seen = list[str] | dict[str, Cells]
"""What a watch keeps between readings: the keys of the rows that it has told of or, for changes, every row."""

COUNT = "条数"
COMPARISONS = {
    "低于": operator.lt,
    "不高于": operator.le,
    "高于": operator.gt,
    "不低于": operator.ge,
}

_GROWS_BY_ITSELF = re.compile("等待|停留|已停|呆滞|已用时|更新时间")
_NEAR_DAYS = {"前天": -2, "昨天": -1, "今天": 0, "明天": 1, "后天": 2}
_NEAR_DAY = re.compile(rf"(?:{'|'.join(_NEAR_DAYS)})(?![^\W\d])")  # not in a title such as 明天的会
_A_DAY = re.compile(r"(?:\d{4}年)?(?P<day>\d+月\d+日)(?P<clock> \d\d:\d\d)?")


@dataclass(frozen=True)
class Row:
    name: str  # what tells it from the others, for a person
    cells: Cells = field(default_factory=dict)
    ref: Ref | None = None


Reading = dict[str, Row]


def reading_of(found: Sequence[tuple[Cells, Ref | None]], today: date) -> Reading:
    """A row is known by its reference or, with none, by its words: 伺服电机 上海仓."""
    reading: Reading = {}
    repeats: Counter[str] = Counter()
    for given, ref in found:
        cells = {label: _dated(value, today) for label, value in given.items()}
        words = [plain(v) for label, v in cells.items() if v and label != "单位" and figure(v) is None]
        name = ref.label if ref else " ".join(words[:2])
        repeats[name] += 1
        reading[ref.id if ref else f"{name} {repeats[name]}"] = Row(name, cells, ref)
    return reading


def figure(value: Any) -> float | None:
    if isinstance(value, str):
        number = re.fullmatch(r"(-?(?:0|[1-9][\d,]*)(?:\.\d+)?)%?", value)
        return numerals.parse(number[1]) if number else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


class Rule(Strict):
    """When a watch speaks."""

    on: Literal["new", "change", "bound"] = "new"
    only: list[str] = []  # the names of the rows that count, if not all do
    column: str = ""  # or COUNT
    summed: bool = False
    comparison: str = ""
    bound: float | str = 0  # a number, or another column

    @property
    def condition(self) -> str:
        if self.on != "bound":
            return "有新记录" if self.on == "new" else "有变化"
        bound = self.bound if isinstance(self.bound, str) else _shown(self.bound)
        return f"{'合计' * self.summed}{self.comparison}{bound}"

    @property
    def label(self) -> str:
        return "、".join(self.only) + self.column + self.condition

    def figures(self, reading: Reading) -> dict[str, tuple[str, bool]]:
        """For each row that has the figure, how it stands in words, and whether it is past the bound."""
        rows = self._counted(reading)
        if self.column == COUNT:
            rows = {"": Row("", {COUNT: len(rows)})}
        elif self.summed:
            labels = {self.column, str(self.bound)}
            rows = {"": Row("合计", {k: sum(figure(row.cells.get(k)) or 0 for row in rows.values()) for k in labels})}
        stands = {}
        for key, row in rows.items():
            value = figure(row.cells.get(self.column))
            bound = figure(row.cells.get(self.bound)) if isinstance(self.bound, str) else self.bound
            if value is not None and bound is not None:
                said = f"{row.name} {self.column} {_shown(value)} {row.cells.get('单位') or ''}".strip()
                stands[key] = said, COMPARISONS[self.comparison](value, bound)
        return stands

    def seen(self, reading: Reading) -> Seen:
        if self.on == "change":
            return {key: {"name": row.name, "cells": row.cells} for key, row in self._counted(reading).items()}
        if self.on == "bound":
            return [key for key, (_, is_past) in self.figures(reading).items() if is_past]
        return list(reading)

    def news(self, seen: Seen, reading: Reading) -> dict[str, str]:
        """A line of plain text for each row, by its key. A figure is news again only once it has been back."""
        if self.on == "bound":
            return {key: said for key, (said, is_past) in self.figures(reading).items() if is_past and key not in seen}
        if not isinstance(seen, dict):
            return {key: row.name for key, row in reading.items() if key not in seen}
        rows = self._counted(reading)
        lines = {
            key: _change(seen[key]["cells"], row) if key in seen else f"新增：{row.name}" for key, row in rows.items()
        }
        gone = {key: f"不在其中了：{old['name']}" for key, old in seen.items() if key not in rows}
        return {key: line for key, line in (lines | gone).items() if line}

    def _counted(self, reading: Reading) -> Reading:
        return {key: row for key, row in reading.items() if not self.only or row.name in self.only}


def _change(old: Cells, row: Row) -> str:
    pairs = ((label, plain(old.get(label)), plain(value)) for label, value in row.cells.items())
    changes = [
        f"{label} {before} → {now}" if before else f"{label} {now}"
        for label, before, now in pairs
        if not _GROWS_BY_ITSELF.search(label) and not _is_same(before, now) and now
    ]
    return "：".join(filter(None, [row.name, "，".join(changes)])) if changes else ""


def _is_same(before: str, now: str) -> bool:
    """As a day recedes, it is shown without its time of day, and then with its year."""
    old, new = _A_DAY.search(before), _A_DAY.search(now)
    kept = r"\g<day>\g<clock>" if old and new and old["clock"] and new["clock"] else r"\g<day>"
    return _A_DAY.sub(kept, before) == _A_DAY.sub(kept, now)


def _dated(value: Any, today: date) -> Any:
    """今天 will be 昨天 tomorrow, and that is no change."""

    def day_of(near: re.Match[str]) -> str:
        day = today + timedelta(_NEAR_DAYS[near[0]])
        return f"{day.month}月{day.day}日"

    return _NEAR_DAY.sub(day_of, value) if isinstance(value, str) else value


def _shown(number: float) -> str:
    return f"{number:,.4f}".rstrip("0").rstrip(".")
