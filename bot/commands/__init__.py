"""The subcommands, each in the module of its name, and what they share.

They import heavy parts only when they run, so that a small one starts at once.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from dotenv import load_dotenv

from adapters.errors import ConfigError
from bot import logs

if TYPE_CHECKING:
    from bot.app import Bot

demo_option = click.option("--demo", is_flag=True, help="Use the demo company.")
data_option = click.option(
    "--data", type=click.Path(file_okay=False, path_type=Path), help="Keep the demo's data in this folder."
)
host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option("--port", default=8000, show_default=True, envvar="PORT", type=click.IntRange(1, 65535))


def read_dotenv() -> None:
    try:
        load_dotenv(".env", encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        raise ConfigError(".env is not saved as UTF-8") from None


@contextmanager
def open_bot(demo: bool, data: Path | None) -> Iterator["Bot"]:
    if demo:
        from demo import launch

        with launch.data_folder(data) as folder, launch.open_bot(folder) as bot:
            yield bot
        return
    if data:
        raise click.UsageError("--data goes with --demo. In production, set XIAOBAN_DATA_DIR.")
    from bot.wiring.build import build

    read_dotenv()
    with closing(build()) as bot:
        yield bot


def run_role(role: Callable[[], None]) -> None:
    from bot.server import leave

    logs.configure()
    read_dotenv()
    role()
    leave(0)


def standard_input() -> Iterator[str]:
    try:
        yield from click.open_file("-", encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise click.ClickException("standard input is not UTF-8") from None
