"""Running one job: claiming its row, calling the handler of its kind, and keeping its lease."""

import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa
import structlog

from adapters.metrics import Counter
from bot.config import logs
from bot.jobs.queue import LEASE_S, READY, Job, LeaseLostError, Queue
from bot.store.database import Store
from bot.store.prepared import Prepared
from bot.store.tables import JobRow, jobs

log = structlog.get_logger()

_RUNS = Counter("jobs", "Runs of a job, by how they ended.", "kind", "outcome")
_ONE_READY = Prepared(READY.where(jobs.c.id == sa.bindparam("id")))
_LANE_HEAD = Prepared(
    sa.select(jobs.c.id, jobs.c.kind).where(jobs.c.lane == sa.bindparam("lane")).order_by(jobs.c.id).limit(1)
)
_CLAIM = Prepared(
    jobs.update().where(
        jobs.c.id == sa.bindparam("job"),
        jobs.c.due_at <= sa.bindparam("now"),
        jobs.c.retries == sa.bindparam("seen_retries"),
        jobs.c.crashes == sa.bindparam("seen_crashes"),
    )
)


@dataclass(frozen=True)
class JobKind:
    handle: Callable[[Job], None]
    pool: str  # kinds in one pool share its places, so what may be slow is kept from what must be quick
    yields: bool = False  # its pool holds back while others are busy


class JobRunner:
    def __init__(self, store: Store, queue: Queue, kinds: Mapping[str, JobKind]) -> None:
        self.kinds = kinds
        self._store = store
        self._queue = queue
        self._running: dict[str, int] = {}  # lease to job id

    def run(self, job_id: int) -> None:
        """Runs the job if it is due, next in its lane, and nobody else's."""
        row = self._store.one(JobRow, _ONE_READY, id=job_id, now=time.time())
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
            self._queue.offer(head.id, head.kind)

    def renew_leases(self) -> None:
        self._change_running(due_at=time.time() + LEASE_S)

    def hand_back(self) -> None:
        """Gives up the jobs that run here. Others may take them at once, and no crash is counted."""
        self._change_running(due_at=time.time(), lease=None)

    def _handle(self, kind: str, job: Job) -> str:
        try:
            self.kinds[kind].handle(job)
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

    def _claim(self, row: JobRow) -> Job | None:
        job = Job(self._store, row.id, row.ref, secrets.token_hex(16), row.retries, row.crashes + bool(row.lease))
        now = time.time()
        unchanged = {"job": row.id, "now": now, "seen_retries": row.retries, "seen_crashes": row.crashes}
        # MySQL may commit a smaller id after a larger one has started. The unique `holds` then refuses this claim.
        with suppress(sa.exc.IntegrityError), self._store.transaction(flush=False) as tx:
            taken = {"lease": job.lease, "holds": row.lane, "crashes": job.crashes, "due_at": now + LEASE_S}
            if tx.change(_CLAIM, **unchanged, **taken) == 1:
                return job
        return None
