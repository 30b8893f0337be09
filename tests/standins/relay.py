"""A TCP relay on loopback that can fall silent, as a frozen server does: it accepts, and passes nothing on."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class _Pump(socketserver.BaseRequestHandler):
    def handle(self):
        relay = self.server
        relay.accepted += 1
        with suppress(OSError), socket.create_connection(("127.0.0.1", relay.target)) as upstream:
            other = {self.request: upstream, upstream: self.request}
            while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                relay.flowing.wait()
                other[source].sendall(data)


@contextmanager
def relay_to(port):
    """Clear `flowing` to freeze it."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Pump) as relay:
        relay.daemon_threads, relay.target, relay.accepted = True, port, 0
        relay.port, relay.flowing = relay.server_address[1], threading.Event()
        relay.flowing.set()
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield relay
        finally:
            relay.flowing.set()
            relay.shutdown()
