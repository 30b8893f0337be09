"""E9's database."""

from typing import Any

from adapters.office.e9.names import unpack
from adapters.sql import Database


class E9Database(Database):
    """Any name that an administrator typed may be packed, so all text is unpacked on its way out."""

    def shown(self, value: Any) -> Any:
        return unpack(value.strip()) if isinstance(value, str) else super().shown(value)
