"""A WebSocket server on loopback, for the platforms' long connections."""

import json
import threading
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve


@contextmanager
def listening(handle, **options):
    """Calls `handle(socket)` for each connection, and gives the address."""

    accepted = []

    def quietly(socket):
        accepted.append(socket)
        with suppress(ConnectionClosed):
            handle(socket)

    with serve(quietly, "127.0.0.1", 0, ping_interval=None, close_timeout=0.2, **options) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        finally:
            for socket in accepted:  # the server would wait for ever for a client that left in mid-close
                socket.close_socket()


def send(socket, frame):
    socket.send(json.dumps(frame, ensure_ascii=False))
