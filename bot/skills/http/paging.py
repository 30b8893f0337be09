"""Reading a list that a system gives out in pages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from adapters.connections.replies import pick
from bot.skills.http.definition import Pages


@dataclass(frozen=True)
class Listing:
    rows: list[Any]
    reported: int | None  # the system's own total
    stuck: bool = False  # a page came twice
    cut: bool = False  # by the limit on requests

    @property
    def total(self) -> int:
        return max(len(self.rows), self.reported or 0)

    @property
    def note(self) -> str:
        """What a person must know if rows are missing."""
        if self.total > len(self.rows):
            return f"只取了前 {len(self.rows)} 条，系统里共有 {self.total} 条。"
        return f"只取了前 {len(self.rows)} 条，后面可能还有。" if self.cut else ""


def walk(pages: Pages, fetch: Callable[[Any], Any], select: Callable[[Any], list[Any]]) -> Listing:
    """`fetch` gives the reply for a page's number, offset or cursor, and `select` the rows in a reply."""
    rows: list[Any] = []
    position: Any = pages.start
    previous = total = None
    for _ in range(pages.limit):
        reply = fetch(position)
        found = select(reply)
        if pages.total and (reported := pick(reply, pages.total)) is not None:
            total = max(total or 0, int(reported))  # some systems count only for the first page
        if found == previous:
            return Listing(rows, total, stuck=True)
        rows, previous = rows + found, found
        position = pick(reply, pages.next) if pages.next else position + (len(found) if pages.by == "offset" else 1)
        # A total has the last word, since a system may give fewer rows to a page than it was asked for.
        is_last = len(found) < (pages.size or 1) if total is None else not found or len(rows) >= total
        if is_last or position in (None, "") or (pages.more and not pick(reply, pages.more)):
            return Listing(rows, total)
    return Listing(rows, total, cut=True)


def path_in(body: Any, param: str) -> list[str]:
    """The keys that lead to `param` in a JSON body: where the body has it, or as its dots say. Otherwise none."""
    if not isinstance(body, dict):
        return []
    if param in body:
        return [param]
    if "." in param:
        return param.split(".")
    return next(([key, *below] for key, value in body.items() if (below := path_in(value, param))), [])


def with_value(body: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    given = body if isinstance(body, dict) else {}
    return given | {path[0]: with_value(given.get(path[0]), path[1:], value)}
