"""Tasks and schedules, and the connections through which skills reach them."""

import os
from collections.abc import Iterable

from adapters.errors import ConfigError
from bot import logs
from bot.actions.approvers import Approvers
from bot.app import Background
from bot.identity import Identity
from bot.schedules.clock import Clock
from bot.schedules.reports import Reports
from bot.schedules.watches import Watches
from bot.skills.catalog import Catalog
from bot.skills.gate import Gate
from bot.tasks.agenda import Agenda
from bot.tasks.definition import ApprovalStep, DeliverStep, ModelStep, SkillStep, Step, WaitStep
from bot.tasks.hooks import Hooks
from bot.tasks.launching import Launcher
from bot.tasks.lifecycle import Tasks
from bot.tasks.notices import Notices
from bot.tasks.owners import Owners
from bot.tasks.planning import Planner
from bot.tasks.rehearsal import Rehearsal
from bot.tasks.review import Reviews
from bot.tasks.running import StepJobs
from bot.tasks.steps.approving import Approving
from bot.tasks.steps.base import Runner
from bot.tasks.steps.calls import Calls
from bot.tasks.steps.delivering import Audiences, Delivering
from bot.tasks.steps.thinking import Thinker
from bot.tasks.steps.waiting import Waiting
from bot.tasks.triggers import Triggers
from bot.turns import Turns
from bot.wiring.channels import Messaging
from bot.wiring.parts import Parts


def open_tasks(parts: Parts, messaging: Messaging, identity: Identity, gate: Gate, turns: Turns) -> Background:
    store, queue, config, zone = parts.store, parts.queue, parts.config, parts.settings.timezone
    outbox, ledger, asking, catalog = messaging.outbox, messaging.ledger, messaging.ledger.asking, gate.catalog
    _check_run_as(config.tasks.run_as, catalog)
    tasks, approvers = Tasks(store, queue, ledger), Approvers(identity, messaging.messenger)
    owners = Owners(identity, messaging.messenger, messaging.inbox, parts.channels)
    notices = Notices(store, queue, outbox, owners, approvers, config.tasks.on_duty)
    reviews = Reviews(store, queue, outbox, asking, tasks, notices, catalog)
    thinker = Thinker(
        parts.connections.get("model"), gate, turns.agent.router, messaging.inbox.quotas, parts.settings.max_steps, zone
    )
    audiences = Audiences(parts.channels, messaging.inbox, outbox, messaging.messenger, config.chats)
    runners: dict[type[Step], Runner] = {
        SkillStep: Calls(store, gate, ledger, thinker),
        ModelStep: thinker,
        ApprovalStep: Approving(store, outbox, asking, approvers, tasks),
        WaitStep: Waiting(store, tasks, zone),
        DeliverStep: Delivering(gate, outbox, audiences, turns.records.memory, zone),
    }
    StepJobs(store, queue, tasks, owners, reviews, catalog, runners)
    rehearsal, planner = Rehearsal(catalog, runners), Planner(gate, turns.agent.router, thinker)

    clock = Clock(store, queue, outbox, owners, notices, zone)
    triggers = Triggers(store, queue, catalog, tasks, clock, config.tasks.run_as)
    parts.preparations.append(triggers.register)
    for name, connection in {
        "workflows": Launcher(store, catalog, tasks, owners, notices, planner, rehearsal),
        "agenda": Agenda(store, catalog, tasks, clock, asking, owners, notices),
        "reports": Reports(
            clock, tasks, owners, audiences, turns.agent, messaging.inbox.quotas, gate, list(config.output.targets)
        ),
        "watches": Watches(clock, gate, ledger, outbox, owners, config.approvals.quiet_hours),
    }.items():
        if name in parts.connections:
            raise ConfigError(f"connections.{name}: this name is a built-in connection's")
        parts.add_connection(name, connection)
    hooks = Hooks(triggers, _hook_secrets(), parts.settings.callback_window_seconds)
    return Background(tasks, reviews, clock, triggers, hooks, rehearsal)


def _check_run_as(names: Iterable[str], catalog: Catalog) -> None:
    """A misspelt name would leave the real workflow's triggers off. A broken skill's name is not known."""
    for name in names:
        if not catalog.broken and not (name in catalog.skills and catalog.skills[name].workflow):
            raise ConfigError(f"tasks.run_as names {name}, which is not a workflow")


def _hook_secrets() -> dict[str, str]:
    secrets = {name: value.strip() for name, value in os.environ.items() if name.startswith("XIAOBAN_HOOK_")}
    logs.hide(secrets.values())
    return {name: secret for name, secret in secrets.items() if secret}
