"""The demo's mail server. It keeps each mail as a file, and passes nothing on."""

import asyncio
import email
import email.policy
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_FOLDER = "mail"  # under the demo's data


class _Keeper:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:  # aiosmtpd's name for it
        self._folder.mkdir(exist_ok=True)
        unfinished = self._folder / f"{time.time_ns()}.tmp"  # the page may be reading the folder
        unfinished.write_bytes(envelope.original_content)
        unfinished.replace(unfinished.with_suffix(".eml"))
        return "250 OK"


@contextmanager
def smtp_server(handler: object, **options: Any) -> Iterator[dict[str, str]]:
    """Runs aiosmtpd on a free loopback port, and gives the settings that reach it."""
    from aiosmtpd.smtp import SMTP

    loop = asyncio.new_event_loop()
    listening = loop.create_server(lambda: SMTP(handler, hostname="localhost", loop=loop, **options), "127.0.0.1", 0)
    server = loop.run_until_complete(listening)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    port = server.sockets[0].getsockname()[1]
    settings = {"HOST": "127.0.0.1", "PORT": str(port), "SECURITY": "none", "SENDER": "xiaoban@example.com"}
    try:
        yield {f"XIAOBAN_SMTP_{name}": value for name, value in (settings | {"USER": "", "PASSWORD": ""}).items()}
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()


@contextmanager
def receiving(data: Path) -> Iterator[dict[str, str]]:
    """The settings that keep the demo's mail here. Without aiosmtpd, they switch mail off."""
    if find_spec("aiosmtpd") is None:
        yield {"XIAOBAN_SMTP_HOST": "", "XIAOBAN_SMTP_SENDER": ""}
        return
    with smtp_server(_Keeper(data / _FOLDER)) as settings:
        yield settings


def received(data: Path) -> list[dict[str, Any]]:
    """The latest mail, oldest first."""
    return [_summary(path) for path in sorted((data / _FOLDER).glob("*.eml"))[-50:]]


@lru_cache(maxsize=64)
def _summary(path: Path) -> dict[str, Any]:
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    body = message.get_body(("plain",))
    fields = [("收件人", message["To"]), ("正文", body.get_content().strip() if body else "")]
    fields += [("附件", attachment.get_filename()) for attachment in message.iter_attachments()]
    card = {"title": message["Subject"], "note": message["From"], "fields": fields, "buttons": []}
    return {"key": f"mail{path.stem}", "at": int(path.stem) / 1e9, "card": card}
