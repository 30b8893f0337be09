import click

from bot.commands import run_role


@click.command()
def worker() -> None:
    """Run jobs. A role, for several machines."""
    from bot import roles

    run_role(roles.work)
