"""Sending again, or giving up for good, a message that the platform did not take."""

import time
from collections.abc import Sequence

import sqlalchemy as sa

from bot.actions.cards import IS_OPEN
from bot.console.pages import bot, record
from bot.store.database import Transaction
from bot.store.tables import CARD_UPDATE, FILE, PENDING, SENT, UNDELIVERED, OutboxMessage, cards, outbox

DISMISSED = "dismissed"


def obstacle(message: OutboxMessage) -> str:
    """Why it cannot be sent again, if anything."""
    if message.kind == FILE:
        return "文件没有保留，请对方重新提问。"
    if bot.inbox.holds_outsiders(message.chat):
        return "这个群里有外部人员。"
    if _is_part_of_a_card(message):
        waiting = sa.select(cards.c.id).where(cards.c.card_id == message.card_id, IS_OPEN)
        if bot.store.first(waiting.where(cards.c.expires_at > time.time())) is None:
            return "卡片已经处理或过期。"
    return ""


def resend(tx: Transaction, message: OutboxMessage) -> bool:
    """A card goes again with all of its details, since it points to the message before it."""
    if not (parts := _parts(tx, message)):
        return False
    for part in parts:
        bot.outbox.send_again(tx, part)
    record(tx, "resent", turn_id=message.turn_id, message=message.id, to=message.chat_id)
    return True


def dismiss(tx: Transaction, message: OutboxMessage) -> bool:
    """A card is dismissed with its details, so that it can never follow without them."""
    if not (parts := _parts(tx, message)):
        return False
    for part in parts:
        tx.update(outbox, part.id, outbox.c.state == UNDELIVERED, state=DISMISSED)
    record(tx, DISMISSED, turn_id=message.turn_id, message=message.id, to=message.chat_id)
    return True


def _is_part_of_a_card(message: OutboxMessage) -> bool:
    return bool(message.card_id) and message.kind != CARD_UPDATE


def _parts(tx: Transaction, message: OutboxMessage) -> Sequence[OutboxMessage]:
    """The rows that stand or fall with it, locked. None once it is settled, or while one is still on its way."""
    on_its_card = (outbox.c.card_id == message.card_id) & (outbox.c.kind != CARD_UPDATE)
    which = on_its_card if _is_part_of_a_card(message) else outbox.c.id == message.id
    parts = tx.where(OutboxMessage, which, lock=True)
    states = {part.state for part in parts}
    if PENDING in states or UNDELIVERED not in states:
        return []
    return [part for part in parts if part.state in (SENT, UNDELIVERED)]
