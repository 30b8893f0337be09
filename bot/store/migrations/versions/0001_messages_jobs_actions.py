"""Messages, jobs, actions and the audit log."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from bot.store.tables import OPTIONS, Id, LongText, Name, Serial

revision = "0001"
down_revision = None


def required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def chat() -> list[sa.Column[Any]]:
    return [required("channel", Name), required("chat_id", Id), required("is_group", sa.Boolean)]


def upgrade() -> None:
    op.create_table(
        "jobs",
        required("id", Serial, primary_key=True),
        required("kind", Name),
        required("ref", sa.BigInteger),
        sa.Column("lane", Name, index=True),
        sa.Column("holds", Name),
        required("due_at", sa.Double, index=True),
        sa.Column("lease", Name),
        required("retries", sa.Integer),
        required("crashes", sa.Integer),
        sa.UniqueConstraint("holds", name="uq_jobs_holds"),
        **OPTIONS,
    )
    op.create_table(
        "inbox",
        required("id", Serial, primary_key=True),
        required("event_key", Name),
        *chat(),
        required("user_id", Id),
        required("kind", Name),
        required("text", LongText),
        required("card_id", Id),
        required("route", sa.JSON),
        required("received_at", sa.Double),
        sa.Column("answered_at", sa.Double),
        sa.Column("summary", sa.JSON),
        sa.UniqueConstraint("event_key", name="uq_inbox_event_key"),
        **OPTIONS,
    )
    op.create_table(
        "signatures",
        required("digest", Name, primary_key=True),
        required("body_digest", Name),
        required("valid_until", sa.Double, index=True),
        **OPTIONS,
    )
    op.create_table(
        "mixed_groups",
        required("channel", Name, primary_key=True),
        required("chat_id", Id, primary_key=True),
        **OPTIONS,
    )
    op.create_table(
        "outbox",
        required("id", Serial, primary_key=True),
        sa.Column("turn_id", sa.BigInteger, index=True),
        *chat(),
        required("kind", Name),
        required("content", sa.JSON),
        sa.Column("card_id", Id, index=True),
        required("route", sa.JSON),
        required("state", Name, index=True),
        sa.Column("error", sa.Text),
        required("created_at", sa.Double),
        sa.Column("sent_at", sa.Double),
        **OPTIONS,
    )
    op.create_table(
        "actions",
        required("id", Serial, primary_key=True),
        required("card_id", Id),
        required("code", Name),
        required("state", Name, index=True),
        required("skill", Name),
        required("args", sa.JSON),
        required("title", sa.Text),
        required("fields", sa.JSON),
        sa.Column("precondition", sa.JSON),
        sa.Column("business_key", Name),
        sa.Column("claimed_key", Name),
        required("requester", Id),
        required("user_key", Id),
        *chat(),
        required("route", sa.JSON),
        sa.Column("turn_id", sa.BigInteger),
        required("created_at", sa.Double),
        required("expires_at", sa.Double),
        sa.Column("execute_by", sa.Double),
        sa.Column("outcome", LongText),
        sa.UniqueConstraint("card_id", name="uq_actions_card_id"),
        sa.UniqueConstraint("claimed_key", name="uq_actions_claimed_key"),
        sa.Index("ix_actions_user_key_code", "user_key", "code"),
        **OPTIONS,
    )
    op.create_table(
        "audit",
        required("id", Serial, primary_key=True),
        required("at", sa.Double, index=True),
        required("actor", Id),
        required("event", Name),
        required("skill", Name),
        required("args", sa.JSON),
        required("outcome", Name),
        sa.Column("turn_id", sa.BigInteger),
        sa.Column("action_id", sa.BigInteger),
        **OPTIONS,
    )
