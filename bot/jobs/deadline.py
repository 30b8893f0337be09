"""Waiting for a call no longer than its time allows."""

import contextvars
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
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
    outcomes: SimpleQueue[tuple[T] | Exception] = SimpleQueue()

    def run() -> None:
        try:
            outcomes.put((call(),))
        except Exception as error:
            outcomes.put(error)
        except SystemExit:
            outcomes.put(RuntimeError("the call tried to exit the process"))

    def outcome_in(seconds: float) -> tuple[T] | Exception | None:
        with suppress(Empty):
            return outcomes.get(timeout=seconds)
        return None

    threads.start(partial(contextvars.copy_context().run, run))
    at_work = 0 if is_slow else min(seconds, _SLOW_S)
    if (outcome := outcome_in(at_work)) is None:
        with standing_aside():
            outcome = outcome_in(seconds - at_work)
    if isinstance(outcome, tuple):
        return outcome[0]
    raise TimeoutError if outcome is None else outcome
