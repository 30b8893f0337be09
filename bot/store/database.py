"""Connections to our own database, on SQLite or MySQL."""

import hashlib
import json
import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

from adapters.errors import ConfigError
from adapters.sql import open_engine
from bot.store.records import Record

MIGRATIONS = Path(__file__).with_name("migrations")

_SETTING = "XIAOBAN_DATABASE_URL"
_SILENCE_S = 30  # after which MySQL ends a session; the pool opens another when it needs one


def newest_revision() -> str:
    """A migration's file name begins with its revision, which counts up."""
    return max(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def digest(*parts: str) -> str:
    """A key of fixed length for values of any length."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


# Building a statement costs more than running it, so the common ones are built once.
@cache
def _insert(table: sa.Table) -> sa.Insert:
    return table.insert()


@cache
def _update_by_id(table: sa.Table) -> sa.Update:
    return table.update().where(table.c.id == sa.bindparam("row_id"))


@cache
def _select_by_id(table: sa.Table) -> sa.Executable:
    return table.select().where(table.c.id == sa.bindparam("row_id"))


Row = sa.Row[*tuple[Any, ...]]  # of a count or a few columns, for use on the spot
R = TypeVar("R", bound=Record)


class Reader(ABC):
    """Queries, inside a transaction or outside one. A row that leaves its package is read as a `Record`."""

    @abstractmethod
    def rows(self, query: sa.Executable, /, **params: Any) -> Sequence[Row]: ...

    def first(self, query: sa.Executable, /, **params: Any) -> Row | None:
        return next(iter(self.rows(query, **params)), None)

    def all(self, record: type[R], query: sa.Executable, /, **params: Any) -> list[R]:
        """`query` selects the whole of the record's table."""
        return [record(*row) for row in self.rows(query, **params)]

    def one(self, record: type[R], query: sa.Executable, /, **params: Any) -> R | None:
        return next(iter(self.all(record, query, **params)), None)

    def where(self, record: type[R], *conditions: sa.ColumnElement[bool], lock: bool = False) -> list[R]:
        """The oldest first. A `lock` lasts until the transaction ends."""
        query = record.table.select().where(*conditions).order_by(record.table.c.id)
        return self.all(record, query.with_for_update() if lock else query)

    def find(self, record: type[R], *conditions: sa.ColumnElement[bool], lock: bool = False) -> R | None:
        return next(iter(self.where(record, *conditions, lock=lock)), None)

    def get(self, record: type[R], row_id: int) -> R:
        (found,) = self.all(record, _select_by_id(record.table), row_id=row_id)
        return found


class Transaction(Reader):
    def __init__(self, connection: sa.Connection) -> None:
        self.execute = connection.execute
        self.after_commit: list[Callable[[], object]] = []

    def rows(self, query: sa.Executable, /, **params: Any) -> Sequence[Row]:
        return self.execute(query, params).all()

    def insert(self, table: sa.Table, /, **values: Any) -> int:
        key = self.execute(_insert(table), values).inserted_primary_key
        assert key is not None
        row_id: int = key[0]
        return row_id

    def update(self, table: sa.Table, row_id: int, /, *conditions: sa.ColumnElement[bool], **values: Any) -> bool:
        """Whether the row was there and met the conditions."""
        update = _update_by_id(table).where(*conditions) if conditions else _update_by_id(table)
        return self.execute(update, {"row_id": row_id, **values}).rowcount == 1


class Store(Reader):
    def __init__(self, url: str) -> None:
        if (engine := re.match(r"(\w+)[\w+]*://", url)) and engine[1] not in ("sqlite", "mysql", "mariadb"):
            fix = "Write mysql://user:password@host/name, or leave it unset for SQLite"
            raise ConfigError(
                f"{_SETTING} names {engine[1]}, but Xiaoban keeps its own data only in MySQL, MariaDB or SQLite. {fix}"
            )
        self._is_sqlite = url.startswith("sqlite")
        options = {"json_serializer": partial(json.dumps, ensure_ascii=False, default=str)}
        if self._is_sqlite:
            self.engine, self._writing = _open_sqlite(url, 8, **options), _open_sqlite(url, 1, **options)
        else:
            self.engine = self._writing = _open_mysql(url, **options)
        self._urgent_writers, self._other_writers = threading.Lock(), threading.Lock()

    @contextmanager
    def transaction(self, urgent: bool = False, patience: float = 0) -> Iterator[Transaction]:
        """An `urgent` one has a deadline, such as an acknowledgement's, and overtakes others that wait for SQLite.

        It waits up to `patience` seconds for a MySQL that is restarting.
        """
        with self._connection(urgent, patience) as connection:
            transaction = Transaction(connection)
            yield transaction
        for callback in transaction.after_commit:
            callback()

    def rows(self, query: sa.Executable, /, **params: Any) -> Sequence[Row]:
        with self.engine.connect() as connection:
            return connection.execute(query, params).all()

    def migrate(self) -> None:
        try:
            if self._revisions() != [newest_revision()]:
                self._upgrade()
        except sa.exc.DBAPIError as error:
            raise ConfigError(f"cannot prepare the database ({_SETTING}): {error.orig}") from None

    def close(self) -> None:
        self.engine.dispose()
        self._writing.dispose()

    def _revisions(self) -> list[str]:
        if not sa.inspect(self.engine).has_table("alembic_version"):
            return []
        return [row.version_num for row in self.rows(sa.text("SELECT version_num FROM alembic_version"))]

    def _upgrade(self) -> None:
        from alembic import command, config, util  # slow to import, and needed only here

        settings = config.Config()
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            with self._one_upgrade_at_a_time(), self._connection() as connection:
                settings.attributes["connection"] = connection
                command.upgrade(settings, "head")
        except util.CommandError as error:
            raise ConfigError(f"the database ({_SETTING}) was written by a newer release: {error}") from None

    @contextmanager
    def _one_upgrade_at_a_time(self) -> Iterator[None]:
        """MySQL commits each change of a table at once, so processes that start together would trip each other."""
        if self._is_sqlite:
            yield
            return
        with self.engine.connect() as lock:
            lock.detach()  # so that closing it ends the session, and with that the lock
            lock.exec_driver_sql("SET SESSION wait_timeout = 86400")
            lock.exec_driver_sql("SELECT GET_LOCK(CONCAT('xiaoban ', SHA2(DATABASE(), 224)), 86400)")
            yield

    @contextmanager
    def _connection(self, urgent: bool = False, patience: float = 0) -> Iterator[sa.Connection]:
        if not self._is_sqlite:
            with _connect(self._writing, patience) as connection, connection.begin():
                yield connection
            return
        # SQLite has one writer. Threads queue here, instead of sleeping in its busy handler,
        # and of those that are not urgent, only one at a time stands among those that are.
        with (
            nullcontext() if urgent else self._other_writers,
            self._urgent_writers,
            self._writing.begin() as connection,
        ):
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection


def _open_sqlite(url: str, connections: int, **options: Any) -> sa.Engine:
    """The same few connections are used again and again, since each keeps its own statements and pages."""
    pool = {"pool_size": connections, "max_overflow": 0, "pool_use_lifo": True}
    engine = open_engine(url, _SETTING, connect_args={"timeout": 4, "isolation_level": None}, **pool, **options)
    sa.event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA journal_mode=WAL"))
    return engine


def _open_mysql(url: str, **options: Any) -> sa.Engine:
    # READ COMMITTED takes no gap locks, so workers do not deadlock over the jobs table.
    options["isolation_level"] = "READ COMMITTED"
    # A process that freezes or loses its network in a transaction would otherwise keep its row locks for eight hours.
    options["connect_args"] = {"connect_timeout": 3, "init_command": f"SET SESSION wait_timeout = {_SILENCE_S}"}
    return open_engine(url, _SETTING, pool_size=10, max_overflow=30, **options)


def _connect(engine: sa.Engine, patience: float) -> sa.Connection:
    deadline = time.monotonic() + patience
    while True:
        try:
            return engine.connect()
        except sa.exc.OperationalError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.25)
