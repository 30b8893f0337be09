"""Files in our database, a piece to a row.

A statement must fit in MySQL's `max_allowed_packet`, which is 4 MB by default on 5.7, and bytes travel as hex.
"""

from typing import Any

import sqlalchemy as sa

from bot.store.database import Reader, Transaction

_PIECE = 2**20


def write_file(tx: Transaction, table: sa.Table, content: bytes, **columns: Any) -> None:
    for piece, start in enumerate(range(0, len(content) or 1, _PIECE)):
        tx.execute(table.insert(), {"piece": piece, "content": content[start : start + _PIECE], **columns})


def read_file(reader: Reader, owner: sa.Column[int], owner_id: int, *which: sa.ColumnElement[bool]) -> bytes | None:
    """`owner` says which message or action a piece belongs to, and `which` picks one of its files."""
    pieces = owner.table.c
    rows = reader.rows(sa.select(pieces.content).where(owner == owner_id, *which).order_by(pieces.piece))
    return b"".join(row.content for row in rows) if rows else None
