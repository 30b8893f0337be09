"""Keeps JSON as text on MySQL, whose JSON type sorts keys. MariaDB and SQLite always kept it so."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_OURS = (
    "inbox",
    "outbox",
    "cards",
    "actions",
    "audit",
    "traces",
    "lessons",
    "tasks",
    "task_steps",
    "schedules",
    "events",
)


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name != "mysql":
        return
    found = sa.text(
        "SELECT column_name, is_nullable FROM information_schema.columns"
        " WHERE table_schema = DATABASE() AND table_name = :table AND data_type = 'json'"
    )
    for table in _OURS:
        changes = [
            f"MODIFY `{column}` LONGTEXT {'NULL' if nullable == 'YES' else 'NOT NULL'}"
            for column, nullable in connection.execute(found, {"table": table})
        ]
        if changes:
            op.execute(f"ALTER TABLE `{table}` {', '.join(changes)}")
