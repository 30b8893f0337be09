"""From the environment and xiaoban.yaml to a bot."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from adapters.cache import Cache
from adapters.errors import ConfigError
from adapters.im.base import Channel
from adapters.model import Model, ModelSettings
from bot.actions.ledger import Ledger
from bot.actions.presses import Presses
from bot.actions.writes import Writes
from bot.agent.agent import Agent
from bot.app import Bot
from bot.config import load_config
from bot.identity import Identity
from bot.inbox import Inbox
from bot.jobs import Queue
from bot.memory import Memory
from bot.outbox import Outbox
from bot.roster import load_roster
from bot.settings import Settings, load
from bot.skills.catalog import discover
from bot.skills.context import Services
from bot.skills.gate import Gate
from bot.store.database import Store
from bot.turns import Turns
from bot.wiring.channels import IDS_IGNORE_CASE, PLATFORMS, open_channels
from bot.wiring.e9 import open_e9

PACKS = Path(__file__).parents[2] / "skills"


def open_store(settings: Settings) -> Store:
    """Our own database, brought up to date."""
    url = settings.database_url.get_secret_value()
    if not url:
        try:
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ConfigError(f"XIAOBAN_DATA_DIR cannot be made: {error}") from None
        url = f"sqlite:///{settings.data_dir / 'xiaoban.sqlite3'}"
    store = Store(url)
    store.migrate()
    return store


def build(extra_channels: Iterable[Channel] = ()) -> Bot:
    """Raises ConfigError. No job runs until `Bot.start`."""
    settings, model_settings = load(Settings), load(ModelSettings)
    config = load_config(settings.config)
    with ExitStack() as resources:
        cache = resources.enter_context(closing(_open_cache(settings)))
        channels = {channel.name: channel for channel in [*open_channels(settings, cache), *extra_channels]}
        connections, directory = open_e9(settings, config, cache)
        model = Model(model_settings) if model_settings.enabled else None
        for resource in filter(None, [*channels.values(), *connections.values(), model]):
            resources.callback(resource.close)
        platforms = {name: channel.platform for name, channel in channels.items()}
        identity = Identity(config, load_roster(config.identity, PLATFORMS), directory, platforms, IDS_IGNORE_CASE)
        catalog = discover(_skill_roots(settings), connections)

        store = resources.enter_context(closing(open_store(settings)))
        queue = Queue(store)
        inbox, outbox = Inbox(store, queue), Outbox(store, queue, channels)
        gate = Gate(catalog, Services(connections, config.packs, settings.timezone), store, settings.read_only)
        agent = Agent(gate, model, settings.max_steps, settings.timezone)
        ledger = Ledger(store, queue, outbox, settings.confirm_seconds)
        memory = Memory(cache, settings.memory_seconds)
        # Each of these registers its kind of job with the queue.
        Turns(queue, inbox, outbox, identity, memory, agent, ledger, settings.turn_seconds)
        Presses(store, queue, inbox, outbox, ledger, identity, settings.execute_seconds)
        Writes(store, queue, outbox, ledger, identity, gate)
        return Bot(settings, store, queue, inbox, channels, identity, gate, resources.pop_all())


def _open_cache(settings: Settings) -> Cache:
    try:
        return Cache(settings.redis_url.get_secret_value())
    except ValueError:
        raise ConfigError("XIAOBAN_REDIS_URL is not a Redis URL such as redis://host:6379/0") from None


def _skill_roots(settings: Settings) -> list[Path]:
    roots = [Path(part) for part in settings.skills_path.split(os.pathsep) if part]
    for root in roots:
        if not root.is_dir():
            raise ConfigError(f"XIAOBAN_SKILLS_PATH names {root}, which is not a folder")
    return [PACKS, *roots]
