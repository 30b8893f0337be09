import click

from bot.commands import read_dotenv
from bot.config.environment import refuse_misspelt
from bot.config.settings import Settings, load
from bot.wiring.foundation import open_store


@click.command()
def migrate() -> None:
    """Create or upgrade the database."""

    read_dotenv()
    refuse_misspelt([Settings.variable("data_dir"), Settings.variable("database_url")])  # or it would make another
    open_store(load(Settings)).close()
    click.echo("The database is up to date.")
