"""How the process of a server or a role settles down to work, and how it ends."""

import gc
import os
import sys
from typing import NoReturn


def settle() -> None:
    """Once it has started. Until then, `bot/cli.py` has put off looking for garbage."""
    gc.collect()
    gc.freeze()  # what exists now stays for good, so no later collection need look at it
    gc.set_threshold(20_000)


def leave(code: int) -> NoReturn:
    """Ends a process that has closed its bot. Python would first take apart what handed-back jobs still use."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
