"""What a child process prints, as lines of our log, where secrets are masked."""

import os
import threading
from typing import TextIO

import structlog

log = structlog.get_logger()

_LONGEST_LINE = 8192


def logged_output(source: str) -> TextIO:
    """A pipe to give a child as its output. Close it once the child has started."""
    reading, writing = os.pipe()

    def relay() -> None:
        with os.fdopen(reading, encoding="utf-8", errors="replace") as pipe:
            while line := pipe.readline(_LONGEST_LINE):
                if line.strip():
                    log.warning("printed", by=source, line=line.rstrip())

    threading.Thread(target=relay, name=f"output of {source}", daemon=True).start()
    return os.fdopen(writing, "w")
