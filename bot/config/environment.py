"""Reading `.env`, and finding the `XIAOBAN_*` variables that no group of settings declares."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import StringIO
from pathlib import Path

import structlog
from dotenv import dotenv_values, load_dotenv
from dotenv.parser import parse_stream

from adapters.errors import ConfigError
from adapters.settings import Variables
from bot.config.spelling import closest, hint, likely
from bot.config.translation import LANGUAGE

log = structlog.get_logger()

PREFIX = Variables.variable("")

DOTENV = Path(".env")
_places: dict[str, str] = {}  # of the variables that came from there
_as_read: dict[Path, str] = {}


def read_dotenv() -> None:
    """The environment has the last word over the file."""
    text = dotenv_text()
    values: dict[str, str] = {}
    for entry in parse_stream(StringIO(text)):
        written = entry.original.string
        line = entry.original.line + written[: len(written) - len(written.lstrip())].count("\n")
        if entry.value is None and written.strip().removeprefix("export ").upper().startswith(PREFIX):
            raise ConfigError(f".env: line {line}: write it as NAME=value, with an ASCII = and every quote closed")
        if entry.key and entry.value is not None:
            if values.get(entry.key, "") not in ("", entry.value):
                log.warning(".env sets a variable again, and the later value holds", variable=entry.key, line=line)
            values[entry.key] = entry.value
            if entry.key not in os.environ:
                _places[entry.key] = f".env: line {line}: "
    load_dotenv(stream=StringIO(text), interpolate=False)
    _as_read.clear()
    _as_read[DOTENV.absolute()] = text


def dotenv_text() -> str:
    """The language takes effect at once, so that a fault in the rest of the file is told in it."""
    try:
        content = DOTENV.read_bytes() if DOTENV.exists() and not DOTENV.is_dir() else b""
        for entry in reversed(list(parse_stream(StringIO(content.decode("utf-8-sig", "replace"))))):
            if entry.key == LANGUAGE and entry.value:
                os.environ.setdefault(LANGUAGE, entry.value)
        return DOTENV.read_text("utf-8-sig") if content else ""
    except PermissionError:
        raise ConfigError(".env cannot be read by this user") from None
    except UnicodeDecodeError:
        raise ConfigError(".env is not saved as UTF-8") from None


def edited() -> list[str]:
    """The variables whose lines in `.env` have changed since this process read it, if it did."""
    for path, then in _as_read.items():
        with suppress(OSError, UnicodeDecodeError):
            if (now := path.read_text("utf-8-sig")) != then:
                old, new = (dotenv_values(stream=StringIO(text), interpolate=False) for text in (then, now))
                return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))
    return []


def declared(group: type[Variables] = Variables) -> Iterator[str]:
    """The variables of every group that has been imported. A command imports them all before it builds the bot."""
    yield from map(group.variable, group.model_fields)
    for each in group.__subclasses__():
        yield from declared(each)


def refuse_misspelt(known: Collection[str]) -> None:
    slips = [
        f"{_places.get(name, '')}{name} is no setting.{hint(meant)}"
        for name in sorted(os.environ)
        if (meant := likely(name.upper(), known) if _may_be_ours(name) else None)
    ]
    if slips:
        raise ConfigError("\n".join(slips))


def unknown(also_known: Collection[str]) -> list[str]:
    """A warning for each. Other tools set such variables too, as Kubernetes does for a service of our name."""
    known = {name.removeprefix(PREFIX) for name in (*declared(), *also_known)}
    names = [name for name in sorted(os.environ) if name.upper().startswith(PREFIX)]
    return [
        f"{_places.get(name, '')}{name} is no setting, and is ignored.{hint(meant and PREFIX + meant)}"
        for name in names
        if (bare := name.upper().removeprefix(PREFIX)) not in known
        for meant in [closest(bare, known)]
    ]


def _may_be_ours(name: str) -> bool:
    return bool(os.environ[name] and closest(name[: len(PREFIX)], [PREFIX]))
