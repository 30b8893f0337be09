"""`{name}` in a skill's YAML. A value is put in once and never read as a template itself."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from bot.sdk import Context

_SLOT = re.compile(r"\{\{\s*([\w.]+)\s*\}\}|\{([\w.]+)\}")

ABOUT_THE_CALL = {"asker.login", "asker.name", "asker.department", "idempotency_key", "today"}


def names(template: Any) -> set[str]:
    """Every name that a string, or a structure of them, refers to."""
    if isinstance(template, dict | list):
        return {
            name for item in (template.values() if isinstance(template, dict) else template) for name in names(item)
        }
    return {slot[1] or slot[2] for slot in _SLOT.finditer(template)} if isinstance(template, str) else set()


def values_of(ctx: Context, args: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments, and what no argument can stand in for."""
    asker = {f"asker.{part}": getattr(ctx.asker, part) for part in ("login", "name", "department")}
    return {**args, **asker, "idempotency_key": ctx.idempotency_key, "today": ctx.now.date().isoformat()}


def text(template: str, values: Mapping[str, Any], shown: Callable[[Any], str] = str) -> str:
    def put(slot: re.Match[str]) -> str:
        value = values.get(slot[1] or slot[2])
        return shown("" if value is None else value)

    return _SLOT.sub(put, template)


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """A string that is one slot keeps its value's type, and a key whose value is absent is left out."""
    match template:
        case dict():
            return {key: value for key, item in template.items() if (value := filled(item, values)) is not None}
        case list():
            return [filled(item, values) for item in template]
        case str() if slot := _SLOT.fullmatch(template):
            return values.get(slot[1] or slot[2])
        case str():
            return text(template, values)
    return template
