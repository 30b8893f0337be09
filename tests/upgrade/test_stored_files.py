from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic import command, config

from bot.store.database import MIGRATIONS, Store
from bot.store.files import read_file
from bot.store.tables import inbox_files, outbox_files


@pytest.mark.parametrize("engine", ["sqlite", "mariadb"])
def test_a_file_that_was_stored_in_one_row_is_read_whole(engine, request, tmp_path):
    url = f"sqlite:///{tmp_path}/old.sqlite3" if engine == "sqlite" else request.getfixturevalue("new_mariadb")()
    settings = config.Config()
    settings.set_main_option("script_location", str(MIGRATIONS))
    with closing(Store(url)) as store:
        with store.engine.begin() as connection:
            settings.attributes["connection"] = connection
            command.upgrade(settings, "0001")
            connection.execute(sa.text("INSERT INTO inbox_files VALUES (7, 'a.csv', 'text/csv', X'00ff')"))
            connection.execute(sa.text("INSERT INTO outbox_files VALUES (8, X'ff00')"))
        store.migrate()
        assert read_file(store, inbox_files.c.inbox_id, 7) == b"\x00\xff"
        assert read_file(store, outbox_files.c.outbox_id, 8) == b"\xff\x00"
