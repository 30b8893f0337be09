"""The files that a write will send get a table of their own, since together they may not fit in one statement."""

import sqlalchemy as sa
from alembic import op

from bot.store.records import OPTIONS, Bytes, Id, Serial

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    # MySQL commits each change at once, so an upgrade that was cut short may have done it.
    if sa.inspect(op.get_bind()).has_table("action_files"):
        return
    op.create_table(
        "action_files",
        sa.Column("action_id", Serial, primary_key=True, autoincrement=False),
        sa.Column("place", sa.Integer, primary_key=True),
        sa.Column("piece", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("media_type", Id, nullable=False),
        sa.Column("content", Bytes, nullable=False),
        **OPTIONS | {"sqlite_autoincrement": False},
    )
