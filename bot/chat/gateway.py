"""Keeping one long connection open. Of all the processes that run it, the one with the lease holds the socket."""

import random
import secrets
import threading
import time
from contextlib import ExitStack, suppress

import sqlalchemy as sa
import structlog

from adapters.errors import RefusedError, RemoteError
from adapters.im.base import Channel, Connection, Receiver
from bot.chat.sending import AWAITS_CONNECTION
from bot.jobs.runner import JobRunner
from bot.store.database import Store
from bot.store.tables import PENDING, jobs, leases, outbox

log = structlog.get_logger()

LEASE_S = 15
QUIET_S = 600  # a dead socket may go on answering pings, so one that brings no event for so long is replaced
YIELD_S = 900  # how long another client is left to keep the bot, doubling each time

_STEP_S = 0.25
_STEADY_S = 60
_LONGEST_BACKOFF_S, _AFTER_REFUSAL_S, _LONGEST_YIELD_S = 60, 300, 4 * 3600
_AWAITING = (
    sa.select(jobs.c.id)
    .join(outbox, sa.and_(jobs.c.ref == outbox.c.id, jobs.c.lane == outbox.c.lane))
    .where(outbox.c.state == PENDING, outbox.c.channel == sa.bindparam("channel"), outbox.c.error == AWAITS_CONNECTION)
    .order_by(jobs.c.id)
)


class Gateway:
    def __init__(self, channel: Channel, receiver: Receiver, store: Store, runner: JobRunner) -> None:
        self._channel = channel
        self._receiver = receiver
        self._store = store
        self._runner = runner
        self._lease_name, self._holder = f"{channel.name}:{channel.connects_as}", secrets.token_hex(16)
        self._lease_checked_at = self._lease_until = 0.0
        self._connection: Connection | None = None
        self._wants_new = True
        self._opened_at = self._not_before = 0.0
        self._failures = self._evictions = 0

    def start(self, resources: ExitStack) -> None:
        stopping = threading.Event()

        def run() -> None:
            while not stopping.is_set():
                try:
                    self.step()
                except Exception:
                    log.exception("the gateway failed", channel=self._channel.name)
                    stopping.wait(1)
                stopping.wait(_STEP_S)

        thread = threading.Thread(target=run, name="gateway", daemon=True)
        thread.start()
        resources.callback(self.stop)
        resources.callback(thread.join)
        resources.callback(stopping.set)

    def step(self) -> None:
        if not self._holds_lease():
            self._drop()
            self._not_before = 0
            return
        if self._connection and not self._wants_new:
            self._examine(self._connection)
        if self._wants_new and time.time() >= self._not_before:
            self._open()
        if self._connection and not self._connection.ended:
            with suppress(RemoteError):  # it has just ended, which the next step sees
                self._connection.tend()
            self._send_what_waits()

    def stop(self) -> None:
        """Hands the lease back, so that the next process need not wait for it."""
        self._drop()
        with suppress(sa.exc.SQLAlchemyError), self._store.transaction() as tx:
            tx.execute(leases.delete().where(leases.c.name == self._lease_name, leases.c.holder == self._holder))

    def _holds_lease(self) -> bool:
        now = time.time()
        if now >= self._lease_checked_at + (LEASE_S / 4 if now < self._lease_until else 1):
            self._lease_checked_at = now
            try:
                self._lease_until = now + LEASE_S if self._claim(now) else 0
            except sa.exc.IntegrityError:
                self._lease_until = 0
            except sa.exc.SQLAlchemyError as error:
                log.warning("the lease was not renewed", channel=self._channel.name, error=type(error).__name__)
        return now < self._lease_until

    def _claim(self, now: float) -> bool:
        named, ours = leases.c.name == self._lease_name, {"holder": self._holder, "valid_until": now + LEASE_S}
        free = sa.or_(leases.c.holder == self._holder, leases.c.valid_until < now)
        with self._store.transaction() as tx:
            if tx.execute(leases.select().where(named)).first() is None:
                tx.execute(leases.insert(), {"name": self._lease_name, **ours})
                return True
            return tx.execute(leases.update().where(named, free), ours).rowcount == 1

    def _examine(self, connection: Connection) -> None:
        now = time.time()
        if connection.evicted:
            # Two clients that both reconnected would evict each other without end. The lease stays ours meanwhile.
            self._evictions = 0 if now > self._opened_at + _LONGEST_YIELD_S else self._evictions
            pause = min(YIELD_S * 2**self._evictions, _LONGEST_YIELD_S)
            log.error(
                "another client took the bot: stop it, and restart this one", channel=self._channel.name, pause=pause
            )
            self._evictions, self._not_before = self._evictions + 1, now + pause
            self._drop()
        elif connection.ended:
            log.warning("the long connection ended", channel=self._channel.name, reason=connection.ended)
            self._wants_new = True
            if now > self._opened_at + _STEADY_S:
                self._failures = 0
            else:
                self._back_off()
        elif now > connection.heard_at + QUIET_S:
            self._wants_new, self._failures = True, 0

    def _open(self) -> None:
        """The old connection is closed only once the new one stands, so that no event falls between them."""
        try:
            fresh = self._channel.connect(self._receiver)
        except RemoteError as error:
            log.error("cannot connect", channel=self._channel.name, error=str(error))
            self._back_off(at_least=_AFTER_REFUSAL_S if isinstance(error, RefusedError) else 0)
            return
        self._drop()
        self._connection, self._wants_new, self._opened_at = fresh, False, time.time()
        log.info("connected", channel=self._channel.name)

    def _back_off(self, at_least: float = 0) -> None:
        pause = min(2**self._failures, _LONGEST_BACKOFF_S) * random.uniform(0.75, 1)
        self._failures, self._not_before = self._failures + 1, time.time() + max(pause, at_least)

    def _drop(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._wants_new = None, True

    def _send_what_waits(self) -> None:
        """Rows that another process could not send, or this one while the socket was down."""
        until = time.monotonic() + LEASE_S / 4
        for job in self._store.rows(_AWAITING, channel=self._channel.name):
            if time.monotonic() > until:
                return
            with self._store.transaction() as tx:
                tx.update(jobs, job.id, jobs.c.lease.is_(None), due_at=time.time())
            self._runner.run(job.id)
