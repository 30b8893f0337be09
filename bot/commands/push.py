import mimetypes
from pathlib import Path

import click

from bot.commands import open_bot, standard_input
from egress.files import File


@click.command()
@click.option("--to", "name", required=True, help="A name under output.targets in xiaoban.yaml.")
@click.option(
    "--file", "paths", multiple=True, type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Send it too."
)
@click.option("--wait", type=click.FloatRange(min=0), default=90, show_default=True, help="Seconds to keep trying.")
def push(name: str, paths: tuple[Path, ...], wait: float) -> None:
    """Send Markdown from standard input to a push target."""
    from bot.outbox import LARGEST_FILE_MB, PENDING, SENT
    from bot.push import deliver, target_named

    with open_bot(demo=False, data=None) as bot:
        target = target_named(bot, name)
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
        bot.start(sweep=False)
        rows = deliver(bot, target, messages, wait)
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
