"""A table's rows, each with the header that gives it meaning."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from adapters.files.documents.blocks import Block, Cell, Heading, Merged, Table, Text
from adapters.files.tables import HEADER_WITHIN, find_header, headings_of

_LONGEST_LABEL = 30
_IS_A_VALUE = re.compile(r".*[。；]|[¥￥]?\d[\d,.:：/-]* ?(?:[万千]?元|天|小时)?|.*\d{5,}.*|.*@.*")
_NAMES_A_COLUMN = re.compile(r"(?:19|20)\d\d|\d{1,2}")


@dataclass(frozen=True)
class Row:
    header: tuple[str, ...]
    cells: tuple[str, ...]
    spanned: frozenset[int]  # the columns whose cell begins further left
    page: int | None

    @property
    def fields(self) -> list[str]:
        """A cell that spans columns is given once, under all their names."""
        fields: list[tuple[dict[str, None], str]] = []
        for at, (name, cell) in enumerate(zip(self.header, self.cells, strict=True)):
            if at not in self.spanned or not fields:
                fields.append(({}, cell))
            fields[-1][0].update({name: None} if name else {})
        return [f"{'、'.join(names)}：{cell}" if names else cell for names, cell in fields if cell]


@dataclass(frozen=True)
class Note:
    """A row that is one cell, such as the name of a group; or a title, which is any row above the header."""

    text: str
    is_title: bool


def rows_of(table: Table) -> Iterator[Row | Note]:
    kept = [at for at, row in enumerate(table.rows) if any(isinstance(cell, str) and cell for cell in row)]
    rows = [table.rows[at] for at in kept]
    typed = [[cell if isinstance(cell, str) else "" for cell in row] for row in rows]
    first, after = _header_rows(rows[:HEADER_WITHIN], typed[:HEADER_WITHIN], table.has_header)
    header = _header(rows[first:after], typed[first:after])
    above: list[str] = []
    spanned = frozenset[int]()
    for at, row in enumerate(rows):
        above = _filled_in(row, above)
        spanned = frozenset(
            n for n, cell in enumerate(row) if cell is Merged.LEFT or (cell is Merged.UP and n in spanned)
        )
        if first <= at < after or (at >= after and typed[at] in typed[first:after]):  # repeated on a new page
            continue
        cells = [cell for cell in typed[at] if cell]
        if at < first or (len(cells) == 1 and len(set(filter(None, above))) == 1):
            yield Note(" ".join(cells), is_title=at < first)
        else:
            width = max(len(header), len(above))
            page = table.pages[kept[at]] if table.pages else None
            yield Row(_padded(header, width), _padded(above, width), spanned, page)


def as_text(blocks: Iterable[Block]) -> str:
    """What a cell holds. A table inside it gives a line for each row."""
    lines = []
    for block in blocks:
        if isinstance(block, Heading | Text):
            lines.append(block.text)
        elif isinstance(block, Table):
            lines += [row.text if isinstance(row, Note) else "，".join(row.fields) for row in rows_of(block)]
    return "\n".join(filter(None, map(str.strip, lines)))


def _padded(cells: list[str], width: int) -> tuple[str, ...]:
    return (*cells, *[""] * (width - len(cells)))


def _header_rows(rows: list[list[Cell]], typed: list[list[str]], is_declared: bool) -> tuple[int, int]:
    if len(rows) < 2:
        return 0, 0
    titles = next((at for at, row in enumerate(typed) if sum(map(bool, row)) > 1), 0)
    if is_declared and Merged.LEFT not in rows[0]:  # it may name only one column of two
        titles = 0
    if is_declared or any(isinstance(cell, Merged) for cell in rows[titles]):
        first, after = titles, titles + 1
        while after < len(rows) - 1 and Merged.LEFT in rows[after - 1] and Merged.UP in rows[after]:
            after += 1
    else:
        first, after = find_header(typed)
    labels = [cell for row in typed[first:after] for cell in row if not _NAMES_A_COLUMN.fullmatch(cell)]
    is_form = any(len(cell) > _LONGEST_LABEL or _IS_A_VALUE.fullmatch(cell) or cell.endswith("：") for cell in labels)
    return (0, 0) if after == len(rows) or (is_form and not is_declared) else (first, after)


def _header(rows: list[list[Cell]], typed: list[list[str]]) -> list[str]:
    if not any(isinstance(cell, Merged) for row in rows for cell in row):
        return headings_of(typed)
    levels = [_filled_in(row, []) for row in rows]
    columns = ([level[at] for level in levels if at < len(level)] for at in range(max(map(len, levels))))
    return [" ".join(" ".join(dict.fromkeys(column)).split()) for column in columns]


def _filled_in(row: list[Cell], above: list[str]) -> list[str]:
    cells: list[str] = []
    for at, cell in enumerate(row):
        if cell is Merged.UP:
            cells.append(above[at] if at < len(above) else "")
        elif cell is Merged.LEFT:
            cells.append(cells[-1] if cells else "")
        else:
            cells.append(cell)
    return cells
