"""Files that people send. They are fetched at once, since their links last minutes, and forgotten with the chat."""

import io
import re
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

import sqlalchemy as sa
import structlog

from adapters.cache import Cache
from adapters.errors import RemoteError
from adapters.files import documents
from adapters.im.base import Channel, Event
from adapters.im.downloads import LARGEST_MB, TooLargeError
from bot.config import logs
from bot.jobs.queue import Job, Queue
from bot.store.database import Store, digest
from bot.store.tables import InboxMessage, inbox, inbox_files
from egress.compose import escape
from egress.files import File

log = structlog.get_logger()

FORGET = "forget_file"
LONGEST_TEXT = 4000

_TABLES = (".csv", ".tsv", ".xlsx", ".xls")
_LARGEST_UNPACKED = 100 * 2**20
_MEANS_THE_FILE = re.compile(r"文件|文档|附件|这份|里面|文中")


class Attachments:
    def __init__(self, store: Store, queue: Queue, channels: Mapping[str, Channel], cache: Cache, seconds: float):
        self._store = store
        self._queue = queue
        self._channels = channels
        self._cache = cache
        self._seconds = seconds

    def receive(self, turn_id: int, event: Event) -> str:
        """Keeps the event's file, and returns what to tell its sender."""
        self._cache.delete(_text_key(event))
        try:
            file = self._channels[event.chat.channel].download(event.route)
        except TooLargeError:
            return f"这个文件超过了 {LARGEST_MB} MB，我读不了。请只发需要的部分。"
        except RemoteError as error:
            log.warning("a file was not received", error=str(error))
            return "这个文件我没能收到，请再发一次。"
        name, suffix = f"《{escape(file.name)}》", Path(file.name).suffix.lower()
        if suffix in _TABLES:
            self._keep(turn_id, file)
            return f"收到{name}。可以对我说“读一下这个表格”。"
        if suffix not in documents.READERS:
            return f"{name}这种文件我还读不了。我能读 Excel、CSV、Word、PDF 和文本文件。"
        if not (text := _text_of(file, suffix)):
            return f"我没能从{name}里读出文字。它可能是扫描件，或者已加密、已损坏。"
        self._keep(turn_id, file)
        self._cache.set(_text_key(event), {"text": text[:LONGEST_TEXT], "first_asked": None}, self._seconds)
        cut = f"它比较长，我只读了前 {LONGEST_TEXT} 字。" if len(text) > LONGEST_TEXT else ""
        return f"收到{name}。{cut}想问它什么？"

    def text_for(self, turn_id: int, event: Event) -> str:
        """A document goes with the next question, and with later ones that speak of it."""
        kept = self._cache.get(_text_key(event))
        if kept and kept["first_asked"] is None:
            kept["first_asked"] = turn_id
            self._cache.set(_text_key(event), kept, self._seconds)
        return kept["text"] if kept and (kept["first_asked"] == turn_id or _MEANS_THE_FILE.search(event.text)) else ""

    def last(self, turn_id: int) -> File | None:
        """The newest file from the sender of this turn. In a group, only one that they sent there."""
        turn = self._store.get(InboxMessage, turn_id)
        theirs = sa.select(inbox_files).join(inbox, inbox.c.id == inbox_files.c.inbox_id)
        theirs = theirs.where(inbox.c.user_key == turn.user_key, inbox.c.id <= turn_id)
        if turn.is_group:
            theirs = theirs.where(inbox.c.is_group, inbox.c.channel == turn.channel, inbox.c.chat_id == turn.chat_id)
        row = self._store.first(theirs.order_by(inbox.c.id.desc()).limit(1))
        return File(row.name, row.content, row.media_type) if row else None

    def _keep(self, turn_id: int, file: File) -> None:
        with self._store.transaction() as tx:
            tx.execute(inbox_files.delete().where(inbox_files.c.inbox_id == turn_id))  # a turn may run twice
            tx.execute(inbox_files.insert(), {"inbox_id": turn_id, **vars(file)})
            self._queue.add(tx, FORGET, turn_id, delay=self._seconds)

    def forget(self, job: Job) -> None:
        logs.of_turn(job.ref)
        with job.finish() as tx:
            tx.execute(inbox_files.delete().where(inbox_files.c.inbox_id == job.ref))


def _text_key(event: Event) -> str:
    return "file-text:" + digest(event.chat.channel, event.chat.id.casefold(), event.user_id.casefold())


def _text_of(file: File, suffix: str) -> str:
    """Its beginning: reading stops once there is more than a question can carry."""
    text = ""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file" + suffix)
        path.write_bytes(file.content)
        try:
            if suffix == ".docx" and _unpacked_size(file) > _LARGEST_UNPACKED:
                raise ValueError("it unpacks to too much")
            for place, section in documents.READERS[suffix](path):
                text += f"{place}\n{section}\n" if section.strip() else ""
                if len(text) > LONGEST_TEXT:
                    break
        except Exception as error:  # each reader has its own ways to fail
            log.warning("a file cannot be read", error=type(error).__name__)
            return ""
    return text.strip()


def _unpacked_size(file: File) -> int:
    return sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(file.content)).infolist())
