"""Files that people send. They are fetched at once, since their links last minutes, and forgotten with the chat."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
import structlog

from adapters.cache import Cache
from adapters.errors import RemoteError
from adapters.files import documents
from adapters.files.grids import TableError
from adapters.files.tables import read_table
from adapters.im.base import Channel, Event
from adapters.im.downloads import LARGEST_MB, TooLargeError
from bot.config import logs
from bot.jobs.queue import Job, Queue
from bot.store.database import Store, digest
from bot.store.files import read_file, write_file
from bot.store.tables import InboxMessage, inbox, inbox_files
from egress.compose import escape
from egress.files import File

log = structlog.get_logger()

FORGET = "forget_file"
LONGEST_TEXT = 4000

_TABLES = (".csv", ".tsv", ".xlsx", ".xls")
_MEANS_THE_FILE = re.compile(
    r"文件|文档|附件|这份|里面|文中|表格|[这那][个张]表|表[里中]|excel|csv|聊天记录|转发", re.IGNORECASE
)
_TABLE_READER = "read_table_file"
_ROWS_OUTLINED = 5


@dataclass(frozen=True)
class Received:
    reply: str  # for a sender who has asked nothing yet, or whose file is of no use
    is_kept: bool = False


class Attachments:
    def __init__(self, store: Store, queue: Queue, channels: Mapping[str, Channel], cache: Cache, seconds: float):
        self._store = store
        self._queue = queue
        self._channels = channels
        self._cache = cache
        self._seconds = seconds

    def receive(self, turn_id: int, event: Event) -> Received:
        """Keeps what the event brings: a file, sent or quoted, or something forwarded."""
        self._cache.delete(_text_key(event))
        if event.kind == "forward":
            return self._for_next_question(event, event.quote, "你转来的内容")
        if event.route.get("file") == "":
            return Received("这个文件我取不到，请在私聊里直接发给我。")
        try:
            file = self._channels[event.chat.channel].download(event.route)
        except TooLargeError:
            return Received(f"这个文件超过了 {LARGEST_MB} MB，我读不了。请只发需要的部分。")
        except RemoteError as error:
            log.warning("a file was not received", error=str(error))
            return Received("这个文件我没能收到，请再发一次。")
        name, suffix = f"《{escape(file.name)}》", Path(file.name).suffix.lower()
        if suffix in _TABLES:
            self._keep(turn_id, file)
            self._for_next_question(event, _outline(file), name)
            return Received(f"收到{name}。可以对我说“读一下这个表格”。", is_kept=True)
        try:
            document = documents.read_content(file.name, file.content, enough=LONGEST_TEXT)
        except documents.UnreadableError as error:
            log.warning("a file cannot be read", reason=error.problem.reason)
            return Received(f"我没能从{name}里读出文字：{escape(error.problem.chinese)}。")
        self._keep(turn_id, file)
        gaps = "".join(f"{escape(gap.chinese)}。" for gap in document.gaps[:2])
        return self._for_next_question(event, document.text, name, gaps)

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
        theirs = sa.select(inbox.c.id, inbox_files.c.name, inbox_files.c.media_type)
        theirs = theirs.join_from(inbox_files, inbox, inbox.c.id == inbox_files.c.inbox_id)
        theirs = theirs.where(inbox.c.user_key == turn.user_key, inbox.c.id <= turn_id)
        if turn.is_group:
            theirs = theirs.where(inbox.c.is_group, inbox.c.channel == turn.channel, inbox.c.chat_id == turn.chat_id)
        row = self._store.first(theirs.order_by(inbox.c.id.desc()).limit(1))
        if row is None or (content := read_file(self._store, inbox_files.c.inbox_id, row.id)) is None:
            return None
        return File(row.name, content, row.media_type)

    def _for_next_question(self, event: Event, text: str, name: str, gaps: str = "") -> Received:
        cut = f"它比较长，我只读了前 {LONGEST_TEXT} 字。" if len(text) >= LONGEST_TEXT else ""
        read = f"{text[:LONGEST_TEXT]}\n{cut}{gaps}".strip()  # the model too must know that it has only a part
        self._cache.set(_text_key(event), {"text": read, "first_asked": None}, self._seconds)
        return Received(f"收到{name}。{cut}{gaps}想问它什么？", is_kept=True)

    def _keep(self, turn_id: int, file: File) -> None:
        with self._store.transaction() as tx:
            tx.execute(inbox_files.delete().where(inbox_files.c.inbox_id == turn_id))  # a turn may run twice
            write_file(tx, inbox_files, file.content, inbox_id=turn_id, name=file.name, media_type=file.media_type)
            self._queue.add(tx, FORGET, turn_id, delay=self._seconds)

    def forget(self, job: Job) -> None:
        logs.of_turn(job.ref)
        with job.finish() as tx:
            tx.execute(inbox_files.delete().where(inbox_files.c.inbox_id == job.ref))


def _outline(file: File) -> str:
    """Enough of a table for the model to know what it is about. Its figures are for the skill to give."""
    about = f"表格文件《{file.name}》，用 {_TABLE_READER} 读取全部内容。"
    try:
        table = read_table(file.content)
    except TableError:
        return about  # the skill will say what is wrong with it
    sheets = f"工作表：{'、'.join(table.sheets)}。" if len(table.sheets) > 1 else ""
    sample: list[Sequence[object]] = [list(row.values()) for row in table.rows[:_ROWS_OUTLINED]]
    rows = (" | ".join("" if cell is None else str(cell) for cell in row) for row in [table.columns, *sample])
    return "\n".join([f"{about}{sheets}共 {len(table.rows)} 行，下面是表头和前 {len(sample)} 行：", *rows])


def _text_key(event: Event) -> str:
    return "file-text:" + digest(event.chat.channel, event.chat.id.casefold(), event.user_id.casefold())
