"""A card keeps the words that came with its answer."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    # MySQL commits each change at once, so an upgrade that was cut short may have made it.
    if "remark" not in {column["name"] for column in sa.inspect(op.get_bind()).get_columns("cards")}:
        op.add_column("cards", sa.Column("remark", sa.Text))
