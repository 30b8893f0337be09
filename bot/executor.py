"""Runs jobs on threads in this process, with the sweep and the renewal of leases beside them."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import structlog

from bot.jobs import LEASE_S, Queue

log = structlog.get_logger()

_THREADS_PER_KIND = 128  # they mostly wait for a model or a platform, and start only when needed
_SWEEP_EVERY_S = 0.5


class ThreadExecutor:
    """Each kind of job has its own pool, so that slow turns delay no press and no send."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._pools = {kind: ThreadPoolExecutor(_THREADS_PER_KIND, kind) for kind in queue.handlers}
        self._waiting: set[int] = set()
        self._lock = threading.Lock()
        self._stopping, self._stopped = threading.Event(), threading.Event()
        queue.offer = self._offer

    def keep_leases(self) -> None:
        _repeat(self._queue.renew_leases, LEASE_S / 4, until=self._stopped)

    def sweep(self) -> None:
        """From now on, also take work that is due or that another process dropped."""
        _repeat(self._offer_ready, _SWEEP_EVERY_S, until=self._stopping)

    def stop(self) -> None:
        """Finishes the jobs that have started. The others stay in the queue."""
        with self._lock:
            self._stopping.set()
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
        self._stopped.set()

    def _offer_ready(self) -> None:
        # A job that is only just due is about to be taken by the process that made it.
        for job_id, kind in self._queue.ready(for_seconds=_SWEEP_EVERY_S):
            self._offer(job_id, kind)

    def _offer(self, job_id: int, kind: str) -> None:
        with self._lock:
            if job_id not in self._waiting and not self._stopping.is_set():
                self._waiting.add(job_id)
                self._pools[kind].submit(self._run, job_id)

    def _run(self, job_id: int) -> None:
        with self._lock:
            self._waiting.discard(job_id)
        _logging_failure(lambda: self._queue.run(job_id))


def _logging_failure(call: Callable[[], None]) -> None:
    try:
        call()
    except Exception:
        log.exception("the queue is unavailable")


def _repeat(call: Callable[[], None], seconds: float, until: threading.Event) -> None:
    def loop() -> None:
        while not until.is_set():
            _logging_failure(call)
            until.wait(seconds)

    threading.Thread(target=loop, name=call.__name__, daemon=True).start()
