"""Whatever a handler returned, as the standard result."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import structlog
from jsonschema import Draft202012Validator

from adapters.errors import DeclinedError, RefusedError, RemoteError
from bot.config import logs
from bot.sdk import Result, SkillError, escape, table
from bot.skills.limits import BusyError
from bot.skills.manifest import Manifest
from bot.store.database import Transaction

log = structlog.get_logger()


@dataclass(frozen=True)
class Deferred(Result):
    """Of a skill that changes our own database. The change commits with the outcome, and so happens exactly once."""

    change: Callable[[Transaction], object] = lambda tx: None


@dataclass(frozen=True)
class Postponed(Result):
    """Of a call that was not made, or was turned away, with word of when it could work."""

    retry_after: float = 0


def commit(tx: Transaction, result: Result | None) -> None:
    if isinstance(result, Deferred):
        result.change(tx)


def as_json(value: Any) -> Any:
    """`value` as it will come back from a row or a cache: dates and decimals as text, tuples as lists."""
    return json.loads(json.dumps(value, default=str))


def standard(returned: Any, manifest: Manifest | None) -> Result:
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
    if result.success and manifest and manifest.output:
        Draft202012Validator(manifest.output).validate(result.data)
    return result


def failure(skill: str, error: Exception) -> Result:
    if isinstance(error, SkillError):
        return error.result
    if not isinstance(error, RemoteError | TimeoutError | ConnectionError):
        log.error("skill crashed", skill=skill, exc_info=error)
        return Result.failure("internal_error", "这项功能出错了，我已经记下，请联系管理员。")
    log.warning("skill failed", skill=skill, error=f"{type(error).__name__}: {error}")
    match error:
        case RefusedError():
            code = error.code if isinstance(error, DeclinedError) else "refused"
            return Result.failure(code, escape(logs.masked(str(error))))
        case TimeoutError():
            return Result.failure("timeout", "系统响应太慢，这次没有查到，请稍后再试。")
        case BusyError():
            return Result.failure("busy", "现在查询的人太多，请稍后再试。")
    unavailable = Result.failure("unavailable", "系统暂时连不上，请稍后再试。")
    retry_after = getattr(error, "retry_after", 0)
    return Postponed(**vars(unavailable), retry_after=retry_after) if retry_after else unavailable


def card_fields(manifest: Manifest, args: dict[str, Any]) -> list[tuple[str, str]]:
    """Every argument, in the order of the parameters."""
    return [(manifest.label(name), plain(args[name])) for name in manifest.properties if args.get(name, "") != ""]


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


def table_rows(result: Result | None) -> list[dict[str, Any]] | None:
    """The rows of a tabular result, which may be none at all. None for any other result."""
    if result is None or not result.success:
        return None
    rows = result.data.get("rows") if isinstance(result.data, dict) else result.data
    return rows if isinstance(rows, list) and all(isinstance(row, dict) for row in rows) else None
