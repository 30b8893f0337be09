"""A company database, opened read-only. One SQL text serves every engine, through sqlglot."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
import sqlglot
from sqlglot import exp

from adapters.access import read_only
from adapters.errors import ConfigError, UnavailableError

Row = dict[str, Any]

_SQLGLOT_NAMES = {"mssql": "tsql", "mariadb": "mysql", "postgresql": "postgres"}
_READ_ONLY_SESSION = {"sqlite": "PRAGMA query_only = ON", "mysql": "SET SESSION TRANSACTION READ ONLY"}


def open_engine(url: str, setting: str, **options: Any) -> sa.Engine:
    """An engine for `url`, where `mysql://` means PyMySQL. `setting` is named if the URL is unusable."""
    try:
        address = sa.make_url(url)
        if address.drivername in ("mysql", "mariadb"):
            address = address.set(drivername="mysql+pymysql")
        on_server = address.get_backend_name() != "sqlite"
        return sa.create_engine(address, hide_parameters=True, pool_pre_ping=on_server, **options)
    except (sa.exc.ArgumentError, ValueError):
        raise ConfigError(f"{setting} is not a database URL such as mysql://user:password@host/name") from None
    except ImportError as error:
        raise ConfigError(f"{setting} needs the driver {error.name}, which is not installed") from None


class Database:
    def __init__(self, url: str, setting: str) -> None:
        self._engine = open_engine(url, setting, pool_size=10, max_overflow=10)
        self.dialect = _SQLGLOT_NAMES.get(self._engine.name, self._engine.name)
        if self.dialect == "sqlite" and not Path(self._engine.url.database or "").is_file():
            raise ConfigError(f"{setting} names a file that does not exist: {self._engine.url.database}")
        if statement := _READ_ONLY_SESSION.get(self.dialect):
            sa.event.listen(self._engine, "connect", lambda connection, _: connection.cursor().execute(statement))

    @read_only
    def query(self, sql: str, /, **params: Any) -> list[Row]:
        """The rows of one SELECT, with lower-case keys and trimmed text. A list binds to `IN :name`."""
        lists = frozenset(name for name, value in params.items() if isinstance(value, list | tuple))
        try:
            with self._engine.connect() as connection:
                result = connection.execute(_statement(sql, self.dialect, lists), params)
                keys = [key.lower() for key in result.keys()]  # noqa: SIM118  (a result is no dict)
                return [dict(zip(keys, map(_trimmed, row), strict=True)) for row in result]
        except (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError) as error:
            raise UnavailableError(f"the database failed: {getattr(error, 'orig', error)}") from None

    def close(self) -> None:
        self._engine.dispose()


def containing(text: str) -> str:
    """The pattern for `LIKE :name ESCAPE '!'` that finds `text` as typed."""
    return "%" + re.sub(r"[!%_\[]", r"!\g<0>", text) + "%"


def transpile(sql: str, dialect: str) -> str:
    tree = sqlglot.parse_one(sql)
    if not isinstance(tree, exp.Query):
        raise ValueError(f"only a SELECT can run on a read-only connection, not {tree.key.upper()}")
    return tree.sql(dialect)


@lru_cache(maxsize=1024)
def _statement(sql: str, dialect: str, lists: frozenset[str]) -> sa.TextClause:
    text = transpile(sql, dialect)
    used = re.findall(r":(\w+)", text)
    return sa.text(text).bindparams(*(sa.bindparam(name, expanding=True) for name in lists if name in used))


def _trimmed(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value
