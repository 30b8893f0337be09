"""Files that people send. They are fetched at once, since their links last minutes, and forgotten with the chat."""

import re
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
        try:
            document = documents.read_content(file.name, file.content, enough=LONGEST_TEXT)
        except documents.UnreadableError as error:
            log.warning("a file cannot be read", reason=error.problem.reason)
            return f"我没能从{name}里读出文字：{escape(error.problem.chinese)}。"
        text = document.text
        self._keep(turn_id, file)
        self._cache.set(_text_key(event), {"text": text[:LONGEST_TEXT], "first_asked": None}, self._seconds)
        cut = f"它比较长，我只读了前 {LONGEST_TEXT} 字。" if len(text) > LONGEST_TEXT else ""
        gaps = "".join(f"{escape(gap.chinese)}。" for gap in document.gaps[:2])
        return f"收到{name}。{cut}{gaps}想问它什么？"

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
