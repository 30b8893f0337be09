from collections.abc import Iterator
from contextlib import contextmanager

import click

from bot.commands import host_option, port_option, read_dotenv
from bot.server.http import serve_bot
from bot.server.roles import open_role
from bot.wiring.assembled import Bot


@click.command()
@host_option
@port_option
def web(host: str, port: int) -> None:
    """Receive callbacks and leave the work to the workers. A role, for several machines."""

    @contextmanager
    def receiving() -> Iterator[Bot]:

        read_dotenv()
        with open_role("web") as (bot, _):
            yield bot

    serve_bot(receiving, host, port)
