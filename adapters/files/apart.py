"""Reads a file in a process of its own, since a few bytes of a PDF or a picture can ask for any time and memory."""

import logging
import math
import os
import pickle
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from adapters.files.problems import DAMAGED, UnreadableError, too_large

T = TypeVar("T")

MOST_MEMORY_MB = 2048

_DEADLINE = "READING_DEADLINE"


def read_apart(read: "partial[T]", seconds: float) -> T:
    """What `read` returns, or the UnreadableError that it raises."""
    environment = {  # and none of our secrets
        "PYTHONPATH": os.pathsep.join(sys.path),
        "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),  # some builds of Python cannot start without it
        "OPENBLAS_NUM_THREADS": "1",
        _DEADLINE: str(time.time() + seconds),
    }
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps(read),
            capture_output=True,
            timeout=seconds,
            env=environment,
        )
    except subprocess.TimeoutExpired:
        raise too_large(f"it takes more than {seconds:g} s to read", f"文件在 {seconds:g} 秒内读不完") from None
    if child.returncode:
        raise UnreadableError(DAMAGED) from RuntimeError(child.stderr[-2000:].decode(errors="replace"))
    outcome: T | UnreadableError = pickle.loads(child.stdout)
    if isinstance(outcome, UnreadableError):
        raise outcome
    return outcome


def seconds_left() -> float:
    """Until this process is ended, so that a reader can leave out slow work and still give the rest."""
    return float(os.environ.get(_DEADLINE, math.inf)) - time.time()


def _serve() -> None:
    with suppress(ValueError):  # macOS has no such limit, and an operator may have set a lower one
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_MB << 20, MOST_MEMORY_MB << 20))
    logging.disable()
    answer, sys.stdout = sys.stdout.buffer, sys.stderr
    read: Callable[[], object] = pickle.load(sys.stdin.buffer)
    try:
        outcome = read()
    except UnreadableError as error:
        outcome = error
    pickle.dump(outcome, answer)
    answer.flush()


if __name__ == "__main__":
    _serve()
