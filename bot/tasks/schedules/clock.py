"""Firing a schedule. It has one job, always due at its next time, so it fires once however many clocks run."""

import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress

import sqlalchemy as sa
import structlog

from adapters.errors import UnavailableError
from adapters.im.base import Chat
from bot.chat.messenger import Address
from bot.chat.outbox import Outbox
from bot.jobs.queue import Job
from bot.people.identity import TurnedAwayError
from bot.sdk import escape
from bot.store.database import Store, Transaction
from bot.store.tasks import Schedule, schedules
from bot.tasks.notices import Notices
from bot.tasks.owners import Owners
from bot.tasks.schedules.book import Schedules
from bot.tasks.schedules.timing import Cadence
from bot.tasks.schedules.watches import WATCH

log = structlog.get_logger()


_LATE_AFTER_S = 120

Firing = Callable[[Schedule, float | None], Callable[[Transaction], object]]
"""Takes a schedule and, if it is late, the time that it missed. It gives what to commit with the next due time."""


class Clock:
    def __init__(
        self,
        store: Store,
        book: Schedules,
        outbox: Outbox,
        owners: Owners,
        notices: Notices,
        kinds: Mapping[str, Firing],
    ) -> None:
        self._store = store
        self._schedules = book
        self._outbox = outbox
        self._owners = owners
        self._notices = notices
        self._kinds = kinds

    def fire(self, job: Job) -> None:
        row = self._store.find(Schedule, id=job.ref, active=True)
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
            change = self._kinds[row.kind](row, row.next_at if -early > _LATE_AFTER_S else None)
        except TurnedAwayError:
            self.orphan(row, job.finish)
            return
        except (sa.exc.SQLAlchemyError, UnavailableError):
            raise  # the job runs again when its lease ends
        except Exception:  # trying again every few seconds would not mend it
            log.exception("a firing was skipped", schedule=row.id)
            change = None if row.kind == WATCH else self._apology(row)  # a watch loses nothing by it
        # Counting from now, and not from the time that was due, makes one firing of all that were missed.
        upcoming = next(Cadence(**row.timing).after(self._schedules.now()), None)
        values = {"next_at": upcoming.timestamp()} if upcoming else {"active": False, "note": "已经到期。"}
        with job.retry(upcoming.timestamp() - time.time()) if upcoming else job.finish() as tx:
            if tx.update(schedules, row.id, schedules.c.active, **values) and change:
                change(tx)

    def _apology(self, row: Schedule) -> Callable[[Transaction], object]:
        notice = f"定时任务“{escape(row.title)}”这一次没能运行：小办内部出错了，请联系管理员。"
        owner = self._notices.owner_of(row)
        messages = self._outbox.text(owner.chat, notice, {}) if owner else []
        return lambda tx: self._outbox.post(tx, messages, None)

    def orphan(self, row: Schedule, transaction: Callable[[], AbstractContextManager[Transaction]]) -> None:
        """Stops the schedule of someone who is turned away, and tells those who would miss it."""
        why = "设置它的人已经离职，或者不能再使用小办。"
        chats = [address.chat for address in self._notices.on_duty()] + (
            [Address.stored(row.dm).chat] if row.dm else []
        )
        if group := row.content.get("to", {}).get("group"):
            chats.append(Chat(group["channel"], group["id"], is_group=True))
        notice = f"{escape(row.owner)} 的定时任务“{escape(row.title)}”已停止：{why}"
        with transaction() as tx:
            if self._schedules.stop(tx, row.id, why, row.owner):
                tx.update(schedules, row.id, trigger_key=None)  # so that the next start-up tries a trigger again
                self._outbox.post(
                    tx, [m for chat in dict.fromkeys(chats) for m in self._outbox.text(chat, notice, {})], None
                )
