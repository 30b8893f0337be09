import json
import time
from datetime import datetime
from pathlib import Path

import click

from bot.commands import data_option, demo_option
from bot.commands.opening import open_bot


@click.command()
@demo_option
@data_option
@click.option("--as", "login", help="Only this person's turns.")
@click.option("--hours", type=click.FloatRange(0, min_open=True), help="Only the turns of these last hours.")
@click.argument("turn", required=False, type=click.IntRange(1, 2**63 - 1))
def traces(demo: bool, data: Path | None, login: str | None, hours: float | None, turn: int | None) -> None:
    """Print the recorded turns as JSON Lines, the oldest first, or only TURN."""
    with open_bot(demo, data) as bot:
        recorded = bot.records.traces
        rows = [recorded.get(turn)] if turn else recorded.since(time.time() - hours * 3600 if hours else 0, login)
        for row in rows:
            if row is None:
                raise click.ClickException(f"there is no trace of turn {turn}")
            at = datetime.fromtimestamp(row.at, bot.settings.timezone).isoformat(timespec="seconds")
            click.echo(json.dumps({"turn": row.id, "at": at, "login": row.login, **row.content}, ensure_ascii=False))
