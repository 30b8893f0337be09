"""What the reader of each format yields, in reading order, to be cut into passages."""

from dataclasses import dataclass, field
from enum import Enum, auto

from adapters.files.grids import MOST_ROWS
from adapters.files.problems import Problem, too_large

TITLE = 0  # the level of a heading that names the whole document


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    is_item: bool = False  # of a list
    continues: bool = False  # a further line of the paragraph before it
    stands_out: bool = False  # all bold, which is how many people make a heading


class Merged(Enum):
    """A cell that is part of its neighbour."""

    UP = auto()
    LEFT = auto()


Cell = str | Merged


@dataclass(frozen=True)
class Table:
    rows: list[list[Cell]]
    has_header: bool = False  # the file says that its first row is one
    pages: list[int] = field(default_factory=list)  # of each row, in a PDF


def check_rows(count: int) -> None:
    """Before a table is built, since a few bytes can stand for a row of many merged cells."""
    if count > MOST_ROWS:
        raise too_large(f"a table in it has more than {MOST_ROWS:,} rows", f"表格超过 {MOST_ROWS} 行")


@dataclass(frozen=True, slots=True)
class Page:
    """What follows is on this page or slide."""

    number: int


@dataclass(frozen=True, slots=True)
class Sheet:
    """What follows is under no earlier heading: it is on this sheet or, with no name, on a new slide."""

    name: str


Block = Heading | Text | Table | Page | Sheet | Problem
