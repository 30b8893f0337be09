"""Counting a sender's messages, and finding old ones."""

import sqlalchemy as sa
from alembic import op

from bot.store.tables import Id

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("account", Id))
    op.create_index("ix_inbox_account", "inbox", ["account"])
    op.create_index("ix_inbox_received_at", "inbox", ["received_at"])
    op.create_index("ix_outbox_created_at", "outbox", ["created_at"])
