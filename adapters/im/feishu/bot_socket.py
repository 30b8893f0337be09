"""Feishu's long connection: messages and presses arrive over a WebSocket, and answers leave by HTTP as before."""

import base64
import json
import time
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from adapters.cache import Cache
from adapters.errors import UnavailableError
from adapters.im.base import BadCallbackError, Callback, Receipt, Receiver
from adapters.im.feishu.api import Reply
from adapters.im.feishu.bot import FeishuBot
from adapters.im.feishu.frames import CONTROL, DATA, Frame
from adapters.im.feishu.inbound import parse
from adapters.im.feishu.settings import FeishuSettings
from adapters.im.sockets import RawSocket

_PING_EVERY_S = 120  # until Feishu says otherwise
_MISSED_PINGS = 2
_PARTS_KEPT_S = 10


class SocketBot(FeishuBot):
    def __init__(self, settings: FeishuSettings, cache: Cache, window: float) -> None:
        super().__init__(settings, cache, window)
        self.connects_as = settings.app_id

    def receive(self, callback: Callback) -> Receipt:
        raise BadCallbackError("this route is closed, since XIAOBAN_FEISHU_MODE is socket", 404)

    def connect(self, receiver: Receiver) -> "_FeishuSocket":
        return _FeishuSocket(self.api.open_socket(), lambda body: receiver.take(self, self._receipt(parse(body))))


class _FeishuSocket(RawSocket):
    def __init__(self, endpoint: Reply, store: Callable[[bytes], str]) -> None:
        """`store` takes an event, and returns its acknowledgement."""
        url = str(endpoint.get("URL"))
        service = parse_qs(urlsplit(url).query).get("service_id", [""])[0]
        if not service.isdecimal():
            raise UnavailableError("Feishu gave no address for the long connection")
        self._service = int(service)
        self._store = store
        self._ping_seconds = (endpoint.get("ClientConfig") or {}).get("PingInterval") or _PING_EVERY_S
        self._pinged_at, self._unanswered = 0.0, 0
        self._parts: dict[str, tuple[float, dict[int, bytes]]] = {}  # by message: when it began, and what has come
        super().__init__("Feishu", url, ping_seconds=None)

    def tend(self) -> None:
        if time.time() < self._pinged_at + self._ping_seconds:
            return
        if self._unanswered >= _MISSED_PINGS:
            self.end("Feishu stopped answering pings")
            return
        self._pinged_at, self._unanswered = time.time(), self._unanswered + 1
        self.write(Frame(self._service, CONTROL, {"type": "ping"}).encode())

    def receive(self, data: str | bytes) -> None:
        frame, self._unanswered = Frame.decode(data.encode() if isinstance(data, str) else data), 0
        kind = frame.headers.get("type")
        if frame.method == CONTROL and kind == "pong" and frame.payload:
            self._ping_seconds = json.loads(frame.payload).get("PingInterval") or self._ping_seconds
        elif frame.method == DATA and kind in ("event", "card") and (body := self._whole(frame)) is not None:
            self.heard_at = time.time()
            try:
                answer = self._store(body)
            except Exception:
                self._acknowledge(frame, {"code": 500})
                raise
            said = {} if answer == "{}" else {"data": base64.b64encode(answer.encode()).decode()}
            self._acknowledge(frame, {"code": 200, **said})

    def _whole(self, frame: Frame) -> bytes | None:
        """The event, once all of its parts have come."""
        count, message, now = int(frame.headers.get("sum", 1)), frame.headers.get("message_id", ""), time.time()
        self._parts = {key: kept for key, kept in self._parts.items() if now < kept[0] + _PARTS_KEPT_S}
        _, parts = self._parts.setdefault(message, (now, {}))
        parts[int(frame.headers.get("seq", 0))] = frame.payload
        if len(parts) < count:
            return None
        del self._parts[message]
        return b"".join(part for _, part in sorted(parts.items()))

    def _acknowledge(self, frame: Frame, answer: Reply) -> None:
        took = {"biz_rt": str(round((time.time() - self.heard_at) * 1000))}
        self.write(replace(frame, headers=frame.headers | took, payload=json.dumps(answer).encode()).encode())
