import click

from bot.commands.opening import run_role
from bot.server import roles


@click.command()
def clock() -> None:
    """Offer due and dropped jobs to the workers. A role; safe to run twice."""

    run_role(roles.keep_time)
