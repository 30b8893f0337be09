"""Where a verified event is stored, once, before the platform hears that we have it."""

import hashlib
import time
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from adapters.im.base import BadCallbackError, Chat, Event, LooseSignature
from bot.cards import typed_press
from bot.jobs import Queue
from bot.store.database import Row, Store, Transaction, digest
from bot.store.tables import ID_LENGTH, inbox, mixed_groups, signatures

TURN, PRESS = "turn", "press"

_BY_KEY = sa.select(inbox.c.id).where(inbox.c.event_key == sa.bindparam("key"))


def chat_of(row: Row) -> Chat:
    return Chat(row.channel, row.chat_id, row.is_group)


def chat_columns(chat: Chat) -> dict[str, Any]:
    return {"channel": chat.channel, "chat_id": chat.id, "is_group": chat.is_group}


class Inbox:
    def __init__(self, store: Store, queue: Queue) -> None:
        self._store = store
        self._queue = queue

    def accept(self, event: Event, signature: LooseSignature | None = None, body: bytes = b"") -> int:
        """The id of the event's row, which is the earlier one's if the callback is a repeat."""
        if max(len(event.chat.id), len(event.user_id), len(event.card_id)) > ID_LENGTH - 32:
            raise BadCallbackError("an id is too long")
        if signature:
            self._bind(signature, body)
        if event.from_outsider and event.chat.is_group:
            self._insert_once(mixed_groups, channel=event.chat.channel, chat_id=event.chat.id)
        key = digest(event.chat.channel, event.id)
        try:
            with self._store.transaction() as tx:
                return self._store_event(tx, key, event)
        except sa.exc.IntegrityError:
            (earlier,) = self._store.rows(_BY_KEY, key=key)
            return int(earlier.id)

    def _bind(self, signature: LooseSignature, body: bytes) -> None:
        """Ties the signature to the first body that came with it, and refuses any other."""
        key, body_digest = digest(signature.value), hashlib.sha256(body).hexdigest()
        if self._insert_once(signatures, digest=key, body_digest=body_digest, valid_until=signature.valid_until):
            return
        (seen,) = self._store.rows(signatures.select().where(signatures.c.digest == key))
        if seen.body_digest != body_digest:
            raise BadCallbackError("this signature was already used with another body", 403)

    def event(self, turn_id: int) -> Event:
        row = self._store.get(inbox, turn_id)
        return Event(row.event_key, chat_of(row), row.user_id, row.kind, row.text, row.card_id, route=row.route)

    def close(self, tx: Transaction, turn_id: int, summary: dict[str, Any] | None = None) -> None:
        """Marks the event as answered, and drops its reply URL, which is a secret."""
        tx.update(inbox, turn_id, answered_at=time.time(), summary=summary, route={})

    def holds_outsiders(self, chat: Chat) -> bool:
        known = mixed_groups.select().where(mixed_groups.c.channel == chat.channel, mixed_groups.c.chat_id == chat.id)
        return chat.is_group and self._store.first(known) is not None

    def _store_event(self, tx: Transaction, key: str, event: Event) -> int:
        if event.kind == "text" and typed_press(event.text):
            event = replace(event, kind="press")
        content = {"kind": event.kind, "text": event.text, "card_id": event.card_id, "route": event.route}
        sender = {"user_id": event.user_id, **chat_columns(event.chat)}
        turn_id = tx.insert(inbox, event_key=key, received_at=time.time(), **sender, **content)
        if event.kind == "press":
            self._queue.add(tx, PRESS, turn_id)
        else:
            conversation = (event.chat.channel, event.chat.id.casefold(), event.user_id.casefold())
            self._queue.add(tx, TURN, turn_id, lane=conversation)
        return turn_id

    def _insert_once(self, table: sa.Table, **values: Any) -> bool:
        try:
            with self._store.transaction() as tx:
                tx.execute(table.insert(), values)
        except sa.exc.IntegrityError:
            return False
        return True
