import click

from bot.commands import read_dotenv
from bot.config.settings import Settings, load
from bot.wiring.foundation import open_store


@click.command()
def migrate() -> None:
    """Create or upgrade the database."""

    read_dotenv()
    open_store(load(Settings)).close()
    click.echo("The database is up to date.")
