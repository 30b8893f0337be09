"""Reading an API description as tools really export it, and following its references."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml

Node = dict[str, Any]

LARGEST = 20 * 1024 * 1024
OUTSIDE = "x-outside"  # marks what stands in for a reference to another file

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")


class InexpressibleError(Exception):
    """An operation cannot be a skill. The message says why."""


def mapping(value: Any) -> Node:
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    node: Node
    shared_parameters: list[Any]  # those of every operation on its path

    @property
    def key(self) -> str:
        """It outlasts an `operationId`, which may be absent or change with each build."""
        return f"{self.method} {self.path.partition('?')[0]}"

    @property
    def tags(self) -> list[str]:
        return [str(tag) for tag in listed(self.node.get("tags"))]


class Spec:
    def __init__(self, document: Node) -> None:
        self._document = document
        self._schemas: dict[int, Node] = {}  # by the identity of their node in the document

    @property
    def base_path(self) -> str:
        """What comes before each operation's path."""
        server = mapping(next(iter(listed(self._document.get("servers"))), None))
        return str(self._document.get("basePath") or urlsplit(str(server.get("url", ""))).path).rstrip("/")

    def operations(self) -> list[Operation]:
        found = []
        for path, given in mapping(self._document["paths"]).items():
            item = self.followed(given)
            found += [
                Operation(method.upper(), "/" + path.lstrip("/"), mapping(node), listed(item.get("parameters")))
                for method, node in item.items()
                if method.lower() in _METHODS
            ]
        return found

    def followed(self, given: Any) -> Node:
        """The node, or what it refers to. A reference that dangles gives a plain object, and none is fetched."""
        node, seen = mapping(given), set()
        while isinstance(reference := node.pop("$ref", None), str) and reference not in seen:
            seen.add(reference)
            node = mapping(self._target(reference)) | node
        return node

    def schema(self, given: Any) -> Node:
        """One level of a schema, with a single `type` and with `allOf` merged. Its parts are left as they are."""
        if not isinstance(given, dict):
            return {"type": ""}
        if id(given) not in self._schemas:
            self._schemas[id(given)] = {"type": ""}  # what a schema that includes itself finds
            self._schemas[id(given)] = self._merged(self.followed(given))
        return self._schemas[id(given)]

    def properties(self, schema: Node) -> dict[str, Node]:
        return {name: self.schema(given) for name, given in mapping(schema.get("properties")).items()}

    def _merged(self, own: Node) -> Node:
        choices = [self.schema(choice) for choice in listed(own.get("oneOf") or own.get("anyOf"))]
        first_choice = [choice for choice in choices if choice["type"]][:1]
        merged: Node = {}
        for part in [*map(self.schema, listed(own.get("allOf"))), *first_choice, own]:
            merged |= {key: value for key, value in part.items() if value not in ("", None)} | {
                "properties": mapping(merged.get("properties")) | mapping(part.get("properties")),
                "required": list(
                    dict.fromkeys(map(str, listed(merged.get("required")) + listed(part.get("required"))))
                ),
            }
        kinds = listed(merged.get("type")) or [merged.get("type")]
        implied = "object" if merged["properties"] else "array" if "items" in merged else ""
        return merged | {"type": next((str(kind).lower() for kind in kinds if kind not in ("null", None)), implied)}

    def _target(self, reference: str) -> Any:
        if not reference.startswith("#/"):
            return {OUTSIDE: True}
        node: Any = self._document
        for step in reference[2:].split("/"):
            key = step.replace("~1", "/").replace("~0", "~")
            node = node.get(key, node.get(unquote(key))) if isinstance(node, dict) else None
        return {"type": "object", "additionalProperties": True} if node is None else node


def read_spec(path: Path) -> Spec:
    """Raises ValueError, naming the cause."""
    if path.stat().st_size > LARGEST:
        raise ValueError(f"it is larger than {LARGEST // 1024**2} MB. Export one group of the API at a time")
    try:
        text = path.read_text("utf-8-sig")
        if text.lstrip().startswith("<"):
            raise ValueError("it is a web page. Save /v2/api-docs or /v3/api-docs, which the page reads")
        document = json.loads(text) if text.lstrip().startswith("{") else yaml.safe_load(text)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8") from None
    except (json.JSONDecodeError, yaml.YAMLError) as error:
        raise ValueError(f"it is not valid JSON or YAML: {error}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(mapping(document).get("paths"), dict):
        raise ValueError("it has no paths. Export it as Swagger 2.0 or OpenAPI 3")
    return Spec(document)
