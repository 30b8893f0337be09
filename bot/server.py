"""Serving under gunicorn, as one worker process that does every job."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import TYPE_CHECKING, Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from adapters.errors import ConfigError

if TYPE_CHECKING:
    from flask import Flask


class Server(BaseApplication):
    """The app is opened in the worker: threads and connections do not survive a fork, and the master stays small."""

    def __init__(self, open_app: Callable[[], AbstractContextManager["Flask"]], host: str, port: int) -> None:
        self._open_app = open_app
        self._address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        self._resources = ExitStack()
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self._address,
            "workers": 1,
            "worker_class": "gthread",
            "threads": 32,
            "loglevel": "warning",
            "control_socket_disable": True,
            "worker_exit": lambda _server, _worker: self._resources.close(),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        try:
            return self._resources.enter_context(self._open_app())
        except ConfigError as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(Arbiter.WORKER_BOOT_ERROR)
