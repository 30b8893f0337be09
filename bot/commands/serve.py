from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from bot.commands import host_option, open_bot, port_option

if TYPE_CHECKING:
    from bot.app import Bot


@click.command()
@host_option
@port_option
def serve(host: str, port: int) -> None:
    """Receive callbacks and do all the work, in one process."""
    from bot.server import serve_bot

    @contextmanager
    def working() -> Iterator["Bot"]:
        with open_bot(demo=False, data=None) as bot:
            bot.start()
            yield bot

    serve_bot(working, host, port)
