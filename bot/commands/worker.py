import click

from bot.commands.opening import run_role
from bot.server import roles


@click.command()
def worker() -> None:
    """Run jobs. A role, for several machines."""

    run_role(roles.work)
