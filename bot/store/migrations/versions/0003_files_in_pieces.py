"""A file may take several rows. One that is already stored becomes its own first piece."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    connection = op.get_bind()
    for table, owner in (("inbox_files", "inbox_id"), ("outbox_files", "outbox_id")):
        if connection.dialect.name == "sqlite":  # which changes a key only by copying the table
            with op.batch_alter_table(table, recreate="always") as batch:
                batch.add_column(sa.Column("piece", sa.Integer, primary_key=True, server_default="0"))
                batch.create_primary_key(f"pk_{table}", [owner, "piece"])
        # MySQL commits each change at once, so an upgrade that was cut short has done some of them.
        elif "piece" not in {column["name"] for column in sa.inspect(connection).get_columns(table)}:
            op.execute(
                f"ALTER TABLE {table} MODIFY {owner} BIGINT NOT NULL, ADD piece INTEGER NOT NULL DEFAULT 0,"
                f" DROP PRIMARY KEY, ADD PRIMARY KEY ({owner}, piece)"
            )
