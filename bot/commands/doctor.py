import sys
from pathlib import Path

import click

from bot import logs
from bot.commands import data_option, demo_option, open_bot


@click.command()
@demo_option
@data_option
@click.option("--as", "login", help="Try each read skill as this person. By default, the first administrator named.")
def doctor(demo: bool, data: Path | None, login: str | None) -> None:
    """Check every configured part, and print the fix for each failure."""
    from bot.doctor import examine
    from bot.wiring.checks import CHECKS

    failed = False
    with open_bot(demo, data) as bot:
        named = bot.config.roles["admin"].people if "admin" in bot.config.roles else []
        for finding in examine(bot, login or next(iter(named), None), CHECKS):
            failed |= finding.status == "FAIL"
            click.echo(f"{finding.status:<6}{finding.part:<26}{logs.masked(finding.detail)}")
    sys.exit(failed)
