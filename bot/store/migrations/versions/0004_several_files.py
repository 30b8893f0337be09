"""A message may bring several files, and each is kept with the invoices that were read in it."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":  # which changes a key only by copying the table
        with op.batch_alter_table("inbox_files", recreate="always") as batch:
            batch.add_column(sa.Column("place", sa.Integer, primary_key=True, server_default="0"))
            batch.add_column(sa.Column("invoices", sa.JSON))
            batch.create_primary_key("pk_inbox_files", ["inbox_id", "piece", "place"])
    # MySQL commits each change at once, so an upgrade that was cut short may have done this one.
    elif "place" not in {column["name"] for column in sa.inspect(connection).get_columns("inbox_files")}:
        op.execute(
            "ALTER TABLE inbox_files ADD place INTEGER NOT NULL DEFAULT 0, ADD invoices LONGTEXT NULL,"
            " DROP PRIMARY KEY, ADD PRIMARY KEY (inbox_id, piece, place)"
        )
