"""Answering a platform that polls for a reply. A poll takes outbox rows in their chat's order, as their jobs would."""

import time
from collections.abc import Sequence

import sqlalchemy as sa

from adapters.cache import Cache
from adapters.im.base import Poll, Response
from bot.chat import progress
from bot.chat.inbox import Inbox
from bot.chat.outbox import POLL_PATIENCE_S, SEND, card_from, lane_of
from bot.chat.quotas import IGNORED
from bot.jobs.queue import Queue
from bot.store.database import Store, Transaction
from bot.store.tables import CARD, SENT, TEXT, ActionState, InboxMessage, OutboxMessage, actions, jobs, outbox
from egress.split import size

_POLLED = {"polled": True}
_OF_TURN = outbox.select().where(outbox.c.turn_id == sa.bindparam("turn")).order_by(outbox.c.id)
_IN_LANE = jobs.c.lane == sa.bindparam("lane")
_WAITING = outbox.select().join(jobs, jobs.c.ref == outbox.c.id).where(_IN_LANE).order_by(jobs.c.id)
_JOBS = sa.select(jobs.c.ref, jobs.c.id).where(_IN_LANE)
_UNTOUCHED = (jobs.c.lease.is_(None), jobs.c.retries == 0)


class Streams:
    def __init__(self, store: Store, queue: Queue, inbox: Inbox, cache: Cache) -> None:
        self._store = store
        self._queue = queue
        self._inbox = inbox
        self._cache = cache

    def answer(self, channel: str, poll: Poll) -> Response:
        """Asked again, it gives the same answer again, since the first may have been lost."""
        turn = self._inbox.find(channel, poll.event_id)
        if turn is None:
            return Response("没有找到这条消息，请再发一次。")
        if turn.kind == IGNORED:
            return Response(self._inbox.quotas.too_fast)
        expired = time.time() > turn.received_at + poll.seconds
        if turn.answered_at is not None:
            writing = self._is_writing(turn)  # read first: the write's end and its outcome commit together
            rows = [row for row in self._store.all(OutboxMessage, _OF_TURN, turn=turn.id) if row.route == _POLLED]
            if not rows and not expired:
                with self._store.transaction() as tx:
                    rows, blocked = self._collect(tx, turn, poll.room)
                writing |= blocked
            if rows:
                return _response(rows)
            if not writing:
                return Response("结果另发一条消息。")
        if expired:
            return Response("还在处理，办好后我另发一条消息。")
        return Response(progress.read(self._cache, turn.event_key) or progress.THINKING, finished=False)

    def _is_writing(self, turn: InboxMessage) -> bool:
        live = (actions.c.turn_id == turn.id, actions.c.state.in_([ActionState.QUEUED, ActionState.RUNNING]))
        return turn.kind == "press" and self._store.first(sa.select(actions.c.id).where(*live)) is not None

    def _collect(self, tx: Transaction, turn: InboxMessage, room: int) -> tuple[list[OutboxMessage], bool]:
        """The turn's rows that head their lane, now marked as sent, and whether others of its rows still wait."""
        lane, now = lane_of(turn.chat), time.time()
        job_of = {job.ref: job.id for job in tx.rows(_JOBS, lane=lane)}
        waiting = [row for row in tx.all(OutboxMessage, _WAITING, lane=lane) if row.id in job_of]
        ours = [row for row in waiting if row.turn_id == turn.id and row.kind in (TEXT, CARD)]
        taken: list[OutboxMessage] = []
        for row in waiting:
            room -= size(row.content["text"]) + (2 if taken else 0) if row.kind == TEXT else 0
            if row not in ours or room < 0 or (taken and taken[-1].kind == CARD):
                break
            if not tx.execute(jobs.delete().where(jobs.c.id == job_of[row.id], *_UNTOUCHED)).rowcount:
                break
            tx.update(outbox, row.id, state=SENT, sent_at=now, route=_POLLED)
            taken.append(row)
        if left := [job_of[row.id] for row in ours[len(taken) :]]:
            # What a finished stream left behind goes another way at once. What waits its turn keeps its live stream.
            due = now if taken else now + POLL_PATIENCE_S
            tx.execute(jobs.update().where(jobs.c.id.in_(left), *_UNTOUCHED).values(due_at=due))
        if taken and (following := waiting[len(taken) :]):
            tx.after_commit.append(lambda: self._queue.offer(job_of[following[0].id], SEND))
        return taken, bool(left)


def _response(rows: Sequence[OutboxMessage]) -> Response:
    text = "\n\n".join(row.content["text"] for row in rows if row.kind == TEXT)
    card = card_from(rows[-1].content) if rows[-1].kind == CARD else None
    return Response(text or (card.pointer if card else ""), card)
