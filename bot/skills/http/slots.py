"""The values of an HTTP skill's slots that code derives: the parts of a date, and the asker's id in the system."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from typing import Any

from bot.skills.manifest import Manifest

IdIn = Callable[[str, str], str | None]
"""From a connection's name and a person's login to their id in that system."""

_PARTS: dict[str, dict[str, Callable[[str], str]]] = {
    "period": {
        "start": lambda period: period.partition("/")[0],
        "end": lambda period: period.partition("/")[2],
        "after": lambda period: str(date.fromisoformat(period.partition("/")[2]) + timedelta(days=1)),
    },
    "date-time": {"seconds": lambda moment: f"{datetime.fromisoformat(moment):%Y-%m-%d %H:%M:%S}"},
}


def date_slots(manifest: Manifest) -> list[str]:
    return [f"{name}.{part}" for name in manifest.properties for part in _parts_of(manifest, name)]


def date_values(manifest: Manifest, args: Mapping[str, Any]) -> dict[str, str]:
    return {
        f"{name}.{part}": derive(value)
        for name, value in args.items()
        if value
        for part, derive in _parts_of(manifest, name).items()
    }


def _parts_of(manifest: Manifest, name: str) -> Mapping[str, Callable[[str], str]]:
    return _PARTS.get(manifest.properties.get(name, {}).get("format", ""), {})
