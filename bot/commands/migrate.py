import click

from bot.commands import read_dotenv


@click.command()
def migrate() -> None:
    """Create or upgrade the database."""
    from bot.settings import Settings, load
    from bot.wiring.build import open_store

    read_dotenv()
    open_store(load(Settings)).close()
    click.echo("The database is up to date.")
