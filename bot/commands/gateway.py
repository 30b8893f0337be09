import click

from bot.commands import run_role


@click.command()
def gateway() -> None:
    """Hold the platforms' long connections. A role; safe to run twice."""
    from bot import roles

    run_role(roles.hold_connections)
