"""Tables as an xlsx workbook, in which a number can be summed and text never runs."""

import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import zip_longest
from typing import Any

from egress.files import File, file_name
from egress.masking import masked
from egress.tidy import printable

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_FIGURE = re.compile(r"-?(?:0|[1-9][0-9]{0,9}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3})(?:\.([0-9]{1,5}))?(%?)")
_MOMENT = re.compile(r"(?:19|2[0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(:[0-9]{2})?)?")
_NAMES_A_CODE = re.compile(r"(?:(?<!序)号|码|电话|手机|版本|\bid)$", re.IGNORECASE)
_EXACT_BELOW = 10**15  # a spreadsheet keeps 15 digits
_LONGEST_CELL = 32767
_WIDEST_COLUMN = 60

Typed = tuple[str | float | date | None, str]  # a value and its number format


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    exact: bool = False  # for another system to import: nothing is masked, and text stays text


def _figure(text: str) -> tuple[float, str] | None:
    """The number that `text` displays, and the format that displays it so. 007 and 13800138000 are not numbers."""
    match = _FIGURE.fullmatch(text)
    if not match:
        return None
    decimals, percent = match.groups("")
    value = float(text.replace(",", "").rstrip("%") + ("e-2" if percent else ""))
    return value, ("#,##0" if "," in text else "0") + ("." + "0" * len(decimals) if decimals else "") + percent


def workbook(name: str, sheets: Sequence[Sheet]) -> File:
    from openpyxl import Workbook  # slow to import, and seldom needed

    book = Workbook(write_only=True)
    for sheet in sheets:
        _fill(book.create_sheet(sheet.name), sheet)
    content = io.BytesIO()
    book.save(content)
    return File(file_name(name, "xlsx"), content.getvalue(), XLSX)


def _fill(page: Any, sheet: Sheet) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(value: Any, number_format: str) -> Any:
        made = WriteOnlyCell(page, value)
        made.number_format = number_format
        if isinstance(value, str):
            made.data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error
        return made

    columns = [
        [_typed(label), *(map(_typed, values) if sheet.exact else typed_column(str(label), values))]
        for label, *values in zip_longest(sheet.header, *sheet.rows)
    ]
    for number, column in enumerate(columns, start=1):
        width = max(len(str(value or "").encode("gb18030")) for value, _ in column[:200])
        page.column_dimensions[get_column_letter(number)].width = min(max(width + 3, 8), _WIDEST_COLUMN)
    page.freeze_panes = "A2"
    for number, row in enumerate(zip(*columns, strict=True)):
        cells = [None if value is None else cell(value, shown) for value, shown in [*row, *_surplus(row)]]
        if number == 0:
            for heading in filter(None, cells):
                heading.font = Font(bold=True)
        page.append(cells)


def _surplus(row: Sequence[Typed]) -> list[Typed]:
    """What is too long for its cell goes on to the right of the table."""
    texts = (value for value, _ in row if isinstance(value, str))
    return [
        (text[at : at + _LONGEST_CELL], "@") for text in texts for at in range(_LONGEST_CELL, len(text), _LONGEST_CELL)
    ]


def typed_column(label: str, values: Sequence[object]) -> list[Typed]:
    """Text is read as figures or dates only if the whole column is, so 1001 stays beside 0042."""
    texts = [value for value in values if isinstance(value, str) and value.strip("-—")]
    readings = {text: _reading(text) for text in texts}
    if _NAMES_A_CODE.search(label) or not all(readings.values()):
        readings = {}
    return [(isinstance(value, str) and readings.get(value)) or _typed(_masked(value, label)) for value in values]


def _reading(text: str) -> Typed | None:
    if not (moment := _MOMENT.fullmatch(text)):
        return _figure(text)
    try:
        if len(text) == len("2026-11-01"):
            return date.fromisoformat(text), "yyyy-mm-dd"
        return datetime.fromisoformat(text), "yyyy-mm-dd hh:mm" + (":ss" if moment[1] else "")
    except ValueError:
        return None


def _masked(value: object, label: str) -> object:
    text = printable(str(value))
    hidden = masked(text, label)
    return value if hidden == text else hidden


def _typed(value: object) -> Typed:
    match value:
        case None | "":
            return None, ""
        case bool():
            return "是" if value else "否", "@"
        case int() if abs(value) < _EXACT_BELOW:
            return value, "0"
        case float() if math.isfinite(value):
            return value, "General"
    return re.sub("[\x0b\x0c\x1c-\x1e]", " ", printable(str(value))), "@"
