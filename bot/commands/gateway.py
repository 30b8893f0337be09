import click

from bot.commands.opening import run_role
from bot.server import roles


@click.command()
def gateway() -> None:
    """Hold the platforms' long connections. A role; safe to run twice."""

    run_role(roles.hold_connections)
