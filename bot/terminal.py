"""A DM from the command line. It takes the same way through inbox, agent and outbox as any other."""

import time
import uuid
from typing import Any

import sqlalchemy as sa

from adapters.im.base import Chat, Event
from adapters.im.local import Terminal
from bot.actions.ledger import State
from bot.agent.answer import Answer
from bot.app import Bot
from bot.outbox import CARD, PENDING, TEXT, card_from
from bot.store.database import Row
from bot.store.tables import actions, inbox, outbox


def ask(bot: Bot, login: str, text: str) -> dict[str, Any]:
    """The reply, with the skills considered and the calls made. The bot must have been started."""
    turn_id = bot.inbox.accept(Event(uuid.uuid4().hex, Chat(Terminal.name, login), login, text=text))
    while not _is_answered(bot, turn_id):
        time.sleep(0.005)
    rows = bot.store.rows(outbox.select().where(outbox.c.turn_id == turn_id).order_by(outbox.c.id))
    reply = "\n\n".join(_shown(row) for row in rows if row.kind in (TEXT, CARD))
    return {"reply": reply, **(bot.store.get(inbox, turn_id).summary or Answer().summary())}


def _is_answered(bot: Bot, turn_id: int) -> bool:
    """A confirmed write has answered once it has said anything: its outcome, or that it is waiting."""
    said = sa.exists().where(outbox.c.turn_id == turn_id)
    writing = sa.exists().where(
        actions.c.turn_id == turn_id, actions.c.state.in_([State.AWAITING, State.QUEUED, State.RUNNING])
    )
    closed = inbox.c.answered_at.is_not(None)
    done = sa.select(inbox.c.id).where(inbox.c.id == turn_id, closed, said | ~writing)
    return bot.store.first(done.where(~said.where(outbox.c.state == PENDING))) is not None


def _shown(row: Row) -> str:
    if row.kind == TEXT:
        return str(row.content["text"])
    card = card_from(row.content)
    choices = "或".join(f"“{button.label} {card.code}”" for button in card.buttons)
    fields = [f"{label}：{value}" for label, value in card.fields]
    return "\n".join([f"【{card.title}】", *fields, f"{card.note}，请回复{choices}。"])
