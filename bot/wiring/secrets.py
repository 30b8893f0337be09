"""Secrets that xiaoban.yaml names and the environment holds."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from adapters.errors import ConfigError
from bot.config import logs


def secret(variable: str) -> str:
    """The variable's value, which is masked in the logs from now on."""
    if not (value := os.environ.get(variable, "").strip()):
        raise ConfigError(f"the environment variable {variable} is not set")
    logs.hide([value])
    return value


@contextmanager
def section(name: str) -> Iterator[None]:
    """An error inside names this section of xiaoban.yaml, and no secret."""
    try:
        yield
    except (ConfigError, ValueError) as error:
        raise ConfigError(f"{name}: {logs.masked(str(error))}") from None
