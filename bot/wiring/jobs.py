"""Every kind of job, with its handler and its pool."""

from functools import partial

from bot.actions.cards import WATCH_CARD, Topic
from bot.actions.expiry import CardWatch
from bot.actions.ledger import APPROVAL, APPROVING, CONFIRMING, WRITE
from bot.actions.presses import Presses
from bot.actions.writes import Writes
from bot.chat.attachments import FORGET
from bot.chat.inbox import PRESS, TURN
from bot.chat.outbox import SEND
from bot.chat.platform_notices import NOTICE
from bot.chat.send_limits import SendLimits
from bot.chat.sending import Sender
from bot.jobs.queue import Job
from bot.jobs.retention import PRUNE, Retention
from bot.jobs.runner import JobKind
from bot.office.desk import Desk
from bot.office.mirror import CATCH_UP, REREAD
from bot.people.copying import LEAVER
from bot.people.syncing import SYNC, Sync
from bot.skills.gate import Gate
from bot.tasks.leavers import Leavers
from bot.tasks.review import CALL_FOR_REVIEW
from bot.tasks.schedules.book import FIRE, REMINDER
from bot.tasks.triggers import EVENT
from bot.tasks.waking import ADVANCE, ALARM, ANNOUNCE, STEP, STEP_APPROVAL, STEP_REVIEW
from bot.turns.askers import end_grace
from bot.turns.summaries import SUMMARISE
from bot.turns.turn import Records, Turns
from bot.wiring.actions import Actions
from bot.wiring.chats import Chats
from bot.wiring.foundation import Foundation
from bot.wiring.offices.staff import sync_job
from bot.wiring.tasks import Background


def job_kinds(
    base: Foundation,
    chats: Chats,
    actions: Actions,
    gate: Gate,
    turns: Turns,
    records: Records,
    background: Background,
    retention: Retention,
    desk: Desk | None,
    address_sync: Sync | None,
) -> dict[str, JobKind]:
    store, config, outbox, ledger = base.store, base.config, chats.outbox, actions.ledger
    topics: dict[str, Topic] = {  # what a card can be about
        CONFIRMING: ledger,
        APPROVING: actions.approvals,
        STEP_APPROVAL: background.approvals,
        STEP_REVIEW: background.reviews,
    }
    entitled, explained = {STEP_REVIEW: background.reviews.may_answer}, {APPROVING: actions.approvals.explained}
    presses = Presses(store, chats.inbox, outbox, ledger, chats.identity, topics, entitled, explained)
    card_watch = CardWatch(store, outbox, ledger.cards, topics, config.approvals, base.settings.timezone)
    writes = Writes(store, outbox, ledger, chats.identity, gate, background.consents.recheck)
    sender = Sender(store, outbox, chats.channels, SendLimits(store, base.cache, config.chats))
    leavers = Leavers(store, base.queue, ledger, background.clock, topics, partial(end_grace, base.cache))
    mirror = desk.mirror if desk else None
    return {
        TURN: JobKind(turns.run, pool="turns"),
        PRESS: JobKind(presses.run, pool="presses"),
        SEND: JobKind(sender.send, pool="sends"),
        WRITE: JobKind(writes.run, pool="writes"),
        APPROVAL: JobKind(actions.approvals.advance, pool="approvals"),
        STEP: JobKind(background.steps.run, pool="steps"),
        FIRE: JobKind(background.clock.fire, pool="schedules", yields=True),
        REMINDER: JobKind(background.clock.fire, pool="reminders", yields=True),
        SUMMARISE: JobKind(records.summaries.run, pool="summaries"),
        ADVANCE: JobKind(background.tasks.advance, pool="tasks"),
        ALARM: JobKind(actions.waker.ring, pool="tasks"),
        EVENT: JobKind(background.triggers.dispatch, pool="tasks"),
        ANNOUNCE: JobKind(background.notices.announce, pool="notices"),
        CALL_FOR_REVIEW: JobKind(background.reviews.call_for_review, pool="notices"),
        NOTICE: JobKind(base.notices.run, pool="office"),
        SYNC: JobKind(sync_job(address_sync, chats.identity, chats.messenger), pool="office"),
        LEAVER: JobKind(leavers.run, pool="chores"),
        WATCH_CARD: JobKind(card_watch.run, pool="chores"),
        FORGET: JobKind(chats.attachments.forget, pool="chores"),
        PRUNE: JobKind(retention.prune, pool="chores"),
        CATCH_UP: JobKind(mirror.catch_up if mirror else _drop, pool="office"),
        REREAD: JobKind(mirror.reread if mirror else _drop, pool="office"),
    }


def _drop(job: Job) -> None:
    """A job that an earlier choice of `office` has left behind."""
    with job.finish():
        pass
