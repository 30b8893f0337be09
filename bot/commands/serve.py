from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from bot import logs
from bot.commands import open_bot

if TYPE_CHECKING:
    from flask import Flask


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, envvar="PORT", type=click.IntRange(1, 65535))
def serve(host: str, port: int) -> None:
    """Receive callbacks and do all the work, in one process."""
    from bot.server import Server

    @contextmanager
    def open_app() -> Iterator["Flask"]:
        from bot.web import create_app

        with open_bot(demo=False, data=None) as bot:
            bot.start()
            click.echo(f"Xiaoban is listening on {host}:{port} ({', '.join(bot.channels)})", err=True)
            yield create_app(bot)

    logs.configure()
    Server(open_app, host, port).run()
