"""The files that a write will send. They are kept from its card until it ends, as the chat may forget them sooner."""

from collections.abc import Sequence

import sqlalchemy as sa

from bot.sdk import File
from bot.store.database import Reader, Transaction
from bot.store.files import read_file, write_file
from bot.store.tables import Action, action_files


def keep(tx: Transaction, action_id: int, files: Sequence[File]) -> None:
    for place, file in enumerate(files):
        about = {"place": place, "name": file.name, "media_type": file.media_type}
        write_file(tx, action_files, file.content, action_id=action_id, **about)


def kept(reader: Reader, action: Action) -> list[File]:
    files = action_files.c
    listed = sa.select(files.place, files.name, files.media_type).filter_by(action_id=action.id, piece=0)
    return [
        File(name, read_file(reader, files.action_id, action.id, files.place == place) or b"", media_type)
        for place, name, media_type in reader.rows(listed.order_by(files.place))
    ]


def drop(tx: Transaction, action: Action) -> None:
    tx.execute(action_files.delete().filter_by(action_id=action.id))
