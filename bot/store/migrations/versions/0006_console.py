"""The console's tables, and what its pages look rows up by."""

import sqlalchemy as sa
from alembic import op

from bot.store.tables import OPTIONS, Id, Name, Serial

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "console_sessions",
        sa.Column("digest", Name, primary_key=True),
        sa.Column("operator", Id, nullable=False),
        sa.Column("valid_until", sa.Double, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "console_attempts",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("address", Id, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        **OPTIONS,
    )
    op.create_table(
        "skill_switches",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("skill", Name, nullable=False),
        sa.Column("is_on", sa.Boolean, nullable=False, index=True),
        sa.UniqueConstraint("skill", name="uq_skill_switches_skill"),
        **OPTIONS,
    )
    for name in ("skill", "shortfall"):
        op.add_column("traces", sa.Column(name, Name))
    for name in ("model_calls", "tokens", "ms"):
        op.add_column("traces", sa.Column(name, sa.Integer))
    op.create_index("ix_traces_figures", "traces", ["at", "model_calls", "ms", "tokens", "skill", "login"])
    op.create_index("ix_traces_shortfall_at", "traces", ["shortfall", "at"])
    op.drop_index("ix_traces_at", "traces")
    op.create_index("ix_audit_figures", "audit", ["event", "at", "skill", "outcome"])
    op.create_index("ix_audit_action_id", "audit", ["action_id"])
