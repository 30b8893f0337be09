"""Sending to a push target, through the outbox like everything else."""

import time
from collections.abc import Sequence

import sqlalchemy as sa

from adapters.errors import ConfigError
from adapters.push.base import PREFIX, PushTarget
from bot.app import Bot
from bot.outbox import PENDING, SEND, Outgoing
from bot.store.database import Row
from bot.store.tables import jobs, outbox


def target_named(bot: Bot, name: str) -> PushTarget:
    target = bot.channels.get(PREFIX + name)
    if not isinstance(target, PushTarget):
        known = ", ".join(bot.config.output.targets) or "none"
        raise ConfigError(f"there is no push target named {name}; output.targets has {known}")
    return target


def deliver(bot: Bot, target: PushTarget, messages: Sequence[Outgoing], seconds: float) -> list[Row]:
    """Posts the messages, and gives their rows once none is pending or the time is up. The bot must be started."""
    here = outbox.c.channel == target.name
    with bot.store.transaction() as tx:
        bot.outbox.post(tx, messages, None)
        ids = tx.execute(sa.select(outbox.c.id).where(here).order_by(outbox.c.id.desc()).limit(len(messages))).all()
    ours = outbox.select().where(outbox.c.id.in_([row.id for row in ids])).order_by(outbox.c.id)
    # A full sweep would also take up messages that only the server can send.
    first = sa.select(jobs).join(outbox, outbox.c.id == jobs.c.ref).where(jobs.c.kind == SEND, here).order_by(jobs.c.id)
    stop = time.monotonic() + seconds
    while bot.store.first(ours.where(outbox.c.state == PENDING)) and time.monotonic() < stop:
        time.sleep(0.1)
        if (job := bot.store.first(first.limit(1))) and job.due_at <= time.time():
            bot.queue.offer(job.id, SEND)
    return list(bot.store.rows(ours))
