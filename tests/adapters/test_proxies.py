"""Proxies that the environment names."""

import socket
import socketserver
import threading
from contextlib import closing

import pytest

from adapters.errors import ConfigError, UnavailableError
from adapters.http import Http
from demo.loopback import serving
from tests.standins.system import System


class Socks5(socketserver.BaseRequestHandler):
    """RFC 1928 with no login, for one exchange with a port on loopback."""

    def handle(self):
        client = self.request
        client.recv(257)
        if self.server.hangs_up:
            return
        client.sendall(b"\x05\x00")
        port = int.from_bytes(client.recv(262)[-2:])
        self.server.ports.append(port)
        with socket.create_connection(("127.0.0.1", port)) as target:
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            target.sendall(client.recv(65536))
            target.shutdown(socket.SHUT_WR)
            client.sendall(target.makefile("rb").read())


def test_a_socks_proxy_is_used_and_one_that_hangs_up_has_sent_nothing(monkeypatch):
    with serving(System().app) as base, socketserver.TCPServer(("127.0.0.1", 0), Socks5) as proxy:
        proxy.ports, proxy.hangs_up = [], False
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        with closing(Http("the desk")) as http:
            threading.Thread(target=proxy.handle_request).start()
            assert http.json("GET", base) == {"id": 1} and proxy.ports == [int(base.rpartition(":")[2])]
        proxy.hangs_up = True
        with closing(Http("the desk")) as http, pytest.raises(UnavailableError, match="cannot be reached"):
            threading.Thread(target=proxy.handle_request).start()
            http.json("GET", base)


@pytest.mark.parametrize("address", ["socks://u:hunter2@127.0.0.1:1", "socks4://127.0.0.1:1", "127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch, address):
    monkeypatch.setenv("ALL_PROXY", address)
    with pytest.raises(ConfigError, match=r"ALL_PROXY .*socks5://") as stopped:
        Http("the desk")
    assert "hunter2" not in str(stopped.value)
