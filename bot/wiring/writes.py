"""What becomes of a confirmed write: its approvals, and its execution."""

from adapters.errors import ConfigError
from bot.actions.approvals import Approvals
from bot.actions.approvers import Approvers
from bot.actions.writes import Writes
from bot.identity import Identity
from bot.skills.catalog import Catalog
from bot.skills.gate import Gate
from bot.wiring.channels import Messaging
from bot.wiring.parts import Parts


def add_writes(parts: Parts, messaging: Messaging, identity: Identity, gate: Gate) -> None:
    _check_rules(parts, gate.catalog)
    store, queue, outbox, ledger = parts.store, parts.queue, messaging.outbox, messaging.ledger
    gate.vet = Approvals(store, queue, outbox, ledger, Approvers(identity, messaging.messenger), identity).vet
    Writes(store, queue, outbox, ledger, identity, gate)


def _check_rules(parts: Parts, catalog: Catalog) -> None:
    """A misspelt name would leave the real skill without its rule."""
    unloaded = {path.name for path in catalog.broken}
    for name in (name for rule in parts.config.approvals.rules for name in rule.skill):
        if name not in unloaded and not (name in catalog.skills and catalog.skills[name].writes):
            raise ConfigError(f"approvals.rules names {name}, which is not a skill that writes")
