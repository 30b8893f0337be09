"""The assembled bot, as the entry points see it."""

from dataclasses import dataclass

from bot.executor import ThreadExecutor
from bot.identity import Identity
from bot.inbox import Inbox
from bot.outbox import Outbox
from bot.skills.gate import Gate
from bot.turns import Turns
from bot.wiring.parts import Parts


@dataclass(frozen=True, kw_only=True)
class Bot(Parts):
    inbox: Inbox
    outbox: Outbox
    identity: Identity
    gate: Gate
    turns: Turns

    def start(self, sweep: bool = True) -> None:
        """Runs jobs on threads from now on. Without `sweep`, only those that this process makes."""
        executor = ThreadExecutor(self.queue)
        self.resources.callback(executor.stop)
        executor.keep_leases()
        if sweep:
            for prepare in self.preparations:
                prepare()
            executor.sweep()
            for start in self.services:
                start(self.resources)

    def close(self) -> None:
        self.resources.close()
