"""Where OpenAI-compatible servers differ in form: streamed replies, content in parts, and the schemas they take."""

import json
import re
from collections import defaultdict
from typing import Any

from egress.tidy import without_reasoning

Json = dict[str, Any]

_KEEP_ALIVE = re.compile(r"\A(?:\s|:.*)+")  # blank lines and SSE comments
_EVENT_STREAM = ("data:", "event:", "id:", "retry:")
_EVENT_DATA = re.compile(r"^data: ?([^\r\n]+)", re.MULTILINE)
_REASONING_MARK = re.compile(r"◁(/?)think▷|\[(/?)THINK\]")  # Kimi's and Mistral's
_ANSWER_TAG = re.compile(r"\A<answer>|</answer>\Z")
_TEXT_PARTS = ("text", "output_text")
_COMBINATORS = ("anyOf", "oneOf", "allOf")
_REFUSED_AT_ROOT = (*_COMBINATORS, "not", "if", "then", "else")


def whole_reply(body: str) -> Any:
    """The reply's JSON. A streamed one is put together as if it had come in one piece."""
    body = _KEEP_ALIVE.sub("", body)
    if not body.startswith(_EVENT_STREAM):
        return json.loads(body)
    events = [data.strip() for data in _EVENT_DATA.findall(body)]
    finish = "stop" if "[DONE]" in events else "interrupted"  # unless a chunk says otherwise
    deltas: list[Json] = []
    usage: Json = {}
    for chunk in (json.loads(data) for data in events if data not in ("", "[DONE]")):
        if chunk.get("error"):
            return {"error": chunk["error"]}
        usage = chunk.get("usage") or usage
        for choice in (chunk.get("choices") or [])[:1]:
            deltas.append(choice.get("delta") or {})
            finish = choice.get("finish_reason") or finish
            usage = choice.get("usage") or usage  # where Kimi puts it
    return {"choices": [{"finish_reason": finish, "message": _message(deltas)}], "usage": usage}


def spoken_text(content: Any) -> str:
    """What a message says to the person, without the model's reasoning."""
    marked = _REASONING_MARK.sub(r"<\1\2think>", _joined(content))
    return _ANSWER_TAG.sub("", without_reasoning(marked).strip()).strip()


def with_plain_root(tool: Json) -> Json:
    """Kimi and others refuse a schema with alternatives at its root. The model is told of them in words instead."""
    function = tool["function"]
    schema = function.get("parameters", {})
    if schema.keys().isdisjoint(_REFUSED_AT_ROOT):
        return tool
    plain = {key: value for key, value in schema.items() if key not in _REFUSED_AT_ROOT}
    plain |= {"type": "object", "properties": all_properties(schema)}
    if required := [name for part in [schema, *_branches(schema, "allOf")] for name in part.get("required", [])]:
        plain["required"] = list(dict.fromkeys(required))
    ways = [" + ".join(branch.get("required", [])) for branch in _branches(schema, "anyOf", "oneOf")]
    hint = f"\nGive {' or '.join(ways)}." if ways and all(ways) else ""
    return tool | {"function": function | {"description": function.get("description", "") + hint, "parameters": plain}}


def all_properties(schema: Json) -> Json:
    """An object's properties, with those that only its alternatives name. One that they differ on may be either."""
    own: Json = schema.get("properties", {})
    forms: dict[str, list[Any]] = defaultdict(list)
    for branch in _branches(schema, *_COMBINATORS):
        for name, form in branch.get("properties", {}).items():
            if name not in own and form not in forms[name]:
                forms[name].append(form)
    return own | {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in forms.items()}


def _branches(schema: Json, *keys: str) -> list[Json]:
    return [branch for key in keys for branch in schema.get(key, []) if isinstance(branch, dict)]


def _joined(content: Any) -> str:
    if not isinstance(content, list):
        return content or ""
    parts = ({"text": part} if isinstance(part, str) else part for part in content)
    return "".join(part.get("text") or "" for part in parts if part.get("type", "text") in _TEXT_PARTS)


def _message(deltas: list[Json]) -> Json:
    message: Json = {"content": "".join(_joined(delta.get("content")) for delta in deltas)}
    for field in ("reasoning_content", "reasoning"):
        if pieces := [delta[field] for delta in deltas if isinstance(delta.get(field), str)]:
            message[field] = "".join(pieces)
    calls = _calls([piece for delta in deltas for piece in delta.get("tool_calls") or []])
    return message | ({"tool_calls": calls} if calls else {})


def _calls(pieces: list[Json]) -> list[Json]:
    """Pieces of one call share an index. Some servers give every call the same one, and then a new id tells."""
    calls: list[Json] = []
    latest: dict[Any, Json] = {}
    for piece in pieces:
        index, function = piece.get("index"), piece.get("function") or {}
        call = latest.get(index)
        if call is None or (function.get("name") and piece.get("id") and call["id"] not in (None, "", piece["id"])):
            call = latest[index] = {"id": piece.get("id"), "function": {"name": "", "arguments": ""}}
            calls.append(call)
        arguments = function.get("arguments") or ""
        call["function"]["name"] = call["function"]["name"] or function.get("name")
        call["function"]["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
    return calls
