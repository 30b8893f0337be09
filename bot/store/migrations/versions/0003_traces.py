"""Traces and lessons."""

import sqlalchemy as sa
from alembic import op

from bot.store.tables import OPTIONS, Id, LongText, Name, Serial

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "traces",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False, index=True),
        sa.Column("login", Id, nullable=False, index=True),
        sa.Column("conversation", Name, nullable=False),
        sa.Column("content", sa.JSON, nullable=False),
        **OPTIONS | {"sqlite_autoincrement": False},
    )
    op.create_table(
        "lessons",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("digest", Name, nullable=False, index=True),
        sa.Column("kind", Name, nullable=False),
        sa.Column("state", Name, nullable=False, index=True),
        sa.Column("question", LongText, nullable=False),
        sa.Column("text", LongText, nullable=False),
        sa.Column("skills", sa.JSON, nullable=False),
        sa.Column("turn_id", sa.BigInteger),
        sa.Column("created_at", sa.Double, nullable=False),
        **OPTIONS,
    )
