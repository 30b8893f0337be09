"""Bringing a spec's changes into a skill.yaml that the operator may have edited since it was written."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from bot.config.documents import read_yaml

_ABSENT = object()
_COMMENT = re.compile(r"(^|\s)#", re.MULTILINE)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def as_yaml(declared: dict[str, Any]) -> str:
    return yaml.dump(declared, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=120)


@dataclass
class Merge:
    text: str
    applied: list[str] = field(default_factory=list)  # the paths of the keys that changed
    withheld: list[str] = field(default_factory=list)  # those that the operator's version was kept for


def merge(text: str, before: dict[str, Any], now: dict[str, Any]) -> Merge:
    """`before` and `now` are the last draft and this one. A section with a comment in it is never written anew."""
    edited, result = read_yaml(text), Merge(text)
    for key in {**before, **now}:
        section = Merge("")
        merged = _merged(_at(before, key), _at(now, key), _at(edited, key), key, section)
        head, old, tail = _around(result.text, key)
        if _COMMENT.search(old):
            section.applied, section.withheld = [], section.applied + section.withheld
        if section.applied:
            result.text = head + ("" if merged is _ABSENT else as_yaml({key: merged})) + tail
        result.applied += section.applied
        result.withheld += section.withheld
    return result


def _merged(before: Any, now: Any, edited: Any, path: str, log: Merge) -> Any:
    if now in (before, edited):
        return edited
    if all(isinstance(each, dict) for each in (before, now, edited)):
        merged = {
            key: _merged(_at(before, key), _at(now, key), _at(edited, key), f"{path}.{key}", log)
            for key in {**edited, **now}
        }
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    (log.applied if edited == before else log.withheld).append(path)
    return now if edited == before else edited


def _at(section: dict[str, Any], key: str) -> Any:
    return section.get(key, _ABSENT)


def _around(text: str, key: str) -> tuple[str, str, str]:
    """The text before a top-level key, its section, and the text after."""
    text = text.rstrip("\n") + "\n"
    found = re.search(rf"^{key}:.*\n(?:(?:[ \t]*(?:#.*)?\n)*(?:[ \t]+[^\s#]|-).*\n)*", text, re.MULTILINE)
    return (text[: found.start()], found[0], text[found.end() :]) if found else (text, "", "")
