"""The threads that jobs and their calls run on: as many as are needed, and kept for a little while after."""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

_SPARE_FOR_S = 10

_Calls = SimpleQueue[Callable[[], None]]

# The one that ended last goes first, so that those which only a burst needed run out of time.
_spare: list[_Calls] = []
_lock = threading.Lock()


def start(call: Callable[[], None]) -> None:
    """A ThreadPoolExecutor would keep its threads for good, and a call that hung would keep the process from ending."""
    with _lock:
        calls = _spare.pop() if _spare else None
    if calls is None:
        calls = SimpleQueue()
        threading.Thread(target=_take, args=[calls], daemon=True).start()
    calls.put(call)


def _take(calls: _Calls) -> None:
    while True:
        try:
            call = calls.get(timeout=_SPARE_FOR_S)
        except Empty:
            with _lock:
                if calls in _spare:  # or else a call is on its way
                    _spare.remove(calls)
                    return
        else:
            call()
            del call
            with _lock:
                _spare.append(calls)
