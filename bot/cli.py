"""The `xiaoban` command. Each subcommand imports what it needs, so that a small one starts at once."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from dotenv import load_dotenv

import egress
from adapters.errors import ConfigError, RemoteError
from bot import logs

if TYPE_CHECKING:
    from flask import Flask

    from bot.app import Bot

demo_option = click.option("--demo", is_flag=True, help="Use the demo company.")
data_option = click.option(
    "--data", type=click.Path(file_okay=False, path_type=Path), help="Keep the demo's data in this folder."
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ConfigError, RemoteError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="xiaoban")
def main() -> None:
    """Xiaoban (小办), an office assistant for WeCom and DingTalk."""
    logs.configure(logging.WARNING)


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


@main.command()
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


@main.command("demo")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@data_option
@click.option("--no-browser", is_flag=True, help="Do not open the chat page.")
def run_demo(port: int, data: Path | None, no_browser: bool) -> None:
    """Serve the demo company and its chat page, on loopback."""
    from demo import launch

    launch.serve(port, data, open_browser=not no_browser)


@main.command()
def migrate() -> None:
    """Create or upgrade the database."""
    from bot.settings import Settings, load
    from bot.wiring.build import open_store

    read_dotenv()
    open_store(load(Settings)).close()
    click.echo("The database is up to date.")


@main.command()
@demo_option
@data_option
@click.option("--as", "login", required=True, help="The login of the person who asks.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each turn.")
@click.option("--fresh", is_flag=True, help="Forget the conversation between lines.")
@click.argument("text", nargs=-1)
def ask(demo: bool, data: Path | None, login: str, as_json: bool, fresh: bool, text: tuple[str, ...]) -> None:
    """Say TEXT in a DM, or each line of standard input."""
    from bot import terminal

    questions = [" ".join(text)] if text else (line.strip() for line in _standard_input() if line.strip())
    with open_bot(demo, data) as bot:
        bot.start(sweep=False)
        for question in questions:
            if fresh:
                terminal.ask(bot, login, "新对话")
            turn = terminal.ask(bot, login, question)
            click.echo(json.dumps(turn, ensure_ascii=False) if as_json else turn["reply"])


@main.command()
@click.option("--to", "channel", required=True, type=click.Choice(list(egress.RENDERERS)))
def render(channel: str) -> None:
    """Print Markdown from standard input as a JSON array of that channel's messages."""
    click.echo(json.dumps(egress.render("".join(_standard_input()), channel), ensure_ascii=False))


@main.command()
@demo_option
def skills(demo: bool) -> None:
    """List the skills, and why any is off. Fails if one is broken."""
    logs.configure(logging.CRITICAL)
    with open_bot(demo, None) as bot:
        catalog = bot.gate.catalog
    for name, skill in sorted(catalog.skills.items()):
        state = f"off: {catalog.off[name]}" if name in catalog.off else "on"
        click.echo(f"{name:<28}{skill.manifest.version:<6}{skill.manifest.effect:<7}{state}")
    for path, problem in catalog.broken.items():
        click.echo(f"broken: {path}: {problem}")
    sys.exit(bool(catalog.broken))


@main.command("e9-register")
@click.argument("base_url")
@click.argument("app_id")
def e9_register(base_url: str, app_id: str) -> None:
    """Register APP_ID with E9's API, once, and print the lines for .env."""
    from bot.wiring.e9 import register_app

    for name, value in register_app(base_url, app_id).items():
        click.echo(f"{name}={value}")


def _standard_input() -> Iterator[str]:
    try:
        yield from click.open_file("-", encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise click.ClickException("standard input is not UTF-8") from None
