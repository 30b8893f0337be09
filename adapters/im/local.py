"""Channels with no platform behind them. Their reader looks at the outbox, so sending is nothing more."""

import json
import mimetypes
import time
import uuid
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

from adapters.errors import RefusedError
from adapters.im.base import BadCallbackError, Callback, Card, Channel, Chat, Event, Receipt, ReplyRoute
from adapters.im.brought import bringing
from adapters.im.downloads import LARGEST_MB, TooLargeError
from adapters.speech import is_recording
from egress.files import File

_UPLOAD_KEPT_S = 3600


class LocalChannel(Channel):
    platform = "login"
    reads_outbox = True

    def download(self, route: ReplyRoute) -> File:
        try:
            with Path(route["file"]).open("rb") as opened:
                content = opened.read(LARGEST_MB * 2**20 + 1)
        except OSError as error:
            raise RefusedError(f"the file cannot be opened ({error.strerror})") from None
        if len(content) > LARGEST_MB * 2**20:
            raise TooLargeError(f"the file is over {LARGEST_MB} MB")
        return File(route["name"], content, mimetypes.guess_type(route["name"])[0] or "application/octet-stream")

    def send_text(self, chat: Chat, text: str, route: ReplyRoute) -> None:
        pass

    def send_card(self, chat: Chat, card: Card, route: ReplyRoute) -> ReplyRoute:
        return {}

    def update_card(self, chat: Chat, card: Card, route: ReplyRoute) -> None:
        pass


class Terminal(LocalChannel):
    """`xiaoban ask`."""

    name = "terminal"
    markup = None


class Browser(LocalChannel):
    """The demo's chat page. It believes whoever the page says it is, so only the demo wires it in."""

    name = "browser"
    markup = None  # the page renders it, for any channel
    sends_files = True
    reaches = "anyone"
    shows_progress = True
    largest_body = 2 * LARGEST_MB * 2**20  # files come in it, as base64

    def __init__(self, uploads: Path | None = None) -> None:
        """`uploads` is the folder where files wait for their turn."""
        self._uploads = uploads

    def send_file(self, chat: Chat, file: File, route: ReplyRoute) -> None:
        pass

    def shows_question(self, chat: Chat, card: Card, route: ReplyRoute) -> bool:
        return True

    def receive(self, callback: Callback) -> Receipt:
        # Another site's page cannot send this type without a preflight, which nothing here grants.
        if callback.headers.get("content-type") != "application/json":
            raise BadCallbackError("the body must be application/json", 415)
        try:
            body = json.loads(callback.body)
            files = [(str(each["name"]), b64decode(each["content"], validate=True)) for each in body.pop("files", [])]
            sent = {name: str(value) for name, value in body.items()}
            group = sent.get("group", "")
            event = Event(
                id=sent["id"],
                chat=Chat(self.name, group or sent["login"], is_group=bool(group)),
                user_id=sent["login"],
                kind="press" if "card" in sent else "text",
                text=sent.get("text", "") if files else sent["text"],
                card_id=sent.get("card", ""),
            )
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            shape = "id, login and text, and perhaps files, each with a name and its content in base64"
            raise BadCallbackError(f"expected a JSON object with {shape}") from None
        return Receipt(bringing(event, [file_route(self._stored(content), name) for name, content in files]))

    def _stored(self, content: bytes) -> Path:
        """On disk, so that a restart between the acknowledgement and the turn loses nothing."""
        if self._uploads is None:
            raise BadCallbackError("this page takes no files")
        self._uploads.mkdir(mode=0o700, exist_ok=True)
        for earlier in self._uploads.iterdir():
            with suppress(FileNotFoundError):  # another request has just removed it
                if earlier.stat().st_mtime < time.time() - _UPLOAD_KEPT_S:
                    earlier.unlink()
        path = self._uploads / uuid.uuid4().hex
        path.write_bytes(content)
        return path


def file_route(path: Path, name: str) -> ReplyRoute:
    """What a local channel's `download` needs. A recording counts as the sender's own voice."""
    return {"file": str(path.resolve()), "name": name} | ({"media": "voice"} if is_recording(name) else {})
