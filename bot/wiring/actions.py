"""Cards, the ledger of writes, and who approves them."""

from dataclasses import dataclass

from bot.actions.approvals import Approvals
from bot.actions.approvers import Approvers
from bot.actions.cards import CardSender
from bot.actions.ledger import Ledger
from bot.actions.rules import Rules
from bot.tasks.waking import Waker
from bot.wiring.chats import Chats
from bot.wiring.foundation import Foundation


@dataclass(frozen=True)
class Actions:
    ledger: Ledger
    approvers: Approvers
    approvals: Approvals
    waker: Waker


def open_actions(base: Foundation, chats: Chats) -> Actions:
    store, queue, settings, outbox = base.store, base.queue, base.settings, chats.outbox
    rules = Rules(base.config.approvals.rules, store, settings.execute_seconds)
    cards = CardSender(store, queue, outbox, base.config.approvals)
    waker, approvers = Waker(queue, cards), Approvers(chats.identity, chats.messenger, rules)
    ledger = Ledger(queue, outbox, cards, rules, settings.confirm_seconds, settings.execute_seconds, waker.resume)
    return Actions(ledger, approvers, Approvals(store, queue, outbox, ledger, approvers, chats.identity), waker)
