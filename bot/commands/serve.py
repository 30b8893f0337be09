import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from adapters import cores
from adapters.errors import ConfigError
from bot.commands import host_option, open_bot, port_option, read_dotenv

if TYPE_CHECKING:
    from bot.app import Bot


@click.command()
@host_option
@port_option
def serve(host: str, port: int) -> None:
    """Receive callbacks and do all the work, in one process."""
    from bot.server import serve_bot
    from bot.settings import Settings, load

    @contextmanager
    def working() -> Iterator["Bot"]:
        _migrate_apart()
        if load(Settings).one_core:
            cores.keep_to_one()
        with open_bot(demo=False, data=None) as bot:
            bot.start()
            yield bot

    serve_bot(working, host, port)


def _migrate_apart() -> None:
    """In a child, so that Alembic's 10 MB do not stay with the server."""
    from bot.settings import Settings, load
    from bot.wiring.build import open_store

    def migrate() -> None:
        with suppress(ConfigError):  # the server meets it again, and reports it
            open_store(load(Settings)).close()

    read_dotenv()
    child = multiprocessing.get_context("fork").Process(target=migrate)
    child.start()
    child.join()
