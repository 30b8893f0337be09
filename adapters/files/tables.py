"""The table in a file as offices save it: under a title, among empty rows, above a line of totals."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from adapters.files import cells
from adapters.files.cells import Value
from adapters.files.grids import Grid, TableError, check_size, read_grid
from adapters.files.workbooks import Line

HEADER_WITHIN = 30  # rows
_LABELLED = re.compile(r"[^\d:：]{1,12}(?:：|:(?!//)).*|#\s.*", re.DOTALL)  # 制表人：张三
_TOTAL = re.compile(r"(?:[合总]\s*计|总\s*和|(?:grand )?totals?)\s*[:：]?", re.IGNORECASE)
_MEASURE = r"(?i:[千万亿]?[美欧]?元|[个件台套箱张只人次天吨米克升年月日%％㎡]|小时|千克|公斤|kg|pcs|cny|rmb|usd)"
_UNIT = re.compile(rf"(?:单位[:：] *)?(?:[(（][^()（）]{{1,12}}[)）]|{_MEASURE}(?:/{_MEASURE})*)")
_SUBTOTAL = re.compile(r".{0,20}小\s*计[:：]?")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[dict[str, Value]]
    captions: list[str]  # the lines above and below that are not data
    doubts: list[str]  # in Chinese, each naming a row
    sheet: str
    sheets: list[str]


def read_csv(path: Path, columns: Mapping[str, str], key: str) -> list[tuple[int, dict[str, str]]]:
    """Each row below the header, as text, with its line number. A workbook is read too.

    `columns` maps a heading, in lower case, to its field. The header is the first row that names the field `key`
    and one other. A column that is no field keeps its heading.
    """
    check_size(path.stat().st_size)
    lines = read_grid(path.read_bytes()).lines
    for index, (_, row) in enumerate(lines):
        fields = [columns.get(cell.casefold(), "") for cell in row]
        if key in fields and len(set(fields) - {""}) > 1:
            names = [field or heading for field, heading in zip(fields, row, strict=True)]
            return [(line, _record(names, row)) for line, row in lines[index + 1 :]]
    raise ValueError(f"no row has the heading {key} beside another known one ({', '.join(columns)})")


def _record(fields: list[str], row: list[str]) -> dict[str, str]:
    return {field: cell for field, cell in zip(fields, row, strict=False) if field and cell}


def read_table(content: bytes, sheet: str = "") -> Table:
    """A table whose headings are not known beforehand. Raises TableError."""
    grid = read_grid(content, sheet)
    if not grid.lines:
        raise TableError("it is empty", "文件里没有内容")
    first, after = find_header([row for _, row in grid.lines[:HEADER_WITHIN]])
    header = [row for _, row in grid.lines[first:after]]
    headings = headings_of(header)
    body, below = _without_footer([line for line in grid.lines[after:] if line[1] not in header], headings)
    units = _units(headings, [row for _, row in body[:HEADER_WITHIN]])
    body = body[1:] if units else body
    if header and not grid.sheet:
        _check_widths(body, max(map(len, header)))

    columns: dict[str, list[Value]] = {}
    doubts = [*_general_doubts(grid, body, bool(header))]
    for number, (heading, *texts) in enumerate(zip_longest(headings, *(row for _, row in body), fillvalue=""), 1):
        if heading or any(texts):
            name = _unused(heading or f"第{number}列", columns)
            columns[name] = cells.read_column(heading, texts)
            doubts += _first_doubt(name, body, columns[name])
    rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    captions = [" ".join(filter(None, row)) for _, row in [*grid.lines[:first], *below]] + ([units] if units else [])
    return Table(list(columns), rows, captions, doubts, grid.sheet, grid.sheets)


def _filled(row: list[str]) -> set[int]:
    return {index for index, cell in enumerate(row) if cell}


def _figures(row: list[str]) -> set[int]:
    return {index for index, cell in enumerate(row) if cells.number(cell) is not None or cells.moment(cell)}


def _is_caption(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    return bool(_LABELLED.fullmatch(filled[0])) and 2 * sum(bool(_LABELLED.fullmatch(c)) for c in filled) >= len(filled)


def find_header(rows: list[list[str]]) -> tuple[int, int]:
    """The header's first row and the row after its last. It may have two levels, or be missing."""
    widest = max(len(_filled(row)) for row in rows)
    wide = [at for at, row in enumerate(rows) if 2 * len(_filled(row)) > widest and not _is_caption(row)]
    at, *later = wide or [0]
    # A title or an upper level can be wide too. Then the next row has no figures, and names columns that it does not.
    while len(later) > 1 and not _figures(rows[later[0]]):
        if not (_filled(rows[later[0]]) - _filled(rows[at])) & _figures(rows[later[1]]):
            break
        at = later.pop(0)
    if later and _is_data(rows[at], rows[later[0]]):
        return at, at
    if at and _are_levels(rows[at - 1], rows[at]):
        return at - 1, at + 1
    if at + 2 < len(rows) and _are_levels(rows[at], rows[at + 1]) and _figures(rows[at + 2]) - _filled(rows[at]):
        return at, at + 2
    return at, at + 1


def _is_data(row: list[str], following: list[str]) -> bool:
    """Years, and days numbered from 1, may head columns. Other figures above their like are data."""
    figures = sorted(_figures(row))
    numbers = [cells.number(row[index]) for index in figures]
    if all(number in range(1990, 2100) for number in numbers) or numbers[:3] == [1, 2, 3]:
        return False
    return all(
        index in _figures(following) and bool(cells.moment(row[index])) == bool(cells.moment(following[index]))
        for index in figures
    )


def _are_levels(upper: list[str], lower: list[str]) -> bool:
    """Merged cells leave gaps in each row that the other fills."""
    above, below = _filled(upper), _filled(lower)
    return len(above) > 1 and bool(above - below and below - above) and not _figures(lower) and not _is_caption(upper)


def headings_of(header: list[list[str]]) -> list[str]:
    """Each column's name, from a header of one level or two."""
    if len(header) < 2:
        return [" ".join(cell.split()) for row in header for cell in row]
    headings, group = [], ""
    for upper, lower in zip_longest(*header, fillvalue=""):
        group = upper or (group if lower else "")
        headings.append(" ".join(f"{group} {lower}".split()))
    return headings


def _units(headings: list[str], rows: list[list[str]]) -> str:
    """The first row as a caption, if all that it does is name the units of the figures below it."""
    first, *below = rows or [[]]
    pairs = enumerate(zip(headings, first, strict=False))
    named = {at: f"{heading} {cell}" for at, (heading, cell) in pairs if cell.strip("-—/") and cell != "单位"}
    over_figures = any(named.keys() & _figures(row) for row in below)
    are_units = over_figures and all(_UNIT.fullmatch(first[at]) for at in named) and not _figures(first)
    return "单位：" + "，".join(named.values()) if are_units else ""


def _without_footer(lines: list[Line], headings: list[str]) -> tuple[list[Line], list[Line]]:
    """A line of totals among the rows would be counted twice."""
    end = len(lines)
    while end and len(_filled(headings)) > 1:
        row = lines[end - 1][1]
        labels = [cell for cell in row if cell]
        if not _TOTAL.fullmatch(labels[0]) and not (_is_caption(row) and len(labels) < len(_filled(headings))):
            break
        end -= 1
    return lines[:end], lines[end:]


def _check_widths(body: list[Line], width: int) -> None:
    for number, row in body:
        if any(row[width:]):
            raise TableError(
                f"line {number} has more cells than the header; quote any cell that holds the separator",
                f"第 {number} 行比表头多出了几列，多半是内容里的逗号没有加引号，请另存为 xlsx 再试",
            )


def _general_doubts(grid: Grid, body: list[Line], has_header: bool) -> Iterator[str]:
    if not has_header:
        yield "没有找到表头，各列按顺序命名"
    if grid.uncalculated:
        yield "有公式没有保存计算结果，读出来是空的，请用 Excel 打开后重新保存"
    firsts = ((number, next(filter(None, row))) for number, row in body)
    if sums := [number for number, cell in firsts if _SUBTOTAL.fullmatch(cell) or _TOTAL.fullmatch(cell)]:
        yield f"第 {sums[0]} 行是小计，也算作了一行数据"


def _first_doubt(name: str, body: list[Line], values: list[Value]) -> list[str]:
    whys = {text: cells.doubt(text) for text in set(values) if isinstance(text, str)}
    for (number, _), value in zip(body, values, strict=True):
        if isinstance(value, str) and whys[value]:
            return [f"第 {number} 行“{name}”的 {value} {whys[value]}"]
    return []


def _unused(name: str, taken: Mapping[str, object]) -> str:
    names = (name if number == 1 else f"{name}（{number}）" for number in range(1, len(taken) + 2))
    return next(each for each in names if each not in taken)
