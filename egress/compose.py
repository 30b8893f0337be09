"""Writing Markdown around text that must stay text."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

# Each match ends with the character that needs a backslash.
_SYNTAX = re.compile(r"[\\`*\[\]|]|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/])|~(?=~)|^[#>+=-]|^\d+[.)](?= )")


class Markdown(str):
    """Text that is already Markdown, so `escape` leaves it alone."""


def escape(value: object) -> Markdown:
    """`value` as one line of Markdown that reads exactly as typed."""
    if isinstance(value, Markdown):
        return value
    text = "" if value is None else " ".join(str(value).split())
    return Markdown(_SYNTAX.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", text))


def link(label: object, url: str) -> Markdown:
    """A link, which may stand in a table's cell. It stays one only if its host is allowed."""
    return Markdown(f"[{escape(label)}]({link_target(url)})" if url else escape(label))


def link_target(url: str) -> str:
    """`url` with nothing left in it that could end a link or a cell."""
    return quote(url, safe=":/?#@!$&+,;=%~")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markdown:
    """A table with escaped cells. Where it is shown as a list, a first column named `#` numbers the rows."""
    lines = [header, ["---"] * len(header), *([escape(cell) for cell in row] for row in rows)]
    return Markdown("\n".join(f"| {' | '.join(line)} |" for line in lines))


def without_paging(message: str, instead: str) -> str:
    """For a reader who cannot ask for more: in 还有 16 条，发送“下一页”继续看, `instead` replaces the advice."""
    return re.sub("(?:发送|回复)“下一页”(?:继续看)?|加上条件可以缩小范围", lambda advice: instead, message)
