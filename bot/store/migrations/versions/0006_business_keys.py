"""An action may have several business keys, so they move to a table of their own."""

import sqlalchemy as sa
from alembic import op

from bot.store.records import OPTIONS, Name, Serial

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    connection = op.get_bind()
    found = sa.inspect(connection)
    # MySQL commits each change at once, so an upgrade that was cut short has done some of them.
    if "claimed_key" not in {column["name"] for column in found.get_columns("actions")}:
        return
    if found.has_table("business_keys"):
        op.drop_table("business_keys")
    op.create_table(
        "business_keys",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("action_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("digest", Name, nullable=False),
        sa.Column("held", Name),
        sa.Column("name", sa.Text, nullable=False),
        sa.UniqueConstraint("held", name="uq_business_keys_held"),
        **OPTIONS,
    )
    op.execute(
        "INSERT INTO business_keys (action_id, digest, held, name)"
        " SELECT id, business_key, claimed_key, '' FROM actions WHERE business_key IS NOT NULL"
    )
    if connection.dialect.name != "sqlite":
        op.execute("ALTER TABLE actions DROP business_key, DROP claimed_key")
        return
    last_id = connection.scalar(sa.text("SELECT seq FROM sqlite_sequence WHERE name = 'actions'"))
    with op.batch_alter_table("actions", table_kwargs={"sqlite_autoincrement": True}) as batch:
        batch.drop_constraint("uq_actions_claimed_key")
        batch.drop_column("business_key")
        batch.drop_column("claimed_key")
    if last_id:  # the copy has forgotten the ids of pruned rows, which the audit log still names
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'actions'")
        op.execute(f"INSERT INTO sqlite_sequence (name, seq) VALUES ('actions', {int(last_id)})")
