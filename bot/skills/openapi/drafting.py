"""From one operation to what its skill.yaml says."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from bot.skills.http.definition import HttpSkill
from bot.skills.http.paging import with_value
from bot.skills.loading import SkillFolder
from bot.skills.openapi import wording
from bot.skills.openapi.examples import examples
from bot.skills.openapi.inputs import PAGE_NUMBERS, PATH_SLOT, Input, inputs_of
from bot.skills.openapi.outputs import Output, output_of
from bot.skills.openapi.spec import InexpressibleError, Node, Operation, Spec, listed

_PAGE_SIZES = ("pagesize", "perpage", "size", "limit", "rows")
_OFFSETS = ("offset", "skip", "startrow", "startindex")
_CURSORS = ("cursor", "nextcursor", "pagetoken", "nexttoken")
_ROWS_TO_A_PAGE = 100
_TAKEN = ("ctx", "self", "page", "total", "filter", "version", "today", "asker", "idempotency_key")
_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_DEEPEST, _WIDEST = 3, 40  # of a parameter's own schema, which may be circular
_LONGEST_NAME = 64


@dataclass
class Draft:
    declared: dict[str, Any]
    notes: list[str] = field(default_factory=list)  # what the operator must look at


def name_for(connection: str, operation: Operation, taken: set[str]) -> str:
    """From the method and the path alone, with a digest of them where their words would not tell it apart."""
    path = PATH_SLOT.sub(r"/by/\1", operation.key)
    name = "_".join([*(wording.words_in(connection) or ["api"]), *wording.words_in(path)]).lstrip("0123456789_")
    if len(name) <= _LONGEST_NAME and path.isascii() and name not in taken:
        return name
    return f"{name[: _LONGEST_NAME - 7]}_{hashlib.sha256(f'{connection} {operation.key}'.encode()).hexdigest()[:6]}"


def draft(spec: Spec, operation: Operation, name: str, connection: str) -> Draft:
    """A skill that loads, and has no scope. Raises InexpressibleError."""
    if operation.method not in ("GET", "POST", "PUT", "PATCH", "DELETE"):
        raise InexpressibleError(f"{operation.method} gives no data")
    output = output_of(spec, operation)
    reads = operation.method == "GET" and not wording.suggests_a_change(operation)
    if reads and output.is_file:
        raise InexpressibleError("it answers with a file or a page, not JSON")
    request = _Request(spec, operation, output)
    title = _title(operation)
    explained = wording.one_line(operation.node.get("description"))
    declared = {
        "name": name,
        "title": title,
        "description": explained if title in explained else "。".join(filter(None, [title, explained])),
        "topic": next(iter(operation.tags), ""),
        "effect": "read" if reads else "write",
        "parameters": {"properties": request.properties} | _present(required=request.required),
        "examples": examples(title, request.properties, request.required, output.is_list and reads),
        "http": _present(connection=connection, method=operation.method, **request.parts),
        "show": _present(columns=output.columns),
    }
    try:
        skill, manifest = SkillFolder(Path(name), _present(**declared), "", built_in=False).split(HttpSkill)
        skill.check_against(manifest)
    except ValueError as error:
        raise InexpressibleError(str(error)) from None
    return Draft(_present(**declared), [*request.notes, *_doubts(operation, output, reads)])


def _title(operation: Operation) -> str:
    summary = wording.one_line(operation.node.get("summary") or operation.node.get("description"))
    return re.sub("[<>]", "", summary.partition("。")[0])[:40].strip() or operation.key


def _doubts(operation: Operation, output: Output, reads: bool) -> list[str]:
    doubts = {
        "a GET that seems to change something, so it is a write": operation.method == "GET" and not reads,
        "it seems to be a search. If so, set effect: read": operation.method == "POST" and output.is_list,
        "its reply is not described, so every field is shown. Set select and columns": reads
        and not output.is_described,
        "the file that it answers with is not passed on": output.is_file,
        "it is deprecated": operation.node.get("deprecated"),
    }
    return [doubt for doubt, holds in doubts.items() if holds]


def _present(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


class _Request:
    """An operation's inputs as a skill's parameters, and the templates that place them. No saved value is copied."""

    def __init__(self, spec: Spec, operation: Operation, output: Output) -> None:
        self.properties: dict[str, Node] = {}
        self.required: list[str] = []
        self.notes: list[str] = []
        self._spec = spec
        self._dictionary = {name: words for name, each in output.fields.items() if (words := wording.meanings(each))}
        path, _, fixed = re.sub(r"\{\?[^}]*\}", "", operation.path).partition("?")
        self._sent: dict[str, Any] = {"query": {}}
        for key, text in parse_qsl(fixed):
            if wording.may_be_secret(key):
                self.notes.append(f"{key} in its path may be a credential, so its value is not copied")
            else:
                self._sent["query"][key] = text
        inputs = inputs_of(spec, operation)
        pages, constants = _paging(inputs, output)
        for each in inputs:
            if each.place == "header" or (each.place == "query" and wording.is_secret(each.name)):
                if each.place == "query":
                    self.notes.append(f"{each.name} seems to be a credential, so it is left to the connection's auth")
                elif each.required and not wording.is_secret(each.name):
                    self.notes.append(f"it needs {each.name}. Set that under the connection's headers")
            else:
                value = constants[each.keys] if each.keys in constants else f"{{{self._add(each)}}}"
                self._sent[each.place] = with_value(self._sent.get(each.place), list(each.keys), value)
        if pages:
            self.properties["page"] = {"type": "integer", "title": "页码"}
        slots = self._sent.pop("path", {})
        self.parts = {
            "path": PATH_SLOT.sub(lambda slot: slots[slot[1]], path),
            **self._sent,
            "errors": output.errors,
            "dictionary": self._dictionary,
            "select": output.select,
            "pages": pages,
        }

    def _add(self, given: Input) -> str:
        """Declares the parameter, and gives its slot."""
        name = re.sub(r"\W+", "_", given.name).strip("_") or "value"
        while name in _TAKEN or name in self.properties:
            name += f"_{given.place}"
        schema = self._parameter(given.schema, _DEEPEST)
        if given.place == "path" and schema["type"] == "array":  # Spring reads 1,2,3
            schema = {key: value for key, value in schema.items() if key != "items"} | {"type": "string"}
        if words := self._words(name if given.place == "path" else given.name, given.schema):
            schema = {"type": "string", "title": schema.get("title", given.name), "enum": words}
        elif given.schema.get("format") in ("date", "date-time") and schema["type"] == "string":
            schema["format"] = given.schema["format"]
        self.properties[name] = {"type": schema["type"], "title": given.name} | schema
        self.required += [name] if given.required else []
        return f"{name}.seconds" if schema.get("format") == "date-time" else name

    def _words(self, field: str, schema: Node) -> list[str]:
        """The words for a field's codes, unless the reply has a field of that name whose codes mean other things."""
        words, known = wording.meanings(schema), self._dictionary.get(field, {})
        own = {str(code): word for code, word in words.items()}
        others = {code: word for code, word in known.items() if own.get(str(code)) != word}
        if not words or schema["type"] == "array" or any(str(c) in own or w in own.values() for c, w in others.items()):
            return []
        self._dictionary[field] = words | others
        return list(words.values())

    def _parameter(self, schema: Node, depth: int) -> Node:
        kind = schema["type"] if schema["type"] in _TYPES else "string" if depth == _DEEPEST else "object"
        label, said = wording.label_of(schema), wording.one_line(schema.get("description"))
        choices = [each for each in listed(schema.get("enum")) if isinstance(each, str | int | float)]
        shown = {"type": kind} | _present(title=label, description=said != label and said)
        if kind == "array":
            items = self._spec.schema(schema.get("items"))
            return shown | _present(items=depth and items["type"] and self._parameter(items, depth - 1))
        if kind == "object" and depth > 1:
            members = list(self._spec.properties(schema).items())[:_WIDEST]
            inner = {name: self._parameter(member, min(depth - 1, 1)) for name, member in members if member["type"]}
            return shown | _present(
                properties=inner, required=[n for n in listed(schema.get("required")) if n in inner]
            )
        return shown | _present(enum=[_typed(choice, kind) for choice in choices])


def _typed(choice: Any, kind: str) -> Any:
    """springfox lists an integer's choices as strings."""
    if kind == "integer" and re.fullmatch(r"-?\d+", str(choice)):
        return int(choice)
    return str(choice) if kind == "string" else choice


def _paging(inputs: list[Input], output: Output) -> tuple[dict[str, Any], dict[tuple[str, ...], Any]]:
    """The skill's `pages`, and what the inputs that serve them are set to."""

    def named(usual: tuple[str, ...]) -> Input | None:
        sent = [each for each in inputs if each.place in ("query", "body", "form") and each.keys]
        return next((e for name in usual for e in sent if wording.folded(e.name.rpartition(".")[2]) == name), None)

    cursor = named(_CURSORS) if "next" in output.paging else None
    position = cursor or named(PAGE_NUMBERS) or named(_OFFSETS)
    if not position or not output.is_list:
        return {}, {}
    pages: dict[str, Any] = {"param": position.name} | {
        key: path for key, path in output.paging.items() if key != "next" or cursor
    }
    first: int | str = 1
    if cursor:
        first = "{page}"
    elif position is not named(PAGE_NUMBERS):
        pages["by"], first = "offset", 0
    elif _counts_from_zero(position.schema, output):
        pages["first"] = first = 0
    constants = {position.keys: first}
    if size := named(_PAGE_SIZES):
        most = size.schema.get("maximum")
        constants[size.keys] = min(int(most), _ROWS_TO_A_PAGE) if isinstance(most, int | float) else _ROWS_TO_A_PAGE
    return pages, constants


def _counts_from_zero(page: Node, output: Output) -> bool:
    if said := re.search(r"从 ?([01]) ?开始|\(([01])\.\.N\)", str(page.get("description"))):
        return "0" in said.groups()
    if str(page.get("default")) in ("0", "1"):
        return str(page["default"]) == "0"
    return output.paging.get("total", "").endswith("totalElements")  # Spring Data
