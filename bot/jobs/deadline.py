"""Waiting for a call no longer than its time allows."""

import contextvars
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from bot.jobs import threads
from bot.jobs.pool import standing_aside

T = TypeVar("T")

_SLOW_S = 0.5


def within(seconds: float, call: Callable[[], T], is_slow: bool = False) -> T:
    """`call()`, or TimeoutError. Python cannot stop a thread, so a late call is left to end by itself.

    A job stands aside once the call has proved slow, or at once if it is known to be.
    """
    if seconds <= 0:
        raise TimeoutError
    results: list[T] = []
    errors: list[Exception] = []
    running = threading.Lock()  # a Future would do, at several times the cost

    def run() -> None:
        try:
            results.append(call())
        except Exception as error:
            errors.append(error)
        except SystemExit:
            errors.append(RuntimeError("the call tried to exit the process"))
        running.release()

    running.acquire()
    threads.start(partial(contextvars.copy_context().run, run))
    at_work = 0 if is_slow else min(seconds, _SLOW_S)
    if not running.acquire(timeout=at_work):
        with standing_aside():
            if not running.acquire(timeout=seconds - at_work):
                raise TimeoutError
    if errors:
        raise errors.pop()
    return results.pop()
