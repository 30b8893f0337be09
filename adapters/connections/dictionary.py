"""Translating between a system's codes and times and ours, by the name of the field."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Any

from adapters.errors import DeclinedError

_PER_SECOND = {"epoch": 1, "epoch_ms": 1000}


@dataclass(frozen=True)
class Dictionary:
    """A value that is in no list, or is no time, passes unchanged: a raw code is better than a wrong word."""

    codes: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    times: Collection[str] = ()
    time_format: str = "iso"  # or epoch, epoch_ms, or a strftime pattern
    their_zone: tzinfo = UTC
    our_zone: tzinfo = UTC

    def incoming(self, value: Any) -> Any:
        return self._walk(value, "", self._decoded)

    def outgoing(self, value: Any) -> Any:
        return self._walk(value, "", self._encoded)

    def _walk(self, value: Any, name: str, translate: Callable[[str, Any], Any]) -> Any:
        if not self.codes and not self.times:
            return value
        if isinstance(value, dict):
            return {key: self._walk(item, key, translate) for key, item in value.items()}
        if isinstance(value, list):
            return [self._walk(item, name, translate) for item in value]
        return None if value is None else translate(name, value)

    def _decoded(self, name: str, value: Any) -> Any:
        if name not in self.times:
            return next((word for code, word in self.codes.get(name, {}).items() if str(code) == str(value)), value)
        try:
            if self.time_format in _PER_SECOND:
                moment = datetime.fromtimestamp(float(value) / _PER_SECOND[self.time_format], UTC)
            elif self.time_format == "iso" or isinstance(value, datetime):
                moment = datetime.fromisoformat(str(value))
            else:
                moment = datetime.strptime(str(value), self.time_format)  # noqa: DTZ007  (the zone is set below)
            return _in_zone(moment, self.their_zone).astimezone(self.our_zone).isoformat(timespec="seconds")
        except (ValueError, OverflowError):
            return value

    def _encoded(self, name: str, value: Any) -> Any:
        if name not in self.times:
            return next((code for code, word in self.codes.get(name, {}).items() if word == value), value)
        try:
            moment = _in_zone(datetime.fromisoformat(str(value)), self.our_zone).astimezone(self.their_zone)
        except ValueError:
            raise DeclinedError(f"{name} 应该是日期和时间，而不是“{value}”。", "invalid_arguments") from None
        if self.time_format in _PER_SECOND:
            return int(moment.timestamp() * _PER_SECOND[self.time_format])
        return moment.isoformat() if self.time_format == "iso" else moment.strftime(self.time_format)


def _in_zone(moment: datetime, zone: tzinfo) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
