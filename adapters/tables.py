"""CSV files as offices save them: any common encoding or separator, with a title and empty rows."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

import charset_normalizer

_ENCODINGS = ["utf_8", "gb18030", "utf_16"]
_SEPARATORS = ",;\t|，"


class TableError(ValueError):
    pass


def read_csv(path: Path, columns: Mapping[str, str], key: str) -> list[tuple[int, dict[str, str]]]:
    """Each row below the header, with its line number.

    `columns` maps a heading, in lower case, to its field. The header is the first row that names the field `key`
    and one other.
    """
    text = charset_normalizer.from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None:
        raise TableError("it is not text in UTF-8, GBK or UTF-16; save it as CSV")
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(str(text), newline=None), delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise TableError(f"line {reader.line_num}: {error}") from None
        for index, (_, row) in enumerate(rows):
            fields = [columns.get(cell.casefold(), "") for cell in row]
            if key in fields and len(set(fields) - {""}) > 1:
                return [(line, _record(fields, cells)) for line, cells in rows[index + 1 :] if any(cells)]
    raise TableError(f"no row has the heading {key} beside another known one ({', '.join(columns)})")


def _record(fields: list[str], cells: list[str]) -> dict[str, str]:
    return {field: cell for field, cell in zip(fields, cells, strict=False) if field and cell}
