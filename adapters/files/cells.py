"""The text in a column as numbers and ISO dates, where it can mean nothing else."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

Value = str | int | float | None

_NAMES_A_CODE = re.compile(r"(?:(?<!序)号|码|电话|手机|版本|身份证|邮编|(?<![a-z])(?:id|code|no\.?))$", re.IGNORECASE)
_NAMES_A_DAY = re.compile(r"(?:日期|(?<![a-z])date)$", re.IGNORECASE)
_CODE = re.compile(r"0[0-9]+|[0-9]{11,}")
_NUMBER = re.compile(
    r"([-+]?)¥? ?(-?)((?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,4})(?:\.[0-9]+)?|\.[0-9]+) ?元?"
)
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?[Ee](?:-[0-9]{1,2}|\+0?[0-9])")  # a larger one was a code once
_PERCENTAGE = re.compile(r"(-?[0-9]+)(?:(\.[0-9]*[1-9])0*|\.0*)? ?%")
_CLOCK = r"(?:[ T]*([0-9]{1,2})[:时]([0-9]{2})分?(?::?([0-9]{2})(?:\.0+)?秒?)?)?"
_MOMENT = re.compile(
    r"((?:19|2[0-9])[0-9]{2}) ?[-/.年] ?([0-9]{1,2}) ?[-/.月] ?([0-9]{1,2})(?![0-9]) ?[日号]?" + _CLOCK
)
_DOUBTS = {
    re.compile(
        r"[0-9](?:\.[0-9]+)?E\+[1-9][0-9]"
    ): "被 Excel 存成了科学计数法，末几位已经丢失，请把这一列设为文本后重新录入",
    re.compile(
        r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{4}|[0-9]{2})(?: .*)?"
    ): "分不清年月日，按原文保留，请写成 2025-01-05",
    re.compile(r"-?[0-9][0-9. ]*,(?:[0-9]{1,2}|[0-9]{4,})"): "分不清逗号是不是小数点，按原文保留，请写成 1200.50",
    re.compile(r"#{3,}|#(?:REF!|VALUE!|DIV/0!|NAME\?|NUM!|N/A)"): "是 Excel 的错误值",
}


def read_column(heading: str, cells: Sequence[str]) -> list[Value]:
    """One code makes a column of codes, so 1001 stays text beside 0042."""
    if _NAMES_A_CODE.search(heading) or any(_CODE.fullmatch(cell) for cell in cells):
        return [cell or None for cell in cells]
    if _NAMES_A_DAY.search(heading):
        cells = [_day_from_digits(cell) or cell for cell in cells]
    numbers = {cell: number(cell) for cell in set(cells)}
    filled = [cell for cell in cells if cell.strip("-—/")]
    if 2 * sum(numbers[cell] is not None for cell in filled) < len(filled):
        numbers = dict.fromkeys(numbers)
    values = {cell: _text(cell) if found is None else found for cell, found in numbers.items()}
    return [values[cell] for cell in cells]


def number(cell: str) -> int | float | None:
    text = _narrow(cell)
    if _EXPONENT.fullmatch(text):
        return _whole(float(text))
    if text.endswith("-") and text[:1].isdigit():  # as SAP exports it
        text = f"-{text[:-1]}"
    if text.startswith("(") and text.endswith(")") and re.search("[.,¥]", text):  # an accountant's minus; (1) is not
        text = f"-{text[1:-1]}"
    if not (match := _NUMBER.fullmatch(text)):
        return None
    return _whole(float(re.sub("[, ]", "", match[3])) * (-1 if "-" in match[1] + match[2] else 1))


def _whole(value: float) -> int | float:
    return int(value) if value.is_integer() else value


def moment(cell: str) -> str | None:
    """2025-01-05, with as much of the time as is not zero."""
    if match := _MOMENT.fullmatch(_narrow(cell)):
        with suppress(ValueError):
            text = datetime.fromisoformat("{:0>4}-{:0>2}-{:0>2} {:0>2}:{:0>2}:{:0>2}".format(*match.groups("0")))
            return str(text).removesuffix(":00").removesuffix(" 00:00")
    return None


def doubt(cell: str) -> str | None:
    """Why a cell that was left as text may not be what its author meant."""
    if not cell[:1].isdigit() and not cell.startswith(("#", "-")):
        return None
    if _MOMENT.fullmatch(cell):
        return None if moment(cell) else "不是存在的日期，按原文保留"
    return next((why for pattern, why in _DOUBTS.items() if pattern.fullmatch(cell)), None)


def _day_from_digits(cell: str) -> str | None:
    """20250105, or Excel's count of days, which shows once a date has lost its format."""
    if re.fullmatch("[3-5][0-9]{4}", cell):
        return str(date(1899, 12, 30) + timedelta(int(cell)))
    return moment(f"{cell[:4]}-{cell[4:6]}-{cell[6:]}") if len(cell) == 8 else None


def _text(cell: str) -> str | None:
    if percentage := _PERCENTAGE.fullmatch(_narrow(cell)):
        return f"{percentage[1]}{percentage[2] or ''}%"
    return moment(cell) or cell or None


def _narrow(cell: str) -> str:
    """Full-width forms and odd spaces as ASCII. Not all of NFKC, which would read ① and 10² as numbers."""
    if cell.isascii() or len(cell) > 40:
        return cell
    narrowed = (char if unicodedata.category(char) == "No" else unicodedata.normalize("NFKC", char) for char in cell)
    return "".join(narrowed).replace("−", "-")
