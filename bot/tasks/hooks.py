"""/hooks/NAME: an event from another system, signed with that hook's secret."""

import hashlib
import hmac
import json
import time
from collections.abc import Mapping

from adapters.im.base import BadCallbackError, check_fresh
from bot.tasks.triggers import Triggers

LARGEST_EVENT = 64 * 1024

_DEEPEST = 20


def signature(secret: str, timestamp: str, event_id: str, body: bytes) -> str:
    signed = f"{timestamp}\n{event_id}\n".encode() + body
    return hmac.new(secret.encode(), signed, hashlib.sha256).hexdigest()


def variable(name: str) -> str:
    return f"XIAOBAN_HOOK_{name.upper().replace('-', '_')}_SECRET"


class Hooks:
    def __init__(self, triggers: Triggers, secrets: Mapping[str, str], window: float) -> None:
        """`secrets` are by the names of their variables."""
        self._triggers = triggers
        self._secrets = secrets
        self._window = window

    def is_open(self, name: str) -> bool:
        return variable(name) in self._secrets

    def receive(self, name: str, headers: Mapping[str, str], body: bytes) -> bool:
        """Whether the event is new. Raises BadCallbackError."""
        if not self.is_open(name):
            raise BadCallbackError("there is no such hook", 404)
        if len(body) > LARGEST_EVENT:
            raise BadCallbackError(f"an event may have {LARGEST_EVENT} bytes at most", 413)
        timestamp, event_id = headers.get("x-timestamp", ""), headers.get("x-event-id", "")
        expected = signature(self._secrets[variable(name)], timestamp, event_id, body)
        if not hmac.compare_digest(expected.encode(), headers.get("x-signature", "").lower().encode()):
            raise BadCallbackError("wrong signature", 403)
        check_fresh(timestamp, time.time(), self._window)
        if not event_id:
            raise BadCallbackError("X-Event-Id is missing")
        try:
            payload = json.loads(body)
            json.dumps(payload, ensure_ascii=False, allow_nan=False).encode()  # no database takes the rest
        except (ValueError, RecursionError):
            raise BadCallbackError("the body is not JSON") from None
        if _is_deeper(payload, _DEEPEST):
            raise BadCallbackError(f"the body is nested more than {_DEEPEST} deep")
        return self._triggers.accept(name, event_id, payload)


def _is_deeper(value: object, levels: int) -> bool:
    inner = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return levels < 0 or any(_is_deeper(item, levels - 1) for item in inner)
