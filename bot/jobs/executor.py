"""Runs jobs on threads in this process, and renews their leases."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import sqlalchemy as sa
import structlog
from pydantic import Field

from adapters.settings import Variables
from bot.jobs.pool import Pool, YieldingPool
from bot.jobs.queue import LEASE_S, Queue
from bot.jobs.runner import JobRunner

log = structlog.get_logger()

SWEEP_EVERY_S = 0.5


class StopSettings(Variables):
    stop_seconds: float = Field(20, ge=0, le=25)  # most supervisors kill after 30


class ThreadExecutor:
    """Runs offered jobs in pools, so that slow turns delay no press and no send."""

    def __init__(self, queue: Queue, runner: JobRunner, stop_seconds: float) -> None:
        self._queue = queue
        self._runner = runner
        self._stop_seconds = stop_seconds
        pools = {kind.pool: Pool() for kind in runner.kinds.values() if not kind.yields}
        pools |= {kind.pool: YieldingPool([*pools.values()]) for kind in runner.kinds.values() if kind.yields}
        self._pools = {name: pools[kind.pool] for name, kind in runner.kinds.items()}
        # A row has one thread here at most, so that one locked by a frozen process cannot use up the connections.
        self._waiting: set[int] = set()
        self._running: set[int] = set()
        self._changed = threading.Condition()
        self._stopping = False

    def start(self, resources: ExitStack) -> None:
        """From now on, the jobs that this process makes run here."""
        resources.enter_context(self._queue.offering_to(self.offer))
        keep_leases(self._runner, resources)
        resources.callback(self._stop)

    def offer(self, job_id: int, kind: str) -> None:
        with self._changed:
            # During an upgrade, a newer process may make a kind of job that this one does not know.
            if self._stopping or kind not in self._pools:
                return
            if job_id in self._waiting:
                self._pools[kind].fill()  # it may have been refused a thread
            else:
                self._waiting.add(job_id)
                if job_id not in self._running:
                    self._pools[kind].submit(partial(self._run, job_id, kind))

    def sweep(self) -> None:
        """Takes work that is due or that another process dropped."""
        for job_id, kind in overdue(self._queue):
            self.offer(job_id, kind)

    def sweep_own(self, resources: ExitStack) -> None:
        """For a command, which must leave a server's work alone: sweeps only its own jobs and those in their way."""
        own: set[int] = set()

        def sweep() -> None:
            if offered := own.copy():
                left, ready = self._queue.progress_of(offered)
                own.difference_update(offered - left)
                for job_id, kind in ready:
                    self.offer(job_id, kind)

        resources.enter_context(self._queue.offering_to(lambda job_id, _: own.add(job_id)))
        repeat(sweep, SWEEP_EVERY_S, resources)

    def is_idle(self) -> bool:
        """Whether this process has run all that it was offered."""
        with self._changed:
            return not (self._waiting or self._running)

    def _run(self, job_id: int, kind: str) -> None:
        with self._changed:
            if self._stopping:
                return
            self._waiting.remove(job_id)
            self._running.add(job_id)
        _logging_failure(lambda: self._runner.run(job_id))
        with self._changed:
            self._running.remove(job_id)
            self._changed.notify_all()
            if job_id in self._waiting and not self._stopping:
                self._pools[kind].submit(partial(self._run, job_id, kind))

    def _stop(self) -> None:
        """Jobs that have started get time to finish, and are then handed back. The others stay in the queue."""
        with self._changed:
            self._stopping = True
            log.info("stopping", running=len(self._running))
            self._changed.wait_for(lambda: not self._running, self._stop_seconds)
            unfinished = len(self._running)
        if unfinished:
            log.warning("handing back unfinished jobs", count=unfinished)
            _logging_failure(self._runner.hand_back)
        for pool in self._pools.values():
            pool.close()


def overdue(queue: Queue) -> list[tuple[int, str]]:
    # A job that is only just due is about to be offered by the process that made it.
    return queue.ready(for_seconds=SWEEP_EVERY_S)


def keep_leases(runner: JobRunner, resources: ExitStack) -> None:
    repeat(runner.renew_leases, LEASE_S / 4, resources)


def repeat(call: Callable[[], None], seconds: float, resources: ExitStack) -> None:
    """Calls it on a thread, now and at this interval, until the resources are closed."""
    ended = threading.Event()
    resources.callback(ended.set)

    def loop() -> None:
        while not ended.is_set():
            _logging_failure(call)
            ended.wait(seconds)

    threading.Thread(target=loop, name=call.__name__, daemon=True).start()


def _logging_failure(call: Callable[[], None]) -> None:
    try:
        call()
    except sa.exc.OperationalError as error:
        log.error("the database is unavailable", error=str(error.orig))
    except Exception:
        log.exception("the queue is unavailable")
