"""Keeping a process on one core, on Linux.

Only one thread runs Python at a time, and handing that turn from core to core costs more than a second core gives.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

_GIVEN = os.sched_getaffinity(0) if sys.platform == "linux" else set()
_PROCESSOR = 36  # its place in /proc/self/stat, after the command's name


def keep_to_one() -> None:
    """The core that the kernel has chosen for now. Threads and children that start later inherit it."""
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it, and it is only faster
            os.sched_setaffinity(0, {int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[_PROCESSOR])})


def release(pid: int) -> None:
    """Gives a child every core that this process began with."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(pid, _GIVEN)
