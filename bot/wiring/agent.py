"""The model, and the agent around it."""

from pathlib import Path

from pydantic import Field

from adapters.errors import ConfigError
from adapters.model import FallbackModelSettings, Model, ModelSettings, SmallModelSettings
from adapters.settings import Variables
from bot.actions.ledger import Ledger
from bot.agent.agent import Agent, Limits
from bot.agent.knowledge import Knowledge
from bot.agent.lessons import Lessons
from bot.agent.summaries import Summaries
from bot.agent.traces import Traces
from bot.identity import Identity
from bot.inbox import Inbox
from bot.memory import Memory
from bot.replies import Replies
from bot.retention import RetentionSettings
from bot.settings import load
from bot.skills.gate import Gate
from bot.turns import Records, Turns
from bot.wiring.parts import Parts
from bot.wiring.routing import open_router


class AgentSettings(Variables):
    prompt_chars: int = Field(5000, ge=3000)
    knowledge_dir: Path | None = None


def add_model(parts: Parts) -> None:
    """The connections `model`, `lessons` and `knowledge`."""
    if (settings := load(ModelSettings)).enabled:
        parts.add_connection("model", Model(settings, _second_model(parts, FallbackModelSettings)))
    parts.add_connection("lessons", Lessons(parts.store))
    if folder := load(AgentSettings).knowledge_dir:
        if not folder.is_dir():
            raise ConfigError(f"{AgentSettings.variable('knowledge_dir')} names {folder}, which is not a folder")
        parts.add_connection("knowledge", Knowledge(folder))


def open_turns(parts: Parts, gate: Gate, identity: Identity, inbox: Inbox, replies: Replies, ledger: Ledger) -> Turns:
    settings, own = parts.settings, load(AgentSettings)
    model, lessons = parts.connections.get("model"), parts.connections["lessons"]
    for group in (FallbackModelSettings, SmallModelSettings):
        if model is None and load(group).enabled:
            raise ConfigError(f"{group.variable('model')} is set, so {ModelSettings.variable('model')} must be set too")
    router = open_router(parts, gate.catalog)
    agent = Agent(gate, router, model, lessons, Limits(settings.max_steps, own.prompt_chars), settings.timezone)
    memory, traces = (
        Memory(parts.cache, settings.memory_seconds),
        Traces(parts.store, load(RetentionSettings).trace_days),
    )
    summaries = Summaries(parts.queue, memory, traces, _second_model(parts, SmallModelSettings) or model)
    records = Records(memory, summaries, traces, lessons)
    return Turns(parts.queue, inbox, replies, identity, records, agent, ledger, settings.turn_seconds)


def _second_model(parts: Parts, group: type[ModelSettings]) -> Model | None:
    if not (settings := load(group)).enabled:
        return None
    model = Model(settings)
    parts.resources.callback(model.close)
    return model
