"""A chat on the command line. It takes the same way through inbox, agent and outbox as any other."""

import time
import uuid
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from adapters.im.base import Chat, Event, ReplyRoute
from adapters.im.brought import bringing
from adapters.im.local import Terminal, file_route
from bot.agent.answer import Answer
from bot.chat.buttons import typed_forms
from bot.chat.inbox import TURN, Inbox
from bot.chat.outbox import card_from, lane_of
from bot.jobs.executor import ThreadExecutor
from bot.store.database import Store
from bot.store.tables import CARD, TEXT, InboxMessage, OutboxMessage, jobs, outbox


class TerminalChat:
    def __init__(self, store: Store, inbox: Inbox, executor: ThreadExecutor) -> None:
        self._store = store
        self._inbox = inbox
        self._executor = executor

    def ask(self, login: str, text: str, group: str | None = None) -> dict[str, Any]:
        """The reply, with the skills considered and the calls made. The executor must have been started.

        In a `group`, the reply is what the group sees, and `dm` what went to the asker.
        """
        return self._say(login, group, text, [])

    def send(self, login: str, file: Path, group: str | None = None) -> dict[str, Any]:
        """The same for a document, a picture or a recording."""
        return self._say(login, group, "", [file_route(file, file.name)])

    def _say(self, login: str, group: str | None, text: str, files: list[ReplyRoute]) -> dict[str, Any]:
        store, direct = self._store, Chat(Terminal.name, login)
        chat = Chat(Terminal.name, group, is_group=True) if group else direct
        last_said = store.rows(sa.select(sa.func.max(outbox.c.id)))[0][0] or 0
        # A command that was killed may have left a question, whose answer is not this one's.
        earlier = {row.ref for row in store.rows(sa.select(jobs.c.ref).where(jobs.c.kind == TURN))}
        turn_id = self._inbox.accept(bringing(Event(uuid.uuid4().hex, chat, login, text=text), files))
        # What the message sets off here is part of its answer: a confirmed write, or a task up to its first wait.
        while (turn := store.get(InboxMessage, turn_id)).answered_at is None or not self._executor.is_idle():
            time.sleep(0.005)
        since = store.where(OutboxMessage, outbox.c.lane.in_([lane_of(chat), lane_of(direct)]), outbox.c.id > last_said)
        said = [row for row in since if row.kind in (TEXT, CARD) and row.turn_id not in earlier]
        places = {"reply": chat, "dm": direct} if group else {"reply": chat}
        heard = {name: "\n\n".join(_shown(row) for row in said if row.chat == to) for name, to in places.items()}
        cards = [card_from(row.content) for row in said if row.kind == CARD]
        card = {"title": cards[-1].title, "fields": cards[-1].fields, "code": cards[-1].code} if cards else None
        return {**heard, **Answer().summary(), **(turn.summary or {}), "card": card}


def _shown(row: OutboxMessage) -> str:
    if row.kind == TEXT:
        return str(row.content["text"])
    card = card_from(row.content)
    choices = typed_forms([button.key for button in card.buttons], card.code)
    fields = [f"{label}：{value}" for label, value in card.fields]
    return "\n".join([f"【{card.title}】", *fields, f"{card.note}，请回复{choices}。"])
