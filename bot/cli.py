"""The `xiaoban` command."""

import logging
import pkgutil
from importlib import import_module
from typing import Any

import click

from adapters.errors import ConfigError, RemoteError
from bot import commands, logs


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        module = import_module(f"{commands.__name__}.{name.replace('-', '_')}")
        return next(value for value in vars(module).values() if isinstance(value, click.Command))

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
