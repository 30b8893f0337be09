"""A schedule is a row and one job that is always due at its next time, so it fires once however many clocks run."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime, tzinfo
from functools import partial
from typing import Any

import sqlalchemy as sa
import structlog

from adapters.errors import UnavailableError
from adapters.im.base import Chat
from bot import audit
from bot.identity import TurnedAwayError
from bot.jobs import Job, Queue
from bot.messenger import Address
from bot.outbox import Outbox
from bot.schedules.timing import Timing
from bot.sdk import escape
from bot.store.database import Row, Store, Transaction
from bot.store.tasks import schedules
from bot.tasks.notices import Notices
from bot.tasks.owners import Owners

log = structlog.get_logger()

FIRE = "schedule"

_LATE_AFTER_S = 120

Firing = Callable[[Row, float | None], Callable[[Transaction], object]]
"""Takes a schedule and, if it is late, the time that it missed. It gives what to commit with the next due time."""


class Clock:
    def __init__(
        self, store: Store, queue: Queue, outbox: Outbox, owners: Owners, notices: Notices, timezone: tzinfo
    ) -> None:
        self.kinds: dict[str, Firing] = {}
        self.now = partial(datetime.now, timezone)
        self._store = store
        self._queue = queue
        self._outbox = outbox
        self._owners = owners
        self._notices = notices
        queue.handlers[FIRE] = self._fire

    def add(
        self,
        tx: Transaction,
        kind: str,
        title: str,
        timing: Timing,
        content: dict[str, Any],
        owner: str,
        dm: Address | None,
        trigger_key: str | None = None,
    ) -> None:
        what = {
            "kind": kind,
            "title": title,
            "timing": timing.model_dump(),
            "content": content,
            "trigger_key": trigger_key,
        }
        next_at = next(timing.after(self.now())).timestamp()
        row_id = tx.insert(
            schedules, active=True, owner=owner, dm=dm and asdict(dm), next_at=next_at, created_at=time.time(), **what
        )
        self._queue.add(tx, FIRE, row_id, delay=next_at - time.time())

    def stop(self, tx: Transaction, schedule_id: int, why: str, by: str) -> bool:
        """Whether it was still running. Its job ends when it next falls due."""
        if not tx.update(schedules, schedule_id, schedules.c.active, active=False, note=why):
            return False
        audit.record(tx, by, "schedule", "", {"schedule": schedule_id}, "stopped")
        return True

    def of(self, owner: str) -> Sequence[Row]:
        """The running schedules that this person made."""
        theirs = (schedules.c.owner == owner, schedules.c.active, schedules.c.trigger_key.is_(None))
        return self._store.rows(schedules.select().where(*theirs).order_by(schedules.c.id))

    def _fire(self, job: Job) -> None:
        row = self._store.first(schedules.select().where(schedules.c.id == job.ref, schedules.c.active))
        if row is None:
            with job.finish():
                return
        if (early := row.next_at - time.time()) > 0:
            with job.retry(early):
                return
        change = None
        try:
            with suppress(UnavailableError):  # its steps ask again, and wait for the directory
                self._owners.person(row.owner, row.dm)
            change = self.kinds[row.kind](row, row.next_at if -early > _LATE_AFTER_S else None)
        except TurnedAwayError:
            self._orphan(job, row)
            return
        except (sa.exc.SQLAlchemyError, UnavailableError):
            raise  # the job runs again when its lease ends
        except Exception:  # trying again every few seconds would not mend it
            log.exception("a firing was skipped", schedule=row.id)
        # Counting from now, and not from the time that was due, makes one firing of all that were missed.
        next_at = next(Timing(**row.timing).after(self.now())).timestamp()
        with job.retry(next_at - time.time()) as tx:
            if tx.update(schedules, row.id, schedules.c.active, next_at=next_at) and change:
                change(tx)

    def _orphan(self, job: Job, row: Row) -> None:
        why = "设置它的人已经离职，或者不能再使用小办。"
        chats = [address.chat for address in self._notices.on_duty()] + (
            [Address.stored(row.dm).chat] if row.dm else []
        )
        if group := row.content.get("to", {}).get("group"):
            chats.append(Chat(group["channel"], group["id"], is_group=True))
        notice = f"{escape(row.owner)} 的定时任务“{escape(row.title)}”已停止：{why}"
        with job.finish() as tx:
            if self.stop(tx, row.id, why, row.owner):
                tx.update(schedules, row.id, trigger_key=None)  # so that the next start-up tries a trigger again
                self._outbox.post(
                    tx, [m for chat in dict.fromkeys(chats) for m in self._outbox.text(chat, notice, {})], None
                )
