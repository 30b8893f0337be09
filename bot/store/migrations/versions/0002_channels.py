"""Quotes, files, send limits and the leases of long connections."""

import sqlalchemy as sa
from alembic import op

from bot.store.tables import OPTIONS, Bytes, Id, LongText, Name, Serial

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("user_key", Id))
    op.add_column("inbox", sa.Column("quote", LongText))
    op.create_index("ix_inbox_user_key", "inbox", ["user_key"])
    op.add_column("outbox", sa.Column("lane", Name))
    op.add_column("outbox", sa.Column("failures", sa.Integer))
    op.create_index("ix_outbox_lane_sent_at", "outbox", ["lane", "sent_at"])
    op.create_table(
        "inbox_files",
        sa.Column("inbox_id", Serial, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("media_type", Id, nullable=False),
        sa.Column("content", Bytes, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "outbox_files",
        sa.Column("outbox_id", Serial, primary_key=True),
        sa.Column("content", Bytes, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "leases",
        sa.Column("name", Id, primary_key=True),
        sa.Column("holder", Name, nullable=False),
        sa.Column("valid_until", sa.Double, nullable=False),
        **OPTIONS,
    )
