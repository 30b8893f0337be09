"""A CSV or Excel file as rows of text, the same whichever way it was saved."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from adapters.files.text import decoded

LARGEST_MB, LARGEST_UNZIPPED_MB = 5, 30
MOST_ROWS, MOST_COLUMNS = 50_000, 200

_MOST_CELLS = 3_000_000  # empty ones too: a few bytes of a workbook can stand for a great many
_SEPARATORS = "\t;,|，"
_SAMPLED_ROWS = 50
_NOT_A_TABLE = re.compile(r"\s*(?:<[!?A-Za-z]|%PDF)|[^\x00]{0,999}\x00")
_MARKDOWN_LINE = re.compile(
    r"^ *+(?:```\w*+|(?=[ :-]*+\|)(?=[ |:]*+--)[ |:-]++) *+(?=\r?$)", re.MULTILINE
)  # from a chat
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|['`]([\d=+@-].*)""", re.DOTALL)  # exporters' ways to stop Excel converting
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')

Line = tuple[int, list[str]]  # its number in the file, and its cells


class TableError(ValueError):
    """Says the cause in English, for an operator, and in `chinese`, for a chat."""

    def __init__(self, english: str, chinese: str) -> None:
        super().__init__(english)
        self.chinese = chinese


@dataclass(frozen=True)
class Grid:
    lines: list[Line]  # none is empty
    sheet: str = ""  # empty for CSV
    sheets: list[str] = field(default_factory=list)
    uncalculated: bool = False  # a formula was saved without its value


def check_size(size: int) -> None:
    if size > LARGEST_MB << 20:
        raise TableError(f"it is larger than {LARGEST_MB} MB", f"文件超过 {LARGEST_MB} MB，请拆小一些")


def read_grid(content: bytes, sheet: str = "") -> Grid:
    """The content decides the format, since exports are often misnamed. Without `sheet`, the first that has cells."""
    check_size(len(content))
    if not content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return Grid(_csv(content))
    try:
        return _xlsx(content, sheet) if content.startswith(b"PK") else _xls(content, sheet)
    except TableError:
        raise
    except Exception:  # the libraries raise whatever their parsers happen to meet
        raise TableError(
            "it is damaged, has a password, or is no Excel workbook",
            "文件已损坏、设了密码，或者不是 Excel 工作簿，请另存为不加密的 xlsx 或 CSV",
        ) from None


def _csv(content: bytes) -> list[Line]:
    text = decoded(content)
    if text is None or _NOT_A_TABLE.match(text):
        raise TableError(
            "it is neither a workbook nor CSV in UTF-8, GBK or UTF-16; save it as xlsx or CSV",
            "这不是 Excel 工作簿，也不是 UTF-8、GBK 或 UTF-16 编码的 CSV，请用 Excel 另存为 xlsx 或 CSV",
        )
    text = _MARKDOWN_LINE.sub("", text)  # the line stays, empty, so that later ones keep their numbers
    if declared := re.match(r"sep=([^\r\n\"])(?=[\r\n])", text):
        return _kept(_split(text[declared.end() :], declared[1]))
    return _kept(_split(text, max(_SEPARATORS, key=lambda separator: _fit(text, separator))))


def _split(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise TableError(
            f"line {start}: a quotation mark is not closed, or a cell is too long",
            f"第 {start} 行的引号没有配对，或者单元格太长",
        ) from None


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows `separator` divides, and divides alike; then into how many cells."""
    widths: list[int] = []
    with suppress(TableError):
        for _, cells in islice(_split(text[:200_000], separator), _SAMPLED_ROWS):
            widths += [len(cells)] if any(cells) else []
    divided = Counter(width for width in widths if width > 1)
    if not divided or (separator in "|，" and divided.total() < 0.8 * len(widths)):  # these also occur in prose
        return 0, 0
    width, alike = divided.most_common(1)[0]
    return divided.total() + alike, width


def _kept(lines: Iterable[Line]) -> list[Line]:
    kept: list[Line] = []
    seen = 0
    for number, raw in lines:
        seen += len(raw) + 1
        cells = [_unwrapped(cell.strip()) for cell in raw] if any(raw) else []
        if any(cells):
            kept.append((number, cells[:MOST_COLUMNS]))
        if len(kept) > MOST_ROWS or any(cells[MOST_COLUMNS:]) or seen > _MOST_CELLS:
            raise TableError(
                f"it has more than {MOST_ROWS} rows, {MOST_COLUMNS} columns or {_MOST_CELLS} cells",
                f"表格超过 {MOST_ROWS} 行、{MOST_COLUMNS} 列或 {_MOST_CELLS // 10_000} 万个单元格，请拆小一些",
            )
    return kept


def _unwrapped(cell: str) -> str:
    wrapped = _KEPT_AS_TEXT.fullmatch(cell)
    return wrapped[1] or wrapped[2] or "" if wrapped else cell


def _xlsx(content: bytes, wanted: str) -> Grid:
    from openpyxl import load_workbook  # slow to import, and seldom needed

    with zipfile.ZipFile(io.BytesIO(content)) as archive:  # it never gives more than the sizes that it declares
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNZIPPED_MB << 20:
            raise TableError(
                f"it is larger than {LARGEST_UNZIPPED_MB} MB when unzipped",
                f"文件解压后超过 {LARGEST_UNZIPPED_MB} MB，请拆小一些",
            )
        pages = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        uncalculated = any(_UNCALCULATED.search(archive.read(name)) for name in pages)

    def lines(page: Any) -> Iterator[Line]:
        page.reset_dimensions()  # some writers declare one cell, whatever they hold
        for number, row in enumerate(page.iter_rows(), start=1):
            yield number, ["" if cell.value is None else _shown(cell.value, cell.number_format) for cell in row]

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)) as book:
        visible = {page.title: lines(page) for page in book.worksheets if page.sheet_state == "visible"}
        return _chosen(visible, wanted, uncalculated)


def _xls(content: bytes, wanted: str) -> Grid:
    import xlrd  # type: ignore[import-untyped]

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def text(cell: Any) -> str:
        value = cell.value
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(value, book.datemode)
            value = moment if value >= 1 else moment.time()
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code[value]
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return _shown(value, style.format_str if style else "")

    def lines(page: Any) -> Iterator[Line]:
        for number, row in enumerate(page.get_rows(), start=1):
            yield number, [text(cell) for cell in row]

    return _chosen({page.name: lines(page) for page in book.sheets() if not page.visibility}, wanted)


def _chosen(sheets: dict[str, Iterator[Line]], wanted: str, uncalculated: bool = False) -> Grid:
    names = [name for name in sheets if not wanted or name.strip().casefold() == wanted.strip().casefold()]
    if wanted and not names:
        raise TableError(f"it has no sheet named {wanted}", f"没有“{wanted}”这张工作表，只有：{'、'.join(sheets)}")
    for name in names:
        if lines := _kept(sheets[name]):
            return Grid(lines, name, list(sheets), uncalculated)
    return Grid([])


def _shown(value: object, number_format: str | None) -> str:
    """A workbook's value as CSV would hold it, but with every digit."""
    match value:
        case bool():
            return str(value).upper()
        case datetime() if value.time() != time.min:
            return value.isoformat(" ", "seconds")
        case date():
            return value.isoformat()[:10]
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case int() | float():
            number = Decimal(f"{value:.15g}")  # what Excel keeps; the rest is binary noise
            if abs(number) >= 10**15:
                return f"{number:E}"
            if (number_format or "").endswith("%"):
                return f"{(number * 100).normalize():f}%"
            padded = re.fullmatch("0+", number_format or "") and number >= 0
            return f"{number:f}".zfill(len(number_format or "") if padded else 0)
    return str(value)
