"""A pool of threads in which jobs that wait for something slow do not keep the others out."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext

AT_WORK = 128  # more would only share the processor more thinly
MOST_THREADS = 1024  # with those that stand aside; they start only when needed

_this_thread = threading.local()


def standing_aside() -> AbstractContextManager[None]:
    """For so long, the job on this thread leaves its place to the next one in its pool."""
    pool: Pool | None = getattr(_this_thread, "pool", None)
    return pool.without_one() if pool else nullcontext()


class Pool:
    def __init__(self, name: str) -> None:
        self._threads = ThreadPoolExecutor(MOST_THREADS, name, lambda: setattr(_this_thread, "pool", self))
        self._queued: deque[Callable[[], None]] = deque()
        self._at_work = 0
        self._closed = False
        self._lock = threading.Lock()

    def submit(self, call: Callable[[], None]) -> None:
        self._queued.append(call)
        self._adjust(0)

    def close(self) -> None:
        """What has not started never will."""
        with self._lock:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)

    @contextmanager
    def without_one(self) -> Iterator[None]:
        self._adjust(-1)
        try:
            yield
        finally:
            self._adjust(+1)

    def _adjust(self, change: int) -> None:
        with self._lock:
            self._at_work += change
            while self._queued and self._at_work < AT_WORK and not self._closed:
                self._at_work += 1
                self._threads.submit(self._run, self._queued.popleft())

    def _run(self, call: Callable[[], None]) -> None:
        try:
            call()
        finally:
            self._adjust(-1)
