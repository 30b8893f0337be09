"""`{name}` in a skill's YAML. A value is put in once and never read as a template itself."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from bot.sdk import Context

_NAME = r"(?:args\.)?([\w.]+)"  # a workflow's spelling, {{ args.name }}, means the same
_SLOT = re.compile(rf"\{{\{{\s*{_NAME}\s*\}}\}}|\{{{_NAME}\}}")
# The ways of other tools: {{ name | filter }}, { name }, ${name}, /:name and /<name>.
_LOOKALIKE = re.compile(r"\{\{[^{}]*\}\}|\{ +[\w.]+ +\}|(?:^|(?<=[/=]))(?:\$\{[\w.]+\}|[:$](\w+)|<(\w+)>)")

ABOUT_THE_CALL = {"asker.login", "asker.name", "asker.department", "idempotency_key", "today"}
ASKERS_ID = "asker.id"  # in the system that an HTTP skill calls


def names(template: Any) -> set[str]:
    """Every name that a string, or a structure of them, refers to."""
    if isinstance(template, dict | list):
        return {
            name for item in (template.values() if isinstance(template, dict) else template) for name in names(item)
        }
    return {slot[1] or slot[2] for slot in _SLOT.finditer(template)} if isinstance(template, str) else set()


def check(template: Any, parameters: Collection[str], where: str) -> None:
    """Raises ValueError for a slot that nothing fills, and for what is meant as one and would be sent as it stands."""
    known = {*parameters, *ABOUT_THE_CALL}
    match template:
        case dict():
            if len(template) == 1 and (name := next(iter(template))) in known and template[name] is None:
                raise ValueError(f'{where} has a bare {{{name}}}, which YAML reads as a mapping. Write "{{{name}}}"')
            check(list(template.values()), parameters, where)
        case list():
            for item in template:
                check(item, parameters, where)
        case str():
            for found in _LOOKALIKE.finditer(template):
                bare = found[1] or found[2]
                if bare in known if bare else not _SLOT.fullmatch(found[0]):
                    raise ValueError(f"{where} has {found[0]}, which is no slot. Write {{name}}, for a parameter")
            if unknown := names(template) - known:
                raise ValueError(f"{where} uses {{{min(unknown)}}}. Add it under parameters, or name one of them")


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
