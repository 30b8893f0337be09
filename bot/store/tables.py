"""The schema. Times are seconds since the epoch. A change here needs a migration."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.mysql import LONGBLOB, MEDIUMTEXT

ID_LENGTH = 191

metadata = sa.MetaData(naming_convention={"ix": "ix_%(column_0_N_label)s", "uq": "uq_%(table_name)s_%(column_0_name)s"})

Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Name = sa.String(64)
Id = sa.String(ID_LENGTH)
LongText = sa.Text().with_variant(MEDIUMTEXT(), "mysql")
Bytes = sa.LargeBinary().with_variant(LONGBLOB(), "mysql")

# Platform ids differ by letter case, and a row's id is never given to a later row.
OPTIONS: dict[str, Any] = {"mysql_charset": "utf8mb4", "mysql_collate": "utf8mb4_bin", "sqlite_autoincrement": True}


def _chat_columns() -> list[sa.Column[Any]]:
    return [
        sa.Column("channel", Name, nullable=False),
        sa.Column("chat_id", Id, nullable=False),
        sa.Column("is_group", sa.Boolean, nullable=False),
    ]


jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("kind", Name, nullable=False),
    sa.Column("ref", sa.BigInteger, nullable=False),  # the row of that kind to work on
    sa.Column("lane", Name, index=True),
    sa.Column("holds", Name, unique=True),  # its lane, from its first claim on: a lane has one holder
    sa.Column("due_at", sa.Double, nullable=False, index=True),  # while leased, the end of the lease
    sa.Column("lease", Name),
    sa.Column("retries", sa.Integer, nullable=False),
    sa.Column("crashes", sa.Integer, nullable=False),
    **OPTIONS,
)

inbox = sa.Table(
    "inbox",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("event_key", Name, nullable=False, unique=True),
    *_chat_columns(),
    sa.Column("user_id", Id, nullable=False),
    sa.Column("kind", Name, nullable=False),
    sa.Column("text", LongText, nullable=False),
    sa.Column("card_id", Id, nullable=False),
    sa.Column("route", sa.JSON, nullable=False),
    sa.Column("received_at", sa.Double, nullable=False, index=True),
    sa.Column("answered_at", sa.Double),
    sa.Column("summary", sa.JSON),
    sa.Column("user_key", Id, index=True),  # the sender's platform and id there
    sa.Column("quote", LongText),
    sa.Column("account", Id, index=True),  # `user_key` as it arrived, on what counts against the sender's limit
    **OPTIONS,
)

inbox_files = sa.Table(
    "inbox_files",
    metadata,
    sa.Column("inbox_id", Serial, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("media_type", Id, nullable=False),
    sa.Column("content", Bytes, nullable=False),
    **OPTIONS,
)

signatures = sa.Table(
    "signatures",
    metadata,
    sa.Column("digest", Name, primary_key=True),
    sa.Column("body_digest", Name, nullable=False),
    sa.Column("valid_until", sa.Double, nullable=False, index=True),
    **OPTIONS,
)

mixed_groups = sa.Table(
    "mixed_groups",
    metadata,
    sa.Column("channel", Name, primary_key=True),
    sa.Column("chat_id", Id, primary_key=True),
    **OPTIONS,
)

outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("turn_id", sa.BigInteger, index=True),
    *_chat_columns(),
    sa.Column("kind", Name, nullable=False),
    sa.Column("content", sa.JSON, nullable=False),
    sa.Column("card_id", Id, index=True),  # on a card, its updates, and the details sent ahead of it
    sa.Column("route", sa.JSON, nullable=False),
    sa.Column("state", Name, nullable=False, index=True),
    sa.Column("error", sa.Text),
    sa.Column("created_at", sa.Double, nullable=False, index=True),
    sa.Column("sent_at", sa.Double),
    sa.Column("lane", Name),  # one value for a chat, however its id is spelt
    sa.Column("failures", sa.Integer),
    sa.Index("ix_outbox_lane_sent_at", "lane", "sent_at"),
    **OPTIONS,
)

outbox_files = sa.Table(
    "outbox_files",
    metadata,
    sa.Column("outbox_id", Serial, primary_key=True),
    sa.Column("content", Bytes, nullable=False),
    **OPTIONS,
)

leases = sa.Table(
    "leases",
    metadata,
    sa.Column("name", Id, primary_key=True),
    sa.Column("holder", Name, nullable=False),
    sa.Column("valid_until", sa.Double, nullable=False),
    **OPTIONS,
)

cards = sa.Table(
    "cards",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("card_id", Id, nullable=False, unique=True),
    sa.Column("code", Name, nullable=False),
    sa.Column("topic", Name, nullable=False),
    sa.Column("ref", sa.BigInteger, nullable=False),  # the row of that topic which it is about
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("fields", sa.JSON, nullable=False),
    sa.Column("buttons", sa.JSON, nullable=False),
    sa.Column("holder", Id, nullable=False),  # the one person who may answer it
    sa.Column("user_key", Id, nullable=False),  # the holder's platform and id there
    *_chat_columns(),
    sa.Column("answer", Name),
    sa.Column("status", Name),  # what it shows in place of its buttons
    sa.Column("expires_at", sa.Double, nullable=False),
    sa.Index("ix_cards_user_key_code", "user_key", "code"),
    sa.Index("ix_cards_topic_ref", "topic", "ref"),
    **OPTIONS,
)

actions = sa.Table(
    "actions",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("key", Name, nullable=False),  # its idempotency key
    sa.Column("card_id", Id, nullable=False, index=True),
    sa.Column("choice", Name, nullable=False),  # the button on that card which confirms it
    sa.Column("state", Name, nullable=False, index=True),
    sa.Column("skill", Name, nullable=False),
    sa.Column("args", sa.JSON, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("fields", sa.JSON, nullable=False),
    sa.Column("precondition", sa.JSON),
    sa.Column("business_key", Name),
    sa.Column("claimed_key", Name, unique=True),  # the business key, while the write is live, done or unknown
    sa.Column("requester", Id, nullable=False),
    sa.Column("user_key", Id, nullable=False),  # the requester's platform and id there
    *_chat_columns(),
    sa.Column("route", sa.JSON, nullable=False),
    sa.Column("turn_id", sa.BigInteger),
    sa.Column("step_id", sa.BigInteger, index=True),
    sa.Column("place", sa.Integer),  # in its step's list of writes
    sa.Column("approvals", sa.JSON, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("execute_by", sa.Double),
    sa.Column("outcome", LongText),
    sa.Column("result", sa.JSON),
    **OPTIONS,
)

audit = sa.Table(
    "audit",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("at", sa.Double, nullable=False, index=True),
    sa.Column("actor", Id, nullable=False),
    sa.Column("event", Name, nullable=False),
    sa.Column("skill", Name, nullable=False),
    sa.Column("args", sa.JSON, nullable=False),
    sa.Column("outcome", Name, nullable=False),
    sa.Column("turn_id", sa.BigInteger),
    sa.Column("action_id", sa.BigInteger, index=True),
    sa.Index("ix_audit_figures", "event", "at", "skill", "outcome"),
    **OPTIONS,
)
