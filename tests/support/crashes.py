"""Killing a process in the middle of a job."""

import os
import signal

from bot.jobs.queue import LEASE_S


def die(*args, **options):
    os.kill(os.getpid(), signal.SIGKILL)


def run_and_die(office, job_id, owner=None, name=""):
    """Runs the job in a process that is killed on calling `owner.name`, or else once the job has ended."""
    office.bot.store.close()  # no connection may cross the fork
    if (child := os.fork()) == 0:
        try:
            if owner:
                setattr(owner, name, die)
            office.bot.runner.run(job_id)
        finally:
            die()
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    office._clock.shift(LEASE_S + 1)
