"""The tables of traces and lessons."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from bot.store.tables import OPTIONS, Id, LongText, Name, Serial, metadata

ADVICE, SQL, REPORT = "advice", "sql", "report"
PROPOSED, ACCEPTED, REJECTED = "proposed", "accepted", "rejected"
UNANSWERED, WRONG = "unanswered", "wrong"  # the shortfalls of a turn
_NO_SERIAL: dict[str, Any] = OPTIONS | {"sqlite_autoincrement": False}


@dataclass(frozen=True)
class Lesson:
    kind: str
    question: str  # finds the lesson again; only that of a question-SQL pair is shown to a model
    text: str  # the advice, the SQL, or the reply that was reported
    skills: tuple[str, ...] = ()  # it is shown only to people who may use them all

    def __str__(self) -> str:
        return self.question


traces = sa.Table(
    "traces",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),  # the turn's
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("login", Id, nullable=False, index=True),
    sa.Column("conversation", Name, nullable=False),
    sa.Column("content", sa.JSON, nullable=False),
    sa.Column("skill", Name),  # the first that it called
    sa.Column("shortfall", Name),
    sa.Column("model_calls", sa.Integer),
    sa.Column("tokens", sa.Integer),
    sa.Column("ms", sa.Integer),
    sa.Index("ix_traces_figures", "at", "model_calls", "ms", "tokens", "skill", "login"),  # charts read nothing else
    sa.Index("ix_traces_shortfall_at", "shortfall", "at"),
    **_NO_SERIAL,
)

lessons = sa.Table(
    "lessons",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("digest", Name, nullable=False, index=True),  # as first proposed, so that it is not proposed again
    sa.Column("kind", Name, nullable=False),
    sa.Column("state", Name, nullable=False, index=True),
    sa.Column("question", LongText, nullable=False),
    sa.Column("text", LongText, nullable=False),
    sa.Column("skills", sa.JSON, nullable=False),
    sa.Column("turn_id", sa.BigInteger),
    sa.Column("created_at", sa.Double, nullable=False),
    **OPTIONS,
)
