"""The model, and the agent around it."""

from adapters.model import Model, ModelSettings
from bot.actions.ledger import Ledger
from bot.agent.agent import Agent
from bot.identity import Identity
from bot.inbox import Inbox
from bot.memory import Memory
from bot.replies import Replies
from bot.settings import load
from bot.skills.gate import Gate
from bot.turns import Turns
from bot.wiring.parts import Parts
from bot.wiring.routing import open_router


def add_model(parts: Parts) -> None:
    if (settings := load(ModelSettings)).enabled:
        parts.add_connection("model", Model(settings))


def open_turns(parts: Parts, gate: Gate, identity: Identity, inbox: Inbox, replies: Replies, ledger: Ledger) -> Turns:
    settings = parts.settings
    router = open_router(parts, gate.catalog)
    agent = Agent(gate, router, parts.connections.get("model"), settings.max_steps, settings.timezone)
    memory = Memory(parts.cache, settings.memory_seconds)
    return Turns(parts.queue, inbox, replies, identity, memory, agent, ledger, settings.turn_seconds)
