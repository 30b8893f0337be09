from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from bot.commands import host_option, port_option, read_dotenv

if TYPE_CHECKING:
    from bot.app import Bot


@click.command()
@host_option
@port_option
def web(host: str, port: int) -> None:
    """Receive callbacks and leave the work to the workers. A role, for several machines."""
    from bot.server import serve_bot

    @contextmanager
    def receiving() -> Iterator["Bot"]:
        from bot.roles import open_role

        read_dotenv()
        with open_role("web") as (bot, _):
            yield bot

    serve_bot(receiving, host, port)
