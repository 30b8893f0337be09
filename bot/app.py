"""The assembled bot, as the entry points see it."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass

from adapters.im.base import Channel
from bot.executor import ThreadExecutor
from bot.identity import Identity
from bot.inbox import Inbox
from bot.jobs import Queue
from bot.settings import Settings
from bot.skills.gate import Gate
from bot.store.database import Store


@dataclass(frozen=True)
class Bot:
    settings: Settings
    store: Store
    queue: Queue
    inbox: Inbox
    channels: Mapping[str, Channel]
    identity: Identity
    gate: Gate
    resources: ExitStack

    def start(self, sweep: bool = True) -> None:
        """Runs jobs on threads from now on. Without `sweep`, only those that this process makes."""
        executor = ThreadExecutor(self.queue)
        self.resources.callback(executor.stop)
        executor.keep_leases()
        if sweep:
            executor.sweep()

    def close(self) -> None:
        self.resources.close()
