"""The staff, from where `identity.directory` says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from adapters.office.directory import Directory
from adapters.office.people import People
from bot.chat.messenger import Messenger
from bot.config.translation import chinese
from bot.jobs.queue import Job
from bot.people.book import AddressBook
from bot.people.book_directory import BookDirectory, BookWithE9
from bot.people.colleagues import BookPeople
from bot.people.identity import Identity
from bot.people.syncing import Sync
from bot.routing.direct.names import Source
from bot.sdk import escape
from bot.skills.manifest import ADMIN
from bot.wiring.e9 import E9
from bot.wiring.foundation import Foundation
from bot.wiring.platforms import IDS_IGNORE_CASE, PLATFORMS


@dataclass(frozen=True)
class Staff:
    directory: Directory | None = None
    people: People | None = None
    names: Sequence[Source] = ()  # for routing, besides those that E9 gives
    sync: Sync | None = None


def open_staff(base: Foundation, e9: E9) -> Staff:
    config = base.config.identity
    platform = config.directory or ("e9" if e9.directory else base.config.office)
    if platform not in PLATFORMS:
        return Staff(e9.directory, e9.office.people)
    from bot.wiring.offices.address_books import ADDRESS_BOOKS

    book, source = AddressBook(base.store, platform, platform in IDS_IGNORE_CASE), ADDRESS_BOOKS[platform](base)
    sync = Sync(base.store, base.queue, base.cache, book, source, config.sync_minutes)
    base.notices.subscribe(platform, source.notice_kinds, sync.take)
    directory = BookWithE9(sync, e9.directory, config.e9_columns) if e9.directory else BookDirectory(sync)
    people = BookPeople(book, PLATFORMS[platform].headings[0])
    return Staff(directory, people, [directory.names], sync)


def sync_job(sync: Sync | None, identity: Identity, messenger: Messenger) -> Callable[[Job], None]:
    """The job ends itself once no address book is in use."""

    def tell_administrators(why: str) -> None:
        for login in identity.logins_in(ADMIN):
            messenger.notify(login, f"通讯录没有同步成功，员工名单保持原样，我会继续重试。原因：{escape(chinese(why))}")

    def run(job: Job) -> None:
        if sync:
            return sync.run(job, tell_administrators)
        with job.finish():
            return None

    return run
