"""The records in which E9's forms are described. They lie outside its adapter, since the `e9` pack reads them too."""

from dataclasses import dataclass

# workflow_billfield.fieldhtmltype
LINE, MEMO, BROWSER, TICK, CHOICE, ATTACHMENT = "123456"

_NUMBERS = (2, 3, 4, 5)  # workflow_billfield.type of a line


@dataclass(frozen=True)
class Field:
    id: int
    column: str
    label: str  # unique within its table
    control: str
    kind: int
    stored_as: str
    detail_table: str = ""  # empty in the main table
    shared_list: int | None = None

    @property
    def is_number(self) -> bool:
        return self.control == LINE and self.kind in _NUMBERS


@dataclass(frozen=True)
class Option:
    value: str
    name: str
    retired: bool


def items(stored: object) -> list[str]:
    """The parts of a value that joins several by commas."""
    return [] if stored is None else [item.strip() for item in str(stored).split(",") if item.strip()]
