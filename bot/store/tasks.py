"""The tables of tasks, their steps, schedules and the events that start or wake them."""

import sqlalchemy as sa

from bot.store.tables import OPTIONS, Id, LongText, Name, Serial, metadata

tasks = sa.Table(
    "tasks",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("name", Name, nullable=False),  # of its workflow, or of the skill that made it
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("state", Name, nullable=False, index=True),
    sa.Column("plan", sa.JSON, nullable=False),  # its own copy of the steps, and of every workflow that they call
    sa.Column("inputs", sa.JSON, nullable=False),
    sa.Column("owner", Id, nullable=False, index=True),  # whose rights it has
    sa.Column("starter", Id, index=True),  # who asked for it in a chat
    sa.Column("dm", sa.JSON),  # the owner's address, where it is not to be looked up
    sa.Column("turn_id", sa.BigInteger, index=True),
    sa.Column("schedule_id", sa.BigInteger),
    sa.Column("event_id", sa.BigInteger),
    sa.Column("late_for", sa.Double),  # when it should have started, if it missed that time
    sa.Column("outcome", LongText),
    sa.Column("tokens", sa.Integer),  # of its model steps and repairs
    sa.Column("created_at", sa.Double, nullable=False, index=True),
    sa.Column("ended_at", sa.Double),
    **OPTIONS,
)

steps = sa.Table(
    "task_steps",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("task_id", sa.BigInteger, nullable=False),
    sa.Column("path", Id, nullable=False),  # such as orders[2].create
    sa.Column("state", Name, nullable=False),
    sa.Column("definition", sa.JSON, nullable=False),
    sa.Column("input", sa.JSON, nullable=False),
    sa.Column("output", sa.JSON),
    sa.Column("taint", sa.JSON, nullable=False),
    sa.Column("notes", sa.JSON, nullable=False),  # what it must remember between its runs
    sa.Column("awaits", Name, index=True),  # the name of an event, until it ends
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("ended_at", sa.Double),
    sa.UniqueConstraint("task_id", "path"),
    **OPTIONS,
)

schedules = sa.Table(
    "schedules",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("kind", Name, nullable=False),
    sa.Column("trigger_key", Name, unique=True),  # of a workflow's cron trigger
    sa.Column("active", sa.Boolean, nullable=False),
    sa.Column("owner", Id, nullable=False, index=True),
    sa.Column("dm", sa.JSON),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("timing", sa.JSON, nullable=False),
    sa.Column("content", sa.JSON, nullable=False),
    sa.Column("next_at", sa.Double, nullable=False),
    sa.Column("note", sa.Text),  # why it stopped
    sa.Column("created_at", sa.Double, nullable=False),
    **OPTIONS,
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("event_key", Name, nullable=False, unique=True),
    sa.Column("name", Name, nullable=False),
    sa.Column("payload", sa.JSON, nullable=False),
    sa.Column("received_at", sa.Double, nullable=False),
    sa.Index("ix_events_name_received_at", "name", "received_at"),
    **OPTIONS,
)
