import mimetypes
import time
from collections.abc import Sequence
from pathlib import Path

import click
import sqlalchemy as sa

from adapters.errors import ConfigError
from adapters.push.base import PREFIX, PushTarget
from bot.chat.outbox import LARGEST_FILE_MB, SEND, Outgoing
from bot.commands import standard_input
from bot.commands.opening import open_bot
from bot.store.tables import PENDING, SENT, OutboxMessage, jobs, outbox
from bot.wiring.assembled import Bot
from egress.files import File


@click.command()
@click.option("--to", "name", required=True, help="A name under output.targets in xiaoban.yaml.")
@click.option(
    "--file", "paths", multiple=True, type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Send it too."
)
@click.option("--wait", type=click.FloatRange(min=0), default=90, show_default=True, help="Seconds to keep trying.")
def push(name: str, paths: tuple[Path, ...], wait: float) -> None:
    """Send Markdown from standard input to a push target."""

    with open_bot(demo=False, data=None) as bot:
        target = _target_named(bot, name)
        if paths and not target.sends_files:
            raise click.ClickException(f"{name} takes no files")
        for path in paths:
            if path.stat().st_size > LARGEST_FILE_MB * 2**20:
                raise click.ClickException(f"{path} is larger than {LARGEST_FILE_MB} MB")
        messages = bot.outbox.unprompted(
            target.chat, "".join(standard_input()).strip(), [_read(path) for path in paths]
        )
        if not messages:
            raise click.ClickException("there is nothing to send on standard input")
        bot.start(sweep=False, answers=False)
        rows = _deliver(bot, target, messages, wait)
    unsent = [row for row in rows if row.state != SENT]
    click.echo(f"{len(rows) - len(unsent)} of {len(rows)} sent to {name}")
    if unsent:
        problems = list(dict.fromkeys(row.error for row in unsent if row.error))
        if any(row.state == PENDING for row in unsent):
            problems.append("the rest stays queued, and the server or the next push will send it")
        raise click.ClickException("; ".join(problems))


def _read(path: Path) -> File:
    media_type = mimetypes.guess_type(path.name)[0] or "application/octet-stream"
    return File(" ".join(path.name.split()), path.read_bytes(), media_type)


def _target_named(bot: Bot, name: str) -> PushTarget:
    target = bot.channels.get(PREFIX + name)
    if not isinstance(target, PushTarget):
        known = ", ".join(bot.config.output.targets) or "none"
        raise ConfigError(f"there is no push target named {name}; output.targets has {known}")
    return target


def _deliver(bot: Bot, target: PushTarget, messages: Sequence[Outgoing], seconds: float) -> list[OutboxMessage]:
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
    return bot.store.all(OutboxMessage, ours)
