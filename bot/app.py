"""The assembled bot, as the entry points see it."""

from collections.abc import Callable
from dataclasses import dataclass

from adapters import metrics
from bot.actions.ledger import Ledger
from bot.executor import SWEEP_EVERY_S, ThreadExecutor, repeat
from bot.identity import Identity
from bot.inbox import Inbox
from bot.outbox import Outbox
from bot.schedules.clock import Clock
from bot.skills.gate import Gate
from bot.skills.switches import Switches
from bot.tasks.hooks import Hooks
from bot.tasks.lifecycle import Tasks
from bot.tasks.rehearsal import Rehearsal
from bot.tasks.review import Reviews
from bot.tasks.triggers import Triggers
from bot.turns import Turns
from bot.wiring.parts import Parts

_SHARE_METRICS_EVERY_S = 1


@dataclass(frozen=True)
class Background:
    """What the routes, the console and the command line need of tasks and schedules."""

    tasks: Tasks
    reviews: Reviews
    clock: Clock
    triggers: Triggers
    hooks: Hooks
    rehearsal: Rehearsal


@dataclass(frozen=True, kw_only=True)
class Bot(Parts):
    inbox: Inbox
    outbox: Outbox
    ledger: Ledger
    identity: Identity
    gate: Gate
    switches: Switches
    turns: Turns
    background: Background

    def start(self, sweep: bool = True) -> None:
        """Runs jobs on threads from now on. Without `sweep`, only those that this process makes."""
        self.share_metrics()
        executor = self.run_jobs()
        if sweep:
            self.sweep(executor.sweep)
            self.start_services()

    def run_jobs(self) -> ThreadExecutor:
        executor = ThreadExecutor(self.queue)
        executor.start(self.resources)
        return executor

    def sweep(self, offer_overdue: Callable[[], None]) -> None:
        for prepare in self.preparations:
            prepare()
        repeat(offer_overdue, SWEEP_EVERY_S, self.resources)

    def start_services(self) -> None:
        for start in self.services:
            start(self.resources)

    def share_metrics(self) -> None:
        """With no Redis server there is nobody to share with, and /metrics collects the counts itself."""
        if self.settings.redis_url:
            self.resources.callback(metrics.share, self.cache)
            repeat(lambda: metrics.share(self.cache), _SHARE_METRICS_EVERY_S, self.resources)

    def close(self) -> None:
        self.resources.close()
