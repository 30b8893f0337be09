"""Arguments as a person or a model gave them, normalised and checked against a skill's parameters.

Normalising is idempotent: what it returns may be stored and given to it again.
"""

import json
import math
import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from bot.language import dates, numerals
from bot.sdk import NeedsInput, SkillError, escape
from bot.skills.manifest import Manifest

INVALID = "invalid_arguments"

DATE_FORMATS = ("period", "date", "date-time")
NAME_FORMATS = ("person", "department", "workflow")

_TRUTH = dict.fromkeys(["true", "yes", "1", "是", "对", "要"], True)
_TRUTH |= dict.fromkeys(["false", "no", "0", "否", "不", "不是", "不要"], False)
_WIDE = {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1) if chr(code).isalnum()}
_HINTS = {"period": "照原话填，如上个月", "date": "照原话填，如下周三", "date-time": "照原话填，如明天下午三点"}
_OURS_ALONE = ("title", "maxLength", "minLength", "minimum", "maximum")  # a breach goes back to the model, explained
_LIMITS = {
    "minimum": "不能小于 {}",
    "exclusiveMinimum": "必须大于 {}",
    "maximum": "不能大于 {}",
    "exclusiveMaximum": "必须小于 {}",
    "minLength": "至少要 {} 个字",
    "maxLength": "最多 {} 个字",
    "minItems": "至少要 {} 项",
    "maxItems": "最多 {} 项",
}
_TYPES = {"integer": "整数", "number": "数字", "boolean": "是或否", "string": "文字", "array": "列表", "object": "对象"}


def normalise(manifest: Manifest, given: dict[str, Any], now: datetime, can_ask: bool = False) -> dict[str, Any]:
    """Raises SkillError with a reason that a person or a model can act on, or a question if someone can answer it."""
    properties = manifest.properties
    if unknown := [name for name in given if name not in properties]:
        known = "、".join(properties) or "无"
        raise SkillError(f"没有 {escape(unknown[0])} 这个参数，可用的参数：{escape(known)}。", INVALID)
    args = {name: schema["default"] for name, schema in properties.items() if "default" in schema}
    args |= {name: value for name, value in given.items() if value is not None and str(value).strip()}
    for name, value in args.items():
        try:
            args[name] = _coerced(value, properties[name], now, manifest.effect == "write")
        except dates.PhraseError as error:
            label = "时间" if manifest.label(name) == name else manifest.label(name)
            raise SkillError(f"{escape(label)}“{escape(str(value)[:60])}”：{error}。", INVALID) from None
    problems = list(Draft202012Validator(manifest.parameters).iter_errors(args))
    if can_ask and problems and all(problem.validator == "required" and not problem.path for problem in problems):
        raise _question(manifest, args)
    if problems:
        raise SkillError(_explained(problems[0], manifest), INVALID)
    return args


def _question(manifest: Manifest, args: dict[str, Any]) -> NeedsInput:
    """For the first required argument that is missing, in the words of its `x-ask` or its title."""
    name = next(name for name in manifest.parameters["required"] if name not in args)
    schema, label = manifest.properties[name], manifest.label(name)
    question = schema.get("x-ask") or (f"是{label}？" if label.startswith("哪") else f"请告诉我{label}。")
    return NeedsInput(escape(question), name, [str(option) for option in schema.get("enum", ())], args=args)


def for_model(manifest: Manifest) -> dict[str, Any]:
    """The parameters as a model is shown them: short, and with no keyword of ours that a server might reject."""
    return _compact(manifest.parameters)


def spellings(schema: dict[str, Any]) -> dict[str, Any]:
    """Each way to say one of an enum's labels, folded, and the label."""
    aliases = {fold(str(word)): label for label, words in schema.get("x-aliases", {}).items() for word in words}
    return aliases | {fold(str(label)): label for label in schema.get("enum", [])}


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower()


def looks(schema: dict[str, Any], writes: bool) -> dates.Looks:
    """Which way a bare 周三 looks. Unless `x-looks` says, records lie behind, and appointments and writes ahead."""
    ahead = schema.get("format") == "date-time" or (writes and schema.get("format") == "date")
    return "forward" if schema.get("x-looks", "forward" if ahead else "back") == "forward" else "back"


def _coerced(value: Any, schema: dict[str, Any], now: datetime, writes: bool) -> Any:
    kind = schema.get("type")
    if kind == "array":
        return [_coerced(item, schema.get("items", {}), now, writes) for item in _as_list(value)]
    if isinstance(value, dict):
        return {
            key: _coerced(item, schema.get("properties", {}).get(key, {}), now, writes) for key, item in value.items()
        }
    if kind == "integer" and type(value) is float and value.is_integer():
        return int(value)
    if type(value) is float and not math.isfinite(value):
        return str(value)  # NaN passes every minimum and maximum
    if type(value) is int and kind in ("string", "boolean"):
        value = str(value)
    return _from_text(value, schema, now, looks(schema, writes)) if isinstance(value, str) else value


def _as_list(value: Any) -> list[Any]:
    if not isinstance(value, str):
        return value if isinstance(value, list) else [value]
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(value), list):
            return parsed
    return [item for item in re.split("[、,，;；]", value) if item.strip()]


def _from_text(value: str, schema: dict[str, Any], now: datetime, way: dates.Looks) -> Any:
    kind, text = schema.get("type"), fold(value)
    if text in (labels := spellings(schema)):
        return labels[text]
    if kind in ("integer", "number"):
        number = numerals.parse(re.sub(r"^[第¥]|\s+(?!\d)|(?:元|块钱?|[个件条页天台名人次])$", "", text))
        return value if number is None else number
    if kind == "boolean":
        return text in schema.get("x-words", ()) or _TRUTH.get(text, value)
    match schema.get("format"):
        case "period":
            period = dates.period(value, now.date(), way)
            return f"{period.start}/{period.end}"
        case "date":
            return dates.day(value, now.date(), way).isoformat()
        case "date-time":
            return dates.moment(value, now, way).replace(tzinfo=None).isoformat(timespec="minutes")
    # A code becomes half-width throughout; a sentence keeps its Chinese punctuation.
    narrow = unicodedata.normalize("NFKC", value).strip()
    return narrow if narrow.isascii() else value.strip().translate(_WIDE)


def _compact(schema: dict[str, Any]) -> dict[str, Any]:
    shown = {key: value for key, value in schema.items() if key not in _OURS_ALONE and not key.startswith("x-")}
    if shown.get("format") in DATE_FORMATS + NAME_FORMATS:
        del shown["format"]
    words = [schema.get("description") or schema.get("title"), _HINTS.get(schema.get("format", ""))]
    if any(words):
        shown["description"] = "，".join(filter(None, words))
    if "properties" in schema:
        shown["properties"] = {name: _compact(inner) for name, inner in schema["properties"].items()}
    if isinstance(schema.get("items"), dict):
        shown["items"] = _compact(schema["items"])
    return shown


def _explained(problem: ValidationError, manifest: Manifest) -> str:
    if problem.validator == "required" and not problem.path:
        missing = [name for name in manifest.parameters["required"] if name not in problem.instance]  # type: ignore[operator]
        return f"还需要：{escape('、'.join(map(manifest.label, missing)))}。"
    label = escape(manifest.label(str(problem.path[0])) if problem.path else "参数")
    rule, limit = str(problem.validator), problem.validator_value
    if rule == "enum" and isinstance(limit, list):
        return f"{label}只能是：{escape('、'.join(map(str, limit)))}。"
    if rule in _LIMITS:
        return f"{label}{_LIMITS[rule].format(limit)}。"
    if rule == "type" and str(limit) in _TYPES:
        return f"{label}应该是{_TYPES[str(limit)]}，而不是“{escape(str(problem.instance)[:60])}”。"
    return f"{label}的值不对（{escape(problem.message[:200])}）。"
