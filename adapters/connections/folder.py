"""Exchange folders, through which CSV and Excel files pass to and from other systems."""

import csv
import io
import os
import re
import stat
import uuid
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from adapters.access import read_only
from adapters.errors import RefusedError, UnavailableError
from adapters.files.cells import Value
from adapters.files.grids import MOST_COLUMNS, MOST_ROWS, TableError, check_size
from adapters.files.tables import Table, read_table
from egress import sheets
from egress.files import File

_READ = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls")
_WRITTEN = (".csv", ".xlsx")
_PLAIN_NAME = re.compile(r'(?![.~])[^\x00-\x1f\ud800-\udfff/\\:*?"<>|]+')  # a lock file of Excel's begins with ~
_LONGEST_NAME = 255  # bytes
_FORMULA = re.compile(r"\s*[=+@-]")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")

Rows = Sequence[Mapping[str, object]]

_parsed = lru_cache(maxsize=2)(read_table)  # each page of a table asks for the whole file again


class Folder:
    """Only the plain files directly in `path` are reached: no subfolder, and no symbolic link."""

    def __init__(self, path: Path, roles: Collection[str] = ()) -> None:
        self._path = path
        self.roles = frozenset(roles)  # who may read it through `read_table_file`

    @read_only
    def names(self) -> list[str]:
        """The table files, newest first."""
        with self._reached(), os.scandir(self._path) as entries:
            changed = {}
            for entry in entries:
                if _is_plain(entry.name, _READ) and entry.is_file(follow_symlinks=False):
                    with suppress(FileNotFoundError):  # the other system has just collected it
                        changed[entry.name] = entry.stat().st_mtime
        return sorted(changed, key=lambda name: (-changed[name], name))

    @read_only
    def read(self, name: str, sheet: str = "") -> list[dict[str, Value]]:
        return [dict(row) for row in self.table(name, sheet).rows]

    @read_only
    def table(self, name: str, sheet: str = "") -> Table:
        """The rows, with the file's captions and what is doubtful in it."""
        path = self._inside(name, _READ)
        with self._reached(), _explained(name):
            if not stat.S_ISREG(_mode(path)):
                self._path.stat()  # a folder that is not mounted is an outage, not a missing file
                raise RefusedError(f"文件夹里没有《{name}》。")
            with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                check_size(size := os.fstat(file.fileno()).st_size)
                return _parsed(file.read(size), sheet)

    def write(self, name: str, rows: Rows) -> None:
        """Replaces any file of that name. A reader sees the old file or the whole new one."""
        path = self._inside(name, _WRITTEN)
        columns = list(dict.fromkeys(column for row in rows for column in row))
        if len(rows) >= MOST_ROWS or len(columns) > MOST_COLUMNS:
            raise RefusedError(f"一个文件连表头最多 {MOST_ROWS} 行、{MOST_COLUMNS} 列。")
        cells = [[row.get(column) for column in columns] for row in rows]
        content = _as_csv([columns, *cells]) if path.suffix.lower() == ".csv" else _as_xlsx(columns, cells)
        draft = self._path / f".{uuid.uuid4().hex}.part"
        try:
            with self._reached():
                with draft.open("xb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()

    def publish(self, event: Mapping[str, object], key: str) -> None:
        """An `emit:` skill's event, as a file of one row. A repeat replaces it."""
        self.write(f"{key}.csv", [event])

    def probe(self) -> str:
        return f"holds {len(self.names())} table files"

    def _inside(self, name: str, suffixes: tuple[str, ...]) -> Path:
        if not _is_plain(name, suffixes):
            raise RefusedError(f"文件名不能带路径或特殊符号，不能太长，并且要以 {'、'.join(suffixes)} 结尾。")
        return self._path / name

    @contextmanager
    def _reached(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UnavailableError(f"the folder {self._path} cannot be used: {error.strerror}") from None


class Folders:
    """The connection `folders`: every exchange folder as far as a person's roles open it, and files from a chat."""

    def __init__(self, folders: Mapping[str, Folder]) -> None:
        self._folders = folders

    @read_only
    def files(self, roles: Collection[str]) -> list[tuple[str, str]]:
        """Each file's folder and name."""
        return [(label, name) for label, folder in self._open_to(roles).items() for name in folder.names()]

    @read_only
    def table(self, roles: Collection[str], folder: str, name: str, sheet: str = "") -> Table:
        if not (found := self._open_to(roles).get(folder)):
            raise RefusedError("你没有查看这个文件夹的权限。")
        return found.table(name, sheet)

    @read_only
    def parse(self, file: File, sheet: str = "") -> Table:
        with _explained(file.name):
            return _parsed(file.content, sheet)

    def _open_to(self, roles: Collection[str]) -> dict[str, Folder]:
        return {label: folder for label, folder in self._folders.items() if not folder.roles.isdisjoint(roles)}


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise RefusedError(f"读不了《{name}》：{error.chinese}。") from None


def _is_plain(name: str, suffixes: tuple[str, ...]) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and name.lower().endswith(suffixes) and len(name.encode()) <= _LONGEST_NAME


def _mode(path: Path) -> int:
    try:
        return path.lstat().st_mode
    except FileNotFoundError:
        return 0


def _as_csv(rows: Sequence[Sequence[object]]) -> bytes:
    def inert(cell: object) -> object:
        runs = isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell)
        return f"'{cell}" if runs else cell

    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons finds no formula after one.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel in China assumes GBK


def _as_xlsx(columns: Sequence[str], cells: Sequence[Sequence[object]]) -> bytes:
    return sheets.workbook("", [sheets.Sheet("数据", columns, cells)]).content
