"""Noticing a second server on one data folder."""

import fcntl
import os
from contextlib import suppress

import structlog

from bot.wiring.foundation import Foundation

log = structlog.get_logger()


def warn_unless_alone(base: Foundation) -> None:
    """Each server holds a shared lock on the folder, which ends with its process."""
    if base.settings.redis_url:  # then they share all that matters
        return
    with suppress(OSError):  # there is no folder, or its file system has no locks
        folder = os.open(base.settings.data_dir, os.O_RDONLY)
        base.resources.callback(os.close, folder)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            log.warning(
                "another xiaoban is serving from this data folder",
                folder=str(base.settings.data_dir),
                effect="each takes some of the messages, and neither sees the other's conversations or limits",
                fix="stop one, give each its own XIAOBAN_DATA_DIR, or share a Redis through XIAOBAN_REDIS_URL",
            )
        fcntl.flock(folder, fcntl.LOCK_SH)
