"""E9's database."""

from typing import Any

from adapters.access import read_only
from adapters.e9.names import unpack
from adapters.sql import Database, Row


class E9Database(Database):
    """Any name that an administrator typed may be packed, so all text is unpacked on its way out."""

    @read_only
    def query(self, sql: str, /, **params: Any) -> list[Row]:
        return [
            {key: unpack(value) if isinstance(value, str) else value for key, value in row.items()}
            for row in super().query(sql, **params)
        ]
