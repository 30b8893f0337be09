"""What the long connections share: one WebSocket, read on a thread of its own."""

import json
import threading
import time
from abc import ABC, abstractmethod
from contextlib import ExitStack, suppress
from typing import Any

import structlog
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

from adapters.errors import UnavailableError
from adapters.im.base import BadCallbackError, NotConnectedError

log = structlog.get_logger()

Frame = dict[str, Any]


class RawSocket(ABC):
    """A `Connection`. Frames arrive as soon as `__init__` has run, so a subclass calls it last."""

    def __init__(self, system: str, url: str, ping_seconds: float | None) -> None:
        """With `ping_seconds`, the socket ends when a WebSocket ping goes unanswered for as long."""
        self.heard_at, self.ended, self.evicted = time.time(), "", False
        self._system = system
        self._resources = ExitStack()
        try:
            self._socket = self._resources.enter_context(
                connect(url, open_timeout=5, close_timeout=1, ping_interval=ping_seconds, ping_timeout=ping_seconds)
            )
        except (OSError, WebSocketException) as error:  # its text may quote the URL, and so a ticket
            raise UnavailableError(f"{system} cannot be reached ({type(error).__name__})") from None
        self._reader = threading.Thread(target=self._read, name="socket", daemon=True)
        self._reader.start()

    @abstractmethod
    def receive(self, data: str | bytes) -> None: ...

    def tend(self) -> None:  # noqa: B027  (not every protocol has a heartbeat of its own)
        pass

    def write(self, data: str | bytes) -> None:
        try:
            self._socket.send(data)
        except ConnectionClosed:
            raise NotConnectedError(f"the connection to {self._system} is closed") from None

    def end(self, reason: str) -> None:
        self.ended = self.ended or reason

    def close(self) -> None:
        """Returns once the events that have arrived are stored."""
        self.end("closed")
        self._resources.close()
        self._reader.join(5)

    def _read(self) -> None:
        with suppress(ConnectionClosed):
            for data in self._socket:
                try:
                    self.receive(data)
                except (BadCallbackError, NotConnectedError) as error:
                    log.warning("frame not handled", system=self._system, reason=str(error))
                except Exception:  # one bad frame must not cost the connection
                    log.exception("frame failed", system=self._system)
        self.end(f"the socket closed with code {self._socket.close_code}")


class Socket(RawSocket):
    """One whose frames are JSON."""

    @abstractmethod
    def handle(self, frame: Frame) -> None: ...

    def receive(self, data: str | bytes) -> None:
        self.handle(json.loads(data))

    def send(self, frame: Frame) -> None:
        self.write(json.dumps(frame, ensure_ascii=False))
