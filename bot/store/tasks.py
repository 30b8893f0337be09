"""The tables of tasks, their steps, schedules and the events that start or wake them."""

from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from bot.store.records import Id, Json, LongText, Name, Record, Serial, column


class TaskState(StrEnum):
    """Of a task or a step. Only a step is ever skipped."""

    RUNNING = "running"
    REVIEW = "review"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"
    CANCELLED = "cancelled"


LIVE = (TaskState.RUNNING, TaskState.REVIEW)
READ_BY_OTHERS = "read_by_others"  # in the notes of a step that writes: its result will go beyond the task's owner


class Task(Record, table="tasks"):
    id: int = column(Serial, primary_key=True)
    name: str = column(Name)  # of its workflow, or of the skill that made it
    title: str = column(sa.Text)
    state: TaskState = column(Name, index=True)
    plan: Json = column(sa.JSON)  # its own copy of the steps, and of every workflow that they call
    inputs: Json = column(sa.JSON)
    owner: str = column(Id, index=True)  # whose rights it has
    starter: str | None = column(Id, index=True)  # who asked for it in a chat
    dm: Json | None = column(sa.JSON)  # the owner's address, where it is not to be looked up
    turn_id: int | None = column(sa.BigInteger, index=True)
    schedule_id: int | None = column(sa.BigInteger)
    event_id: int | None = column(sa.BigInteger)
    late_for: float | None = column(sa.Double)  # when it should have started, if it missed that time
    outcome: str | None = column(LongText)
    tokens: int | None = column(sa.Integer)  # of its model steps and repairs
    created_at: float = column(sa.Double, index=True)
    ended_at: float | None = column(sa.Double)


class StepRow(Record, table="task_steps", indexes=[sa.UniqueConstraint("task_id", "path")]):
    id: int = column(Serial, primary_key=True)
    task_id: int = column(sa.BigInteger)
    path: str = column(Id)  # such as orders[2].create
    state: TaskState = column(Name)
    definition: Json = column(sa.JSON)
    input: Json = column(sa.JSON)
    output: Json = column(sa.JSON, nullable=True)  # set once a run of it has given a result
    taint: list[str] = column(sa.JSON)
    notes: Json = column(sa.JSON)  # what it must remember between its runs
    awaits: str | None = column(Name, index=True)  # the name of an event, until it ends
    created_at: float = column(sa.Double)
    ended_at: float | None = column(sa.Double)


class Schedule(Record, table="schedules"):
    id: int = column(Serial, primary_key=True)
    kind: str = column(Name)
    trigger_key: str | None = column(Name, unique=True)  # of a workflow's cron trigger
    active: bool = column(sa.Boolean)
    owner: str = column(Id, index=True)
    dm: Json = column(sa.JSON, nullable=True)  # the owner's address, which only a trigger lacks
    title: str = column(sa.Text)
    timing: Json = column(sa.JSON)
    content: Json = column(sa.JSON)
    next_at: float = column(sa.Double)
    note: str | None = column(sa.Text)  # why it stopped
    created_at: float = column(sa.Double)


class EventRow(Record, table="events", indexes=[sa.Index("ix_events_name_received_at", "name", "received_at")]):
    id: int = column(Serial, primary_key=True)
    event_key: str = column(Name, unique=True)
    name: str = column(Name)
    payload: Any = column(sa.JSON)
    received_at: float = column(sa.Double)


tasks, steps, schedules, events = Task.table, StepRow.table, Schedule.table, EventRow.table
