"""What an operation answers: its envelope's verdict, where the data and the paging lie, and the fields to show."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from bot.skills.openapi.inputs import is_json
from bot.skills.openapi.spec import Node, Operation, Spec, listed, mapping
from bot.skills.openapi.wording import folded, is_secret, label_of, meanings

_CODES = ("code", "errcode", "errorcode", "errno", "resultcode", "retcode", "statuscode", "ret", "status")
_MESSAGES = ("msg", "message", "errmsg", "errormsg", "errormessage", "resultmsg", "retmsg")
_LISTS = ("records", "rows", "list", "items", "content", "results", "datalist", "data", "result")
_PAYLOADS = ("data", "result", "obj", "payload", *_LISTS)
_TOTALS = ("total", "totalcount", "totalelements", "totalrecords", "totalrows", "totalsize", "count")
_CURSORS = ("nextcursor", "nextpagetoken", "nexttoken", "cursor", "pagetoken")
_MORE = ("hasmore", "hasnext", "hasnextpage")
_ABOUT_PAGES = ("page", "pagination", "paging", "pageinfo", "meta")
_BOOKKEEPING = ("createby", "updateby", "updatetime", "delflag", "deleted", "isdeleted", "tenantid", "searchvalue")
_IN_A_TABLE, _IN_A_RECORD = 8, 20  # fields that a phone can show


@dataclass
class Output:
    errors: dict[str, Any] = field(default_factory=dict)
    select: str = ""
    is_list: bool = False
    is_file: bool = False
    is_described: bool = False
    fields: dict[str, Node] = field(default_factory=dict)  # those to show
    paging: dict[str, str] = field(default_factory=dict)  # the paths of `total`, `next` and `more`

    @property
    def columns(self) -> dict[str, str]:
        columns: dict[str, str] = {}
        for name, schema in self.fields.items():
            label = label_of(schema) or name
            columns[name] = f"{label}（{name}）" if label in columns.values() else label
        return columns


def output_of(spec: Spec, operation: Operation) -> Output:
    responses = mapping(operation.node.get("responses"))
    status = next((code for code in sorted(responses) if code.startswith("2")), "default")
    response = spec.followed(responses.get(status))
    content = mapping(response.get("content"))
    readable = next((mapping(each) for kind, each in content.items() if is_json(kind)), response)
    schema = spec.schema(readable.get("schema"))
    kinds = [str(kind) for kind in content or listed(operation.node.get("produces"))]
    is_text = not kinds or any(is_json(kind) or kind.startswith("text/plain") for kind in kinds)
    if not is_text or schema["type"] == "file" or schema.get("format") == "binary":
        return Output(is_file=True)
    if schema.get("additionalProperties") and not _named(spec.properties(schema), _MESSAGES + _PAYLOADS):
        return Output()  # a map, such as RuoYi's AjaxResult, whose listed properties are only its Java getters
    output = Output(errors=_verdict(spec.properties(schema)))
    path: list[str] = []
    while len(path) < 3 and (inner := _payload(spec.properties(schema), in_envelope=bool(output.errors and not path))):
        output.paging |= _paging(spec, schema, path)
        schema = spec.properties(schema)[inner]
        path.append(inner)
    output.select, output.is_list = ".".join(path), schema["type"] == "array"
    if path or not output.errors:
        record = spec.schema(schema.get("items")) if output.is_list else schema
        output.fields = _shown(spec.properties(record), _IN_A_TABLE if output.is_list else _IN_A_RECORD)
        output.is_described = bool(output.fields) or record["type"] in ("string", "integer", "number", "boolean")
    return output


def _named(properties: Iterable[str], usual: Iterable[str]) -> str:
    """The property that has the first of these names."""
    spelt = {folded(name): name for name in properties}
    return next((spelt[name] for name in usual if name in spelt), "")


def _verdict(properties: dict[str, Node]) -> dict[str, Any]:
    """As `errors` says it. A record's own `code` or `status` is none."""
    message, code = _named(properties, _MESSAGES), _named(properties, _CODES)
    if "id" in properties or not (message or _named(properties, ("data", "result", "rows"))):
        return {}
    said = {"message": message} if message else {}
    if properties.get("success", {}).get("type") == "boolean":
        return {"field": "success", "ok": [True], **said}
    return {"field": code, "ok": _successes(properties[code]), **said} if code else {}


def _successes(code: Node) -> list[Any]:
    described = [value for value, word in meanings(code).items() if re.fullmatch("(操作|请求)?成功|正常", word)]
    stated = re.search(
        r"(?<![\d非])(\d+) ?(?:[-:：=]|表示|代表|为)? ?成功|成功[^\d，,；;]{0,4}(\d+)", str(code.get("description"))
    )
    example = str(code.get("example", code.get("default")))
    if described:
        return described
    if stated:
        return [_number(stated[1] or stated[2])]
    return [_number(example)] if re.fullmatch(r"1|0{2,}|[12]0{3,}|(?i:ok|success)", example) else [0, 200]


def _number(code: str) -> int | str:
    return int(code) if code.isdecimal() and str(int(code)) == code else code


def _payload(properties: dict[str, Node], in_envelope: bool) -> str:
    """The property that holds the data, if this object only wraps it. An order with its `items` is data itself."""
    if in_envelope:
        return _named(properties, _PAYLOADS)
    about_pages = _named(properties, (*_TOTALS, *_CURSORS, *_MORE, *_ABOUT_PAGES))
    if len(properties) == 1:
        return _named([name for name in properties if properties[name]["type"] in ("array", "object")], _PAYLOADS)
    lists = [name for name in properties if properties[name]["type"] == "array"]
    return _named(lists, _LISTS) if about_pages and "id" not in properties else ""


def _paging(spec: Spec, schema: Node, path: list[str]) -> dict[str, str]:
    properties = spec.properties(schema)
    beside = _named(properties, _ABOUT_PAGES)
    found = _paging(spec, properties[beside], [*path, beside]) if beside and beside not in path else {}
    for key, usual in {"total": _TOTALS, "next": _CURSORS, "more": _MORE}.items():
        if name := _named(properties, usual):
            found[key] = ".".join([*path, name])
    return found


def _shown(properties: dict[str, Node], most: int) -> dict[str, Node]:
    """Those that someone described come first, and all keep their order."""
    plain = [name for name, schema in properties.items() if schema["type"] not in ("object", "array")]
    names = [name for name in plain if not is_secret(name) and folded(name) not in _BOOKKEEPING]
    chosen = set(sorted(names, key=lambda name: not label_of(properties[name]))[:most])
    return {name: properties[name] for name in names if name in chosen}
