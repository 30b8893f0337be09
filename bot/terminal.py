"""A DM from the command line. It takes the same way through inbox, agent and outbox as any other."""

import time
import uuid
from typing import Any

import sqlalchemy as sa

from adapters.im.base import Chat, Event
from adapters.im.local import Terminal
from bot.agent.answer import Answer
from bot.app import Bot
from bot.cards import typed_forms
from bot.outbox import CARD, TEXT, card_from, lane_of
from bot.store.database import Row
from bot.store.tables import inbox, outbox


def ask(bot: Bot, login: str, text: str) -> dict[str, Any]:
    """The reply, with the skills considered and the calls made. The bot must have been started."""
    chat, last_said = Chat(Terminal.name, login), bot.store.rows(sa.select(sa.func.max(outbox.c.id)))[0][0] or 0
    turn_id = bot.inbox.accept(Event(uuid.uuid4().hex, chat, login, text=text))
    # What the message sets off here is part of its answer: a confirmed write, or a task up to its first wait.
    while (turn := bot.store.get(inbox, turn_id)).answered_at is None or not bot.queue.is_idle():
        time.sleep(0.005)
    since = outbox.select().where(outbox.c.lane == lane_of(chat), outbox.c.id > last_said).order_by(outbox.c.id)
    reply = "\n\n".join(_shown(row) for row in bot.store.rows(since) if row.kind in (TEXT, CARD))
    return {"reply": reply, **(turn.summary or Answer().summary())}


def _shown(row: Row) -> str:
    if row.kind == TEXT:
        return str(row.content["text"])
    card = card_from(row.content)
    choices = typed_forms([button.key for button in card.buttons], card.code)
    fields = [f"{label}：{value}" for label, value in card.fields]
    return "\n".join([f"【{card.title}】", *fields, f"{card.note}，请回复{choices}。"])
