"""Waiting for a call no longer than its time allows."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from bot.jobs.pool import standing_aside

T = TypeVar("T")

_SLOW_S = 0.5


def within(seconds: float, call: Callable[[], T]) -> T:
    """`call()`, or TimeoutError. Python cannot stop a thread, so a late call is left to end by itself."""
    if seconds <= 0:
        raise TimeoutError
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)
        except SystemExit:
            outcome.set_exception(RuntimeError("the call tried to exit the process"))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    if wait([outcome], min(seconds, _SLOW_S)).done or seconds <= _SLOW_S:
        return outcome.result(0)
    with standing_aside():
        return outcome.result(seconds - _SLOW_S)
