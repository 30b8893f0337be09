"""A CSV or Excel file as rows of text, the same whichever way it was saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from adapters.files.archives import ZIP
from adapters.files.problems import UnreadableError
from adapters.files.text import decoded
from adapters.files.workbooks import OLE, Line, Worksheet, worksheets

LARGEST_MB = 5
MOST_ROWS, MOST_COLUMNS = 50_000, 200

_MOST_CELLS = 3_000_000  # empty ones too: a few bytes of a workbook can stand for a great many
_SEPARATORS = "\t;,|，"
_SAMPLED_ROWS = 50
_NOT_A_TABLE = re.compile(r"\s*(?:<[!?A-Za-z]|%PDF)|[^\x00]{0,999}\x00")
_MARKDOWN_LINE = re.compile(
    r"^ *+(?:```\w*+|(?=[ :-]*+\|)(?=[ |:]*+--)[ |:-]++) *+(?=\r?$)", re.MULTILINE
)  # from a chat
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|['`]([\d=+@-].*)""", re.DOTALL)  # exporters' ways to stop Excel converting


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
    if not content.startswith((ZIP, OLE)):
        return Grid(csv_lines(content))
    try:
        return _chosen(worksheets(content), sheet)
    except TableError:
        raise
    except UnreadableError as error:
        raise TableError(error.problem.reason, error.problem.chinese) from None
    except Exception:  # the libraries raise whatever their parsers happen to meet
        raise TableError(
            "it is damaged, has a password, or is no Excel workbook",
            "文件已损坏、设了密码，或者不是 Excel 工作簿，请另存为不加密的 xlsx 或 CSV",
        ) from None


def csv_lines(content: bytes) -> list[Line]:
    text = decoded(content)
    if text is None or _NOT_A_TABLE.match(text):
        raise TableError(
            "it is neither a workbook nor CSV in UTF-8, GBK or UTF-16; save it as xlsx or CSV",
            "这不是 Excel 工作簿，也不是 UTF-8、GBK 或 UTF-16 编码的 CSV，请用 Excel 另存为 xlsx 或 CSV",
        )
    text = _MARKDOWN_LINE.sub("", text)  # the line stays, empty, so that later ones keep their numbers
    if declared := re.match(r"sep=([^\r\n\"])(?=[\r\n])", text):
        return filled_lines(_split(text[declared.end() :], declared[1]))
    return filled_lines(_split(text, max(_SEPARATORS, key=lambda separator: _fit(text, separator))))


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


def filled_lines(lines: Iterable[Line]) -> list[Line]:
    """The lines that hold something. Raises TableError past the limits."""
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


def _chosen(sheets: list[Worksheet], wanted: str) -> Grid:
    names = [sheet.name for sheet in sheets]
    chosen = [sheet for sheet in sheets if not wanted or sheet.name.strip().casefold() == wanted.strip().casefold()]
    if wanted and not chosen:
        raise TableError(f"it has no sheet named {wanted}", f"没有“{wanted}”这张工作表，只有：{'、'.join(names)}")
    for sheet in chosen:
        if lines := filled_lines(sheet.lines):
            return Grid(lines, sheet.name, names, sheet.uncalculated)
    return Grid([])
