"""Running a stand-in on a free loopback port."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from flask import Flask
from werkzeug.serving import WSGIRequestHandler, make_server


class _Quiet(WSGIRequestHandler):
    def log(self, *_: Any) -> None:
        pass


@contextmanager
def serving(app: Flask, port: int = 0) -> Iterator[str]:
    """Serves `app` on a thread, and gives its base URL."""
    server, ended = make_server("127.0.0.1", port, app, threaded=True, request_handler=_Quiet), threading.Event()

    def serve() -> None:
        with server:
            while not ended.is_set():
                server.handle_request()

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        ended.set()
        with suppress(OSError):
            socket.create_connection(("127.0.0.1", server.server_port)).close()  # wakes the thread
        thread.join()
