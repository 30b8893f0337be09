"""The one queue. A job is a row with a lease, renewed while it runs and checked when it commits."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass

import sqlalchemy as sa
import structlog

from adapters.metrics import Counter
from bot import logs
from bot.store.database import Row, Store, Transaction, digest
from bot.store.tables import jobs

log = structlog.get_logger()

LEASE_S = 10
MAX_CRASHES = 3

_RESTART_S = 30
_RUNS = Counter("jobs", "Runs of a job, by how they ended.", "kind", "outcome")

_other = jobs.alias("other")
_IS_NEXT_IN_LANE = sa.or_(
    jobs.c.holds.is_not(None), ~sa.exists().where(_other.c.lane == jobs.c.lane, _other.c.id < jobs.c.id)
)
_READY = sa.select(jobs).where(jobs.c.due_at <= sa.bindparam("now"), _IS_NEXT_IN_LANE)
_ALL_READY = _READY.order_by(jobs.c.due_at).limit(2000)
_ONE_READY = _READY.where(jobs.c.id == sa.bindparam("id"))
_LANE_HEAD = sa.select(jobs.c.id, jobs.c.kind).where(jobs.c.lane == sa.bindparam("lane")).order_by(jobs.c.id).limit(1)
_STILL_OURS = (jobs.c.id == sa.bindparam("job"), jobs.c.lease == sa.bindparam("ours"))
_CHANGE, _DELETE = jobs.update().where(*_STILL_OURS), jobs.delete().where(*_STILL_OURS)
_CLAIM = jobs.update().where(
    jobs.c.id == sa.bindparam("job"),
    jobs.c.due_at <= sa.bindparam("now"),
    jobs.c.retries == sa.bindparam("seen_retries"),
    jobs.c.crashes == sa.bindparam("seen_crashes"),
)


class LeaseLostError(Exception):
    """Another worker has taken the job, so this one must commit nothing."""


@dataclass(frozen=True)
class Job:
    """A claimed job. Its handler ends it with `finish` or `retry`."""

    store: Store
    id: int
    ref: int
    lease: str
    retries: int
    crashes: int

    @property
    def keeps_crashing(self) -> bool:
        return self.crashes >= MAX_CRASHES

    def step(self) -> AbstractContextManager[Transaction]:
        """A transaction that commits only while the job is still ours."""
        return self._fenced(_CHANGE, due_at=time.time() + LEASE_S)

    def finish(self) -> AbstractContextManager[Transaction]:
        """Like `step`, and the job is done if it commits."""
        return self._fenced(_DELETE)

    def retry(self, delay: float) -> AbstractContextManager[Transaction]:
        """Like `step`, and the job waits `delay` seconds, keeping its place in its lane."""
        return self._fenced(_CHANGE, due_at=time.time() + delay, lease=None, retries=self.retries + 1)

    @contextmanager
    def _fenced(self, change: sa.Update | sa.Delete, **values: float | None) -> Iterator[Transaction]:
        # Giving up at once would repeat a send that arrived, or leave a write that worked as unknown.
        with self.store.transaction(patience=_RESTART_S) as tx:
            if tx.execute(change, {"job": self.id, "ours": self.lease, **values}).rowcount != 1:
                raise LeaseLostError
            yield tx


class Queue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._running: dict[str, int] = {}  # lease to job id
        self.handlers: dict[str, Callable[[Job], None]] = {}
        # Tells an executor to look at a row. An offer may be lost or repeated: the sweep and the claim see to both.
        self.offer: Callable[[int, str], None] = lambda job_id, kind: None
        self.is_idle: Callable[[], bool] = lambda: True  # whether this process has run all that it was offered

    def add(self, tx: Transaction, kind: str, ref: int, lane: tuple[str, ...] = (), delay: float = 0) -> None:
        """Jobs of one kind that share a lane run one at a time, in order."""
        key = digest(kind, *lane) if lane else None
        job_id = tx.insert(jobs, kind=kind, ref=ref, lane=key, due_at=time.time() + delay, retries=0, crashes=0)
        if not delay:
            tx.after_commit.append(lambda: self.offer(job_id, kind))

    def ensure(self, kind: str, ref: int, due_at: float) -> None:
        """Adds a recurring job unless it is there. Its handler keeps it going with `retry`."""
        lane = digest(kind, str(ref))
        # It holds its lane from the start, so of two processes that add it, one is refused.
        with suppress(sa.exc.IntegrityError), self._store.transaction() as tx:
            tx.insert(jobs, kind=kind, ref=ref, lane=lane, holds=lane, due_at=due_at, retries=0, crashes=0)

    def ready(self, for_seconds: float = 0) -> list[tuple[int, str]]:
        """The id and kind of each job that could have started that long ago, expired leases included."""
        return [(row.id, row.kind) for row in self._store.rows(_ALL_READY, now=time.time() - for_seconds)]

    def run(self, job_id: int) -> None:
        """Runs the job if it is due, next in its lane, and nobody else's."""
        row = self._store.first(_ONE_READY, id=job_id, now=time.time())
        job = self._claim(row) if row else None
        if row is None or job is None:
            return
        self._running[job.lease] = job.id
        try:
            with logs.of_job(row.kind, row.ref):
                _RUNS.add(row.kind, self._handle(row.kind, job))
        finally:
            del self._running[job.lease]
        if row.lane and (head := self._store.first(_LANE_HEAD, lane=row.lane)) and head.id != job.id:
            self.offer(head.id, head.kind)

    def renew_leases(self) -> None:
        self._change_running(due_at=time.time() + LEASE_S)

    def hand_back(self) -> None:
        """Gives up the jobs that run here. Others may take them at once, and no crash is counted."""
        self._change_running(due_at=time.time(), lease=None)

    def _handle(self, kind: str, job: Job) -> str:
        try:
            self.handlers[kind](job)
        except LeaseLostError:
            log.warning("job was taken over")
            return "taken_over"
        except Exception:
            # The lease stays on the row, so the next claim counts a crash, as it would after kill -9.
            log.exception("job failed")
            return "failed"
        return "ok"

    def _change_running(self, **values: float | None) -> None:
        if running := self._running.copy():
            ours = jobs.update().where(jobs.c.id.in_(running.values()), jobs.c.lease.in_(running))
            with self._store.transaction(urgent=True) as tx:
                tx.execute(ours.values(**values))

    def _claim(self, row: Row) -> Job | None:
        job = Job(self._store, row.id, row.ref, secrets.token_hex(16), row.retries, row.crashes + bool(row.lease))
        now = time.time()
        unchanged = {"job": row.id, "now": now, "seen_retries": row.retries, "seen_crashes": row.crashes}
        # MySQL may commit a smaller id after a larger one has started. The unique `holds` then refuses this claim.
        with suppress(sa.exc.IntegrityError), self._store.transaction() as tx:
            taken = {"lease": job.lease, "holds": row.lane, "crashes": job.crashes, "due_at": now + LEASE_S}
            if tx.execute(_CLAIM, unchanged | taken).rowcount == 1:
                return job
        return None
