"""A company database whose codes and times are translated."""

from typing import Any

from adapters.access import read_only
from adapters.connections.dictionary import Dictionary
from adapters.sql import Database, Row

DAY_AFTER = "__day_after"  # a value bound as NAME and this is translated as NAME is


class TranslatedDatabase(Database):
    """A bound value is translated by its name, and a result by its column's."""

    def __init__(self, url: str, setting: str, dictionary: Dictionary) -> None:
        super().__init__(url, setting)
        self._dictionary = dictionary

    @read_only
    def query(self, sql: str, /, **params: Any) -> list[Row]:
        theirs = {name: self.encoded(name.removesuffix(DAY_AFTER), value) for name, value in params.items()}
        rows: list[Row] = self._dictionary.incoming(super().query(sql, **theirs))
        return rows

    @read_only
    def encoded(self, column: str, value: Any) -> Any:
        return self._dictionary.outgoing({column: value})[column]

    @read_only
    def decoded(self, column: str, value: Any) -> Any:
        return self._dictionary.incoming({column: value})[column]
