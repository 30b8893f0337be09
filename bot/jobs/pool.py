"""So many places for jobs to run in, where those that wait for something slow do not keep the others out."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

import structlog

from bot.jobs import threads

log = structlog.get_logger()

AT_WORK = 128  # more would only share the processor more thinly
MOST_THREADS = 1024  # with those that stand aside; they start only when needed

_YIELDING_AT_WORK, _CALM = 2, 8  # jobs at work in a yielding pool, and in the others
_LOOK_AGAIN_S, _YIELD_AT_MOST_S = 0.01, 1

_this_thread = threading.local()


def standing_aside() -> AbstractContextManager[None]:
    """For so long, the job on this thread leaves its place to the next one in its pool."""
    pool: Pool | None = getattr(_this_thread, "pool", None)
    return pool.without_one() if pool else nullcontext()


class Pool:
    def __init__(self, places: int | None = None) -> None:
        self.at_work = self._aside = 0
        self._places = places or AT_WORK
        self._queued: deque[Callable[[], None]] = deque()
        self._closed = False
        self._lock = threading.Lock()

    def submit(self, call: Callable[[], None]) -> None:
        self._queued.append(call)
        self.fill()

    def fill(self) -> None:
        """Starts what there is room for."""
        self._adjust()

    def close(self) -> None:
        """What has not started never will."""
        with self._lock:
            self._closed = True

    @contextmanager
    def without_one(self) -> Iterator[None]:
        self._adjust(at_work=-1, aside=+1)
        try:
            yield
        finally:
            self._adjust(at_work=+1, aside=-1)

    def _adjust(self, at_work: int = 0, aside: int = 0) -> None:
        with self._lock:
            self.at_work += at_work
            self._aside += aside
            while self._queued and self.at_work < min(self._places, MOST_THREADS - self._aside) and not self._closed:
                try:
                    threads.start(partial(self._run, self._queued[0]))
                except RuntimeError as error:  # the machine's limit; the sweep offers the job again
                    log.error("cannot start a thread", error=str(error))
                    return
                self._queued.popleft()
                self.at_work += 1

    def _run(self, call: Callable[[], None]) -> None:
        _this_thread.pool = self
        try:
            call()
        finally:
            _this_thread.pool = None
            self._adjust(at_work=-1)


class YieldingPool(Pool):
    """For work that comes by the thousand: a job waits until the other pools are calm, though never for long."""

    def __init__(self, others: Collection[Pool]) -> None:
        super().__init__(_YIELDING_AT_WORK)
        self._others = others

    def _run(self, call: Callable[[], None]) -> None:
        deadline = time.monotonic() + _YIELD_AT_MOST_S
        while sum(pool.at_work for pool in self._others) >= _CALM and time.monotonic() < deadline:
            time.sleep(_LOOK_AGAIN_S)
        super()._run(call)
