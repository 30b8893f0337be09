"""The record of who asked for what, who confirmed it, and how it ended."""

import time
from typing import Any

from adapters.metrics import Counter
from bot.store.database import Transaction
from bot.store.tables import audit

_COUNTED = {
    "call": Counter("skill_calls", "Calls of a skill, by ok, proposed or the error code.", "skill", "outcome"),
    "action": Counter("writes", "States that writes have reached after their card.", "skill", "state"),
}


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
    what: dict[str, Any] = {"event": event, "skill": skill[:64], "args": args, "outcome": outcome[:64]}
    tx.insert(audit, at=time.time(), actor=actor, turn_id=turn_id, action_id=action_id, **what)
    if counter := _COUNTED.get(event):
        known = "" if outcome == "unknown_skill" else skill  # a model may invent any number of names
        tx.after_commit.append(lambda: counter.add(known, what["outcome"]))
