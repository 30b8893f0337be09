"""A text and its files as one outbox row, so that they leave as one mail. The row's data is the files, end to end."""

from collections.abc import Sequence
from io import BytesIO

from bot.chat.outbox import Outgoing
from bot.store.database import Store
from bot.store.files import read_file
from bot.store.tables import FILE, TEXT, OutboxMessage, outbox_files
from egress.files import File

ATTACHED = "attached"  # in a row's content: the name, media type and size of each file


def as_one_letter(messages: Sequence[Outgoing]) -> list[Outgoing]:
    """`messages` are texts and files for one mailbox."""
    if not messages:
        return []
    files = [message for message in messages if message.kind == FILE]
    text = "\n\n".join(message.content["text"] for message in messages if message.kind == TEXT)
    if not files:
        return [Outgoing(messages[0].chat, TEXT, {"text": text})]
    content = {"text": text or "见附件。", ATTACHED: [file.content for file in files]}
    return [Outgoing(messages[0].chat, TEXT, content, data=b"".join(file.data or b"" for file in files))]


def attached_to(store: Store, row: OutboxMessage) -> list[File]:
    data = read_file(store, outbox_files.c.outbox_id, row.id)
    if data is None:
        raise ValueError(f"the files of outbox row {row.id} are no longer kept")
    stream = BytesIO(data)
    return [File(each["name"], stream.read(each["size"]), each["media_type"]) for each in row.content[ATTACHED]]
