"""Whatever a handler returned, as the standard result."""

import json
from dataclasses import replace
from typing import Any

from jsonschema import Draft202012Validator

from bot.sdk import Result, escape, table
from bot.skills.manifest import Manifest


def as_json(value: Any) -> Any:
    """`value` as it will come back from a row or a cache: dates and decimals as text, tuples as lists."""
    return json.loads(json.dumps(value, default=str))


def standard(returned: Any, manifest: Manifest) -> Result:
    """Raises if a successful result does not match the skill's `output`."""
    match returned:
        case Result():
            result = returned
        case {"success": bool(success)}:
            data = returned.get("data")
            code = None if success else str(returned.get("error_code") or "refused")
            result = Result(str(returned.get("message") or describe(data)), data, success, code)
        case str():
            result = Result(returned, returned)
        case _:
            result = Result(describe(returned), returned)
    result = replace(result, data=as_json(result.data))
    if result.success and manifest.output:
        Draft202012Validator(manifest.output).validate(result.data)
    return result


def describe(data: Any) -> str:
    """Markdown for data that came with no message."""
    match data:
        case dict():
            return "\n".join(f"- {escape(key)}：{escape(plain(value))}" for key, value in data.items())
        case [dict(), *_] if all(isinstance(row, dict) for row in data):
            columns = list(dict.fromkeys(key for row in data for key in row))
            return table([escape(name) for name in columns], ([plain(row.get(key)) for key in columns] for row in data))
        case list():
            return "\n".join(f"- {escape(plain(item))}" for item in data)
    return escape(plain(data))


def plain(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "是" if value else "否"
        case dict() | list():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
