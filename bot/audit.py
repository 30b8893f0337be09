"""The record of who asked for what, who confirmed it, and how it ended."""

import time
from typing import Any

from bot.store.database import Transaction
from bot.store.tables import audit


def record(
    tx: Transaction,
    actor: str,
    event: str,
    skill: str,
    args: dict[str, Any],
    outcome: str,
    *,
    turn_id: int | None = None,
    action_id: int | None = None,
) -> None:
    what = {"event": event, "skill": skill[:64], "args": args, "outcome": outcome[:64]}
    tx.insert(audit, at=time.time(), actor=actor, turn_id=turn_id, action_id=action_id, **what)
