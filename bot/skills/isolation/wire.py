"""Messages between the bot and a handler's process: lines of JSON that can name only the types listed here."""

import base64
import dataclasses
import json
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from types import SimpleNamespace
from typing import Any
from zoneinfo import ZoneInfo

from adapters import errors
from bot import sdk

LARGEST_MESSAGE_MB = 32

_LARGEST = LARGEST_MESSAGE_MB << 20
_SHARED = [value for module in (sdk, errors) for value in vars(module).values() if isinstance(value, type)]
_BUILT_IN_ERRORS = [
    *(TimeoutError, ConnectionError, PermissionError, OSError, MemoryError, RecursionError, RuntimeError),
    *(KeyError, LookupError, ValueError, TypeError, AttributeError, Exception),
]
_RECORDS = {kind.__name__: kind for kind in _SHARED if dataclasses.is_dataclass(kind)}
_ERRORS = {kind.__name__: kind for kind in _SHARED + _BUILT_IN_ERRORS if issubclass(kind, Exception)}

# What a `ctx` offers is read from the SDK's protocol, so the child can reach nothing else of the real one.
CONTEXT_VALUES = tuple(sdk.Context.__annotations__)
CONTEXT_METHODS = tuple(name for name, value in vars(sdk.Context).items() if callable(value) and name[0] != "_")


class WireError(Exception):
    """The other end has gone, or sent something that is no message."""


class Wire:
    def __init__(self, connection: socket.socket, foreign: Callable[[object], Any]) -> None:
        """`foreign` gives what is sent in place of a value of any other type."""
        self._socket = connection
        self._lines = connection.makefile("rb")
        self._foreign = foreign

    def send(self, kind: str, *values: Any) -> None:
        """Raises ValueError or TypeError, with nothing sent, if the values cannot cross."""
        line = json.dumps([kind, *map(self._packed, values)], ensure_ascii=False).encode(errors="surrogatepass")
        if len(line) >= _LARGEST:
            raise ValueError(f"at most {LARGEST_MESSAGE_MB} MB can pass to or from an isolated handler at once")
        try:
            self._socket.sendall(line + b"\n")
        except OSError:
            raise WireError("it has gone") from None

    def receive(self) -> list[Any]:
        try:
            line = self._lines.readline(_LARGEST)
            if line.endswith(b"\n"):
                return list(json.loads(line, object_hook=_unpacked))
        except Exception as error:
            raise WireError(f"it sent no valid message ({type(error).__name__})") from None
        raise WireError("it sent too much" if len(line) == _LARGEST else "it has gone")

    def close(self) -> None:
        """Also wakes a thread that is waiting to send or receive."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._lines.close()
        self._socket.close()

    def _packed(self, value: Any) -> Any:
        """Every JSON object is a tag and its content, so data can never be mistaken for a tag."""
        pack = self._packed
        match value:
            case sdk.Markdown():
                return {"markdown": str(value)}
            case None | str() | int() | float():
                return value
            case list():
                return [pack(item) for item in value]
            case Mapping():
                return {"dict": [[pack(key), pack(item)] for key, item in value.items()]}
            case tuple():
                return {"tuple": [pack(item) for item in value]}
            case set() | frozenset():
                return {"set" if isinstance(value, set) else "frozenset": [pack(item) for item in value]}
            case bytes() | bytearray():
                return {"bytes": base64.b64encode(value).decode()}
            case Decimal():
                return {"decimal": str(value)}
            case datetime():
                return {"datetime": [value.isoformat(), getattr(value.tzinfo, "key", None)]}
            case date() | time():
                return {"date" if isinstance(value, date) else "time": value.isoformat()}
            case timedelta():
                return {"timedelta": [value.days, value.seconds, value.microseconds]}
            case Exception():
                return {"error": self._error(value)}
        if dataclasses.is_dataclass(value):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            return {"record": [_nearest(value, _RECORDS), pack(fields)]}
        return self._foreign(value)

    def _error(self, error: Exception) -> list[Any]:
        name = _nearest(error, _ERRORS)
        text = str(error) if name != "Exception" else f"{type(error).__name__}: {error}"
        ours = _ERRORS[name] in _SHARED
        plain = (str, int, float, sdk.Result, type(None))
        details = {key: value for key, value in vars(error).items() if ours and isinstance(value, plain)}
        return [name, text, self._packed(details)]


def _nearest(value: object, known: Mapping[str, type]) -> str:
    return next((kind.__name__ for kind in type(value).__mro__ if known.get(kind.__name__) is kind), "")


def _moment(text: str, zone: str | None) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(ZoneInfo(zone)) if zone else moment


def _record(name: str, fields: dict[str, Any]) -> Any:
    return _RECORDS[name](**fields) if name else SimpleNamespace(**fields)


def _error(name: str, text: str, details: dict[str, Any]) -> Exception:
    kind: type[Exception] = _ERRORS[name]
    error = kind.__new__(kind)  # each class has its own constructor
    error.args = (text,)
    vars(error).update({key: value for key, value in details.items() if not key.startswith("_")})
    if isinstance(error, sdk.SkillError) and not isinstance(error.result, sdk.Result):
        raise TypeError("a SkillError holds a Result")
    return error


_READERS: dict[str, Callable[[Any], Any]] = {
    "markdown": sdk.Markdown,
    "dict": dict,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "bytes": base64.b64decode,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "datetime": lambda parts: _moment(*parts),
    "timedelta": lambda parts: timedelta(*parts),
    "record": lambda parts: _record(*parts),
    "error": lambda parts: _error(*parts),
}


def _unpacked(tagged: dict[str, Any]) -> Any:
    ((tag, content),) = tagged.items()
    return _READERS[tag](content)
