"""Arguments as a person or a model gave them, normalised and checked against a skill's parameters."""

import math
import unicodedata
from contextlib import suppress
from datetime import datetime
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from bot.sdk import SkillError, escape
from bot.skills.manifest import Manifest

INVALID = "invalid_arguments"

_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}


def small_number(text: str) -> int | None:
    """12, １２ or 十二. Chinese numerals go up to 99."""
    if text.isdecimal():
        return int(text)
    tens, ten, ones = text.rpartition("十")
    if not text or not {tens, ones} <= {"", *_DIGITS}:
        return None
    return (_DIGITS.get(tens, 1) * 10 if ten else 0) + _DIGITS.get(ones, 0)


def normalise(manifest: Manifest, given: dict[str, Any], now: datetime) -> dict[str, Any]:
    """Raises SkillError with a reason that a person or a model can act on."""
    properties = manifest.properties
    if unknown := [name for name in given if name not in properties]:
        known = "、".join(properties) or "无"
        raise SkillError(f"没有 {escape(unknown[0])} 这个参数，可用的参数：{escape(known)}。", INVALID)
    args = {name: schema["default"] for name, schema in properties.items() if "default" in schema}
    args |= {name: _coerced(value, properties[name]) for name, value in given.items() if value not in (None, "")}
    if problem := next(Draft202012Validator(manifest.parameters).iter_errors(args), None):
        raise SkillError(_explained(problem, manifest), INVALID)
    return args


def _coerced(value: Any, schema: dict[str, Any]) -> Any:
    kind = schema.get("type")
    if kind == "string" and type(value) is int:
        return str(value)
    if not isinstance(value, str):
        return value
    text = unicodedata.normalize("NFKC", value).strip()
    with suppress(ValueError):
        if kind in ("integer", "number") and (whole := small_number(text)) is not None:
            return whole
        if kind in ("integer", "number") and math.isfinite(float(text)):
            return float(text) if kind == "number" else int(text)
    if kind == "boolean":
        return {"true": True, "false": False}.get(text.lower(), value)
    return value.strip()


def _explained(problem: ValidationError, manifest: Manifest) -> str:
    if problem.validator == "required" and not problem.path:
        missing = [name for name in manifest.parameters["required"] if name not in problem.instance]  # type: ignore[operator]
        return f"还需要：{escape('、'.join(map(manifest.label, missing)))}。"
    label = escape(manifest.label(str(problem.path[0])) if problem.path else "参数")
    if problem.validator == "enum" and isinstance(problem.validator_value, list):
        return f"{label}只能是：{escape('、'.join(map(str, problem.validator_value)))}。"
    return f"{label}的值不对（{escape(problem.message[:200])}）。"
