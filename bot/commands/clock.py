import click

from bot.commands import run_role


@click.command()
def clock() -> None:
    """Offer due and dropped jobs to the workers. A role; safe to run twice."""
    from bot import roles

    run_role(roles.keep_time)
