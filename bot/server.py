"""Serving under gunicorn, as one worker process with threads."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

import structlog
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from adapters.errors import ConfigError
from bot import logs

if TYPE_CHECKING:
    from flask import Flask

    from bot.app import Bot

log = structlog.get_logger()


class Server(BaseApplication):
    """The app is opened in the worker: threads and connections do not survive a fork, and the master stays small."""

    def __init__(self, open_app: Callable[[], AbstractContextManager["Flask"]], host: str, port: int) -> None:
        self._open_app = open_app
        self._address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        self._resources = ExitStack()
        super().__init__()

    def run(self) -> None:
        master = os.getpid()
        try:
            super().run()
        except SystemExit as ended:
            if os.getpid() != master and isinstance(ended.code, int):
                leave(ended.code)
            raise

    def load_config(self) -> None:
        options = {
            "bind": self._address,
            "workers": 1,
            "worker_class": "gthread",
            "threads": 32,
            "loglevel": "warning",
            "control_socket_disable": True,
            "on_starting": _log_as_we_do,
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


def serve_bot(open_bot: Callable[[], AbstractContextManager["Bot"]], host: str, port: int) -> None:
    @contextmanager
    def open_app() -> Iterator["Flask"]:
        from bot.web import create_app

        with open_bot() as bot:
            app = create_app(bot)
            log.info("listening", address=f"{host}:{port}", channels=list(bot.channels))
            yield app

    logs.configure()
    Server(open_app, host, port).run()


def _log_as_we_do(_server: Arbiter) -> None:
    own = logging.getLogger("gunicorn.error")
    own.handlers, own.propagate = [], True


def leave(code: int) -> NoReturn:
    """Ends a process that has closed its bot. Python would wait for the threads of jobs that were handed back."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
