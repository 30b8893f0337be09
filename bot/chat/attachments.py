"""Files that people send. They are fetched at once, since their links last minutes, and forgotten with the chat."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import sqlalchemy as sa
import structlog
from pydantic import TypeAdapter

from adapters.cache import Cache
from adapters.errors import RemoteError
from adapters.files.invoices import Invoice
from adapters.im.base import Channel, Event, ReplyRoute
from adapters.im.brought import brought
from adapters.im.downloads import LARGEST_MB, TooLargeError
from bot.chat.contents import LONGEST_TEXT, Contents, FileReader, UselessError, named, of_text
from bot.config import logs
from bot.jobs.queue import Job, Queue
from bot.store.database import Store, Transaction, digest
from bot.store.files import read_file, write_file
from bot.store.tables import InboxMessage, inbox, inbox_files
from egress.files import File

log = structlog.get_logger()

FORGET = "forget_file"
MOST_IN_A_MESSAGE = 10

_MOST_TEXTS = 5  # files whose text goes with one question
_MEANS_THE_FILE = re.compile(
    r"文件|文档|附件|[这那][几两三]?[份张]|里面|文中|表格|[这那]个表|[表图][里中上]|图片|截图|照片|录音|excel|csv|聊天记录|转发",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Received:
    reply: str  # for a sender who has asked nothing yet, or whose file is of no use
    is_kept: bool = False


@dataclass(frozen=True)
class KeptInvoice:
    invoice: Invoice
    file: File
    sent_at: float


class Attachments:
    """Keeps the files of each conversation, with the invoices that were read in them."""

    def __init__(
        self,
        store: Store,
        queue: Queue,
        channels: Mapping[str, Channel],
        cache: Cache,
        reader: FileReader,
        seconds: float,
    ) -> None:
        self._store = store
        self._queue = queue
        self._channels = channels
        self._cache = cache
        self._reader = reader
        self._seconds = seconds

    def heard(self, event: Event) -> Event:
        """The sender's own voice message as text. Any other event is left as it is."""
        if event.kind != "file" or event.route.get("media") != "voice" or len(brought(event)) != 1:
            return event
        route = {key: value for key, value in event.route.items() if key != "file"}
        try:
            return replace(event, kind="text", text=self._reader.hear(self._fetch(event, event.route)), route=route)
        except UselessError as error:
            return replace(event, kind="unsupported", text=str(error), route=route)

    def receive(self, turn_id: int, event: Event) -> Received:
        """Keeps what the event brings: files, sent or quoted, or something forwarded."""
        routes, said = brought(event), list[str]()
        read = [of_text(event.quote, "你转来的内容")] if event.kind == "forward" else []
        if len(routes) > MOST_IN_A_MESSAGE:
            return Received(f"一条消息我最多收 {MOST_IN_A_MESSAGE} 个文件，请分几次发。")
        for place, route in enumerate(routes):
            try:
                file = self._fetch(event, route)
                file = named(file, f"图片{turn_id}-{place + 1}") if route.get("media") == "picture" else file
                read.append(self._reader.read(file, is_voice=route.get("media") == "voice"))
                self._keep(turn_id, place, file, read[-1])
            except UselessError as error:
                said.append(str(error))
        self._for_next_question(turn_id, event, [contents.text for contents in read])
        receipts = "\n".join(contents.receipt for contents in read) + (read[-1].next_step if read else "")
        return Received("\n\n".join(filter(None, [*said, receipts])), is_kept=not said)

    def text_for(self, turn_id: int, event: Event) -> str:
        """The files sent in a row go with the next question, and with later ones that speak of them."""
        kept = self._cache.get(_text_key(event))
        if kept and kept["first_asked"] is None:
            kept["first_asked"] = turn_id
            self._cache.set(_text_key(event), kept, self._seconds)
        if not kept or not (kept["first_asked"] == turn_id or _MEANS_THE_FILE.search(event.text)):
            return ""
        return _together([text for _, text in kept["texts"]])

    def last(self, turn_id: int) -> File | None:
        """The newest file from the sender of this turn. In a group, only one that they sent there."""
        row = self._store.first(self._theirs(turn_id).order_by(inbox.c.id.desc(), inbox_files.c.place.desc()).limit(1))
        return self._file(row) if row else None

    def invoices(self, turn_id: int) -> list[KeptInvoice]:
        """Those in the same person's files, the earliest first."""
        rows = self._store.rows(self._theirs(turn_id).order_by(inbox.c.id, inbox_files.c.place))
        return [
            KeptInvoice(invoice, file, row.received_at)
            for row in rows
            if row.invoices and (file := self._file(row))
            for invoice in _invoice_lists().validate_python(row.invoices)
        ]

    def drop_all(self, tx: Transaction, turn_id: int, event: Event) -> None:
        """Forgets what the sender of this turn has sent, as they start over."""
        sent_with = {row.id for row in tx.rows(self._theirs(turn_id, tx))}
        tx.execute(inbox_files.delete().where(inbox_files.c.inbox_id.in_(sent_with)))
        tx.after_commit.append(lambda: self._cache.delete(_text_key(event)))

    def forget(self, job: Job) -> None:
        logs.of_turn(job.ref)
        with job.finish() as tx:
            tx.execute(inbox_files.delete().where(inbox_files.c.inbox_id == job.ref))

    def _theirs(self, turn_id: int, tx: Transaction | None = None) -> sa.Select[Any]:
        turn, files = (tx or self._store).get(InboxMessage, turn_id), inbox_files.c
        theirs = sa.select(inbox.c.id, inbox.c.received_at, files.place, files.name, files.media_type, files.invoices)
        theirs = theirs.join_from(inbox_files, inbox, inbox.c.id == files.inbox_id)
        theirs = theirs.where(inbox.c.user_key == turn.user_key, inbox.c.id <= turn_id, files.piece == 0)
        if turn.is_group:
            theirs = theirs.where(inbox.c.is_group, inbox.c.channel == turn.channel, inbox.c.chat_id == turn.chat_id)
        return theirs

    def _file(self, row: sa.Row[Any]) -> File | None:
        content = read_file(self._store, inbox_files.c.inbox_id, row.id, inbox_files.c.place == row.place)
        return None if content is None else File(row.name, content, row.media_type)

    def _fetch(self, event: Event, route: ReplyRoute) -> File:
        if not route["file"]:
            raise UselessError("这个文件我取不到，请在私聊里直接发给我。")
        try:
            return self._channels[event.chat.channel].download(route)
        except TooLargeError:
            raise UselessError(f"这个文件超过了 {LARGEST_MB} MB，我读不了。请只发需要的部分。") from None
        except RemoteError as error:
            log.warning("a file was not received", error=str(error))
            raise UselessError("这个文件我没能收到，请再发一次。") from None

    def _for_next_question(self, turn_id: int, event: Event, texts: list[str]) -> None:
        kept = self._cache.get(_text_key(event))
        unasked = kept["texts"] if kept and kept["first_asked"] is None else []
        waiting = [*(each for each in unasked if each[0] != turn_id), *([turn_id, text] for text in texts)]
        self._cache.set(_text_key(event), {"texts": waiting[-_MOST_TEXTS:], "first_asked": None}, self._seconds)

    def _keep(self, turn_id: int, place: int, file: File, contents: Contents) -> None:
        key = {"inbox_id": turn_id, "place": place}
        invoices = _invoice_lists().dump_python(list(contents.invoices), mode="json")
        about = {"name": file.name, "media_type": file.media_type, "invoices": invoices}
        with self._store.transaction() as tx:
            tx.execute(inbox_files.delete().filter_by(**key))  # a turn may run twice
            write_file(tx, inbox_files, file.content, **key, **about)
            self._queue.add(tx, FORGET, turn_id, delay=self._seconds)


@cache
def _invoice_lists() -> TypeAdapter[list[Invoice]]:
    return TypeAdapter(list[Invoice])


def _together(texts: list[str]) -> str:
    """Several texts share the room of one."""
    if len(texts) <= 1:
        return "".join(texts)
    share = LONGEST_TEXT // len(texts)
    parts = (text if len(text) <= share else f"{text[:share]}\n（只读了前 {share} 字）" for text in texts)
    return "\n\n".join(f"第 {number} 份：\n{part}" for number, part in enumerate(parts, start=1))


def _text_key(event: Event) -> str:
    return "file-texts:" + digest(event.chat.channel, event.chat.id.casefold(), event.user_id.casefold())
