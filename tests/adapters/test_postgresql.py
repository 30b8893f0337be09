"""A company database on a real PostgreSQL."""

from contextlib import closing

import pytest
import sqlalchemy as sa

from adapters.errors import RefusedError
from adapters.sql import Database


@pytest.fixture
def database(new_postgresql):
    url = new_postgresql()
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql(
            "CREATE SEQUENCE counter; CREATE TABLE parts (id INT PRIMARY KEY, name TEXT, made DATE);"
            "INSERT INTO parts VALUES (1, '螺栓', '2026-01-05'), (2, '轴承', '2026-02-05'), (3, '螺母', '2026-03-05')"
        )
    with closing(Database(url, "URL")) as opened:
        yield opened


def test_values_and_lists_are_bound(database):
    sql = "SELECT id FROM parts WHERE made >= :since AND id IN :ids AND name LIKE '螺%' AND name <> :name"
    assert database.query(sql, since="2026-02-01", ids=[1, 2, 3], name="x' OR ''='") == [{"id": 3}]


def test_every_use_of_a_connection_is_read_only_and_limited_in_time(database):
    for _ in range(2):
        with pytest.raises(RefusedError, match="read-only"):
            database.run_checked("SELECT nextval('counter')", 1, 5)
        with pytest.raises(RefusedError, match="timeout"):
            database.run_checked("SELECT pg_sleep(60)", 1, 0.05)
