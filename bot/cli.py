"""The `xiaoban` command."""

import atexit
import gc
import logging
from importlib import import_module
from typing import Any

import click

from adapters.errors import ConfigError, RemoteError
from bot.commands import language_option
from bot.config.translation import chinese, wants_chinese

_SUMMARIES = {
    "ask": "Say something to the bot.",
    "clock": "The role that offers due jobs to the workers.",
    "demo": "Serve the demo company and its chat page.",
    "doctor": "Check every configured part.",
    "e9-register": "Register with E9's API.",
    "eval": "Score the bot on cases.",
    "gateway": "The role that holds the platforms' long connections.",
    "import-openapi": "Write skills from an OpenAPI file.",
    "init": "Set it up by answering questions, in Chinese.",
    "knowledge": "Index the company's documents.",
    "lessons": "List, accept or reject lessons.",
    "migrate": "Create or upgrade the database.",
    "push": "Send Markdown to a push target.",
    "render": "Print Markdown as one channel's messages.",
    "replay": "Run a recorded turn again.",
    "serve": "Receive callbacks and do all the work, in one process.",
    "skills": "List, start or try skills.",
    "traces": "Print the recorded turns.",
    "try-workflow": "Dry-run a workflow.",
    "web": "The role that receives callbacks.",
    "worker": "The role that runs jobs.",
}


class _Commands(click.Group):
    """Finds each command in the module of its name, only when it is used: loading them all takes two seconds."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _SUMMARIES:
            return None
        # What a command loads stays to its end. Looking for garbage in it, then and at exit, is a third of a start.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        module = import_module(f"bot.commands.{name.replace('-', '_')}")
        return next(value for value in vars(module).values() if isinstance(value, click.Command))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ConfigError, RemoteError) as error:
            if wants_chinese():
                click.echo(f"错误：{chinese(error)}", err=True)
                ctx.exit(1)
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="xiaoban")
@language_option
def main() -> None:
    """Xiaoban (小办), an office assistant for WeCom, DingTalk and Feishu."""
    from bot.config import logs  # only now, since `--help` logs nothing

    logs.configure(logging.WARNING)
