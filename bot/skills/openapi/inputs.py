"""What an operation takes, in one shape for both versions of the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bot.skills.openapi.spec import OUTSIDE, InexpressibleError, Node, Operation, Spec, listed, mapping
from bot.skills.openapi.wording import folded

Place = Literal["path", "query", "body", "form", "header"]

PATH_SLOT = re.compile(r"\{([^{}:?]+)(?::(?:[^{}]|\{[^{}]*\})*)?\}")  # Spring may add a pattern: {id:\d+}
PAGE_NUMBERS = ("pagenum", "pageno", "pageindex", "pagenumber", "currentpage", "curpage", "current", "page")

_PLACES: dict[str, Place] = {"path": "path", "query": "query", "formData": "form"}


@dataclass(frozen=True)
class Input:
    place: Place
    keys: tuple[str, ...]  # its name, after those of the objects around it; none for a body that is one value
    schema: Node
    required: bool

    @property
    def name(self) -> str:
        return self.keys[-1] if self.keys else "items" if self.schema["type"] == "array" else "content"


def inputs_of(spec: Spec, operation: Operation) -> list[Input]:
    """Raises InexpressibleError."""
    nodes = [
        spec.followed(given) for given in (*operation.shared_parameters, *listed(operation.node.get("parameters")))
    ]
    if not all(node.get("name") for node in nodes):
        raise InexpressibleError("a parameter has no name, or refers to something that is not in the file")
    parameters = {(node.get("in"), node["name"]): node for node in nodes}.values()
    found = [each for node in parameters for each in _parameter(spec, operation, node)]
    if "requestBody" in operation.node:
        found += _request_body(spec, operation)
    in_path = PATH_SLOT.findall(operation.path)
    found = [Input("path", (name,), {"type": "string"}, True) for name in in_path] + [
        each for each in found if each.place != "path" or each.name in in_path
    ]
    if any(_is_a_file(each.schema) or _is_a_file(spec.schema(each.schema.get("items"))) for each in found):
        raise InexpressibleError("it takes a file")
    if any(OUTSIDE in each.schema and each.required for each in found):
        raise InexpressibleError("its input is described in another file, which is not fetched")
    return list({(each.place, each.keys): each for each in found}.values())


def is_json(media_type: str) -> bool:
    return "json" in media_type or media_type.startswith("*/*")


def _is_a_file(schema: Node) -> bool:
    return schema["type"] == "file" or schema.get("format") == "binary"


def _parameter(spec: Spec, operation: Operation, node: Node) -> Iterator[Input]:
    name, required = str(node["name"]), node.get("required") in (True, "1", "true")
    schema = spec.schema(node["schema"]) if "schema" in node else node | {"type": str(node.get("type", ""))}
    if node.get("description") not in (None, "", name):  # springfox repeats the name where nobody wrote one
        schema = schema | {"description": node["description"]}
    if node.get("in") == "body" and operation.method != "GET":
        consumes = [str(kind) for kind in listed(operation.node.get("consumes"))]
        if consumes and not any(map(is_json, consumes)):
            raise InexpressibleError(f"its body is {consumes[0]}")
        yield from _body(spec, "body", schema)
        return
    place = _PLACES.get(str(node.get("in")), "query" if node.get("in") == "body" else "header")
    place = "query" if place == "form" and operation.method == "GET" else place
    if place in ("query", "form") and schema["type"] == "object":  # springdoc's way to show a query object
        yield from (each for each in _members(spec, place, schema) if each.schema["type"] != "object")
    else:
        yield Input(place, (name,), schema, required or place == "path")


def _request_body(spec: Spec, operation: Operation) -> list[Input]:
    body = spec.followed(operation.node["requestBody"])
    if OUTSIDE in body:
        raise InexpressibleError("its input is described in another file, which is not fetched")
    content = {kind: spec.schema(mapping(each).get("schema")) for kind, each in mapping(body.get("content")).items()}
    usable = [kind for kind in content if is_json(kind)] or [kind for kind in content if "urlencoded" in kind]
    if not content:
        return []
    if not usable:
        kind = next(iter(content))
        has_file = any(map(_is_a_file, spec.properties(content[kind]).values()))
        raise InexpressibleError("it takes a file" if has_file else f"its body is {kind}")
    schema = content[usable[0]]
    if operation.method == "GET":
        return _members(spec, "query", schema)
    return _body(spec, "body", schema) if is_json(usable[0]) else _members(spec, "form", schema)


def _body(spec: Spec, place: Place, schema: Node) -> list[Input]:
    members = _members(spec, place, schema)
    if not members:
        is_empty = schema["type"] == "object" and not schema.get("additionalProperties")
        return [] if is_empty else [Input(place, (), schema | {"type": schema["type"] or "object"}, True)]
    found = []
    for member in members:  # the page may lie one object down
        inner = _members(spec, place, member.schema, member.keys)
        found += inner if any(folded(each.name) in PAGE_NUMBERS for each in inner) else [member]
    return found


def _members(spec: Spec, place: Place, schema: Node, under: tuple[str, ...] = ()) -> list[Input]:
    return [
        Input(place, (*under, name), member, name in listed(schema.get("required")))
        for name, member in spec.properties(schema).items()
        if not member.get("readOnly")
    ]
