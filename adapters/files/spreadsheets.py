"""The connection `sheets`, through which skills make workbooks."""

from collections.abc import Mapping, Sequence

from adapters.access import read_only
from egress import sheets
from egress.files import File


class Spreadsheets:
    @read_only
    def workbook(self, title: str, rows: Sequence[Mapping[str, object]]) -> File:
        columns = list(dict.fromkeys(column for row in rows for column in row))
        cells = [[row.get(column) for column in columns] for row in rows]
        return sheets.workbook(title, [sheets.Sheet("数据", columns, cells)])

    @read_only
    def figures(self, column: str, values: Sequence[object]) -> list[float | None] | None:
        """The column's numbers, or None unless a workbook would hold it as numbers."""
        typed = [None if value in ("-", "—") else value for value, _ in sheets.typed_column(column, values)]
        numbers = [value for value in typed if value is None or isinstance(value, int | float)]
        return numbers if len(numbers) == len(typed) and set(numbers) != {None} else None
