"""From the environment and xiaoban.yaml to a bot."""

from collections.abc import Iterable
from contextlib import ExitStack, closing

from adapters.cache import Cache
from adapters.errors import ConfigError
from adapters.im.base import Channel
from bot.app import Bot
from bot.config import load_config
from bot.identity import Identity
from bot.jobs import Queue
from bot.retention import Retention, RetentionSettings
from bot.roster import load_roster
from bot.settings import Settings, load
from bot.skills.context import Services
from bot.skills.gate import Gate
from bot.skills.switches import Switches
from bot.store.database import Store
from bot.wiring.agent import add_model, open_turns
from bot.wiring.catalog import open_catalog
from bot.wiring.channels import IDS_IGNORE_CASE, PLATFORMS, add_channels, add_gateways, open_messaging
from bot.wiring.connections import add_connections
from bot.wiring.e9 import add_e9
from bot.wiring.outputs import add_outputs
from bot.wiring.parts import Parts
from bot.wiring.tasks import open_tasks
from bot.wiring.writes import add_writes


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
    with ExitStack() as on_failure:
        bot = _assemble(on_failure.enter_context(ExitStack()), extra_channels)
        on_failure.pop_all()
        return bot


def _assemble(resources: ExitStack, extra_channels: Iterable[Channel]) -> Bot:
    settings = load(Settings)
    config = load_config(settings.config)
    cache = resources.enter_context(closing(_open_cache(settings)))
    store = resources.enter_context(closing(open_store(settings)))
    parts = Parts(settings, config, cache, store, Queue(store), resources)
    add_channels(parts)
    for channel in extra_channels:
        parts.add_channel(channel)
    add_outputs(parts)
    add_model(parts)
    directory = add_e9(parts)

    platforms = {name: channel.platform for name, channel in parts.channels.items()}
    identity = Identity(config, load_roster(config.identity, PLATFORMS), directory, platforms, IDS_IGNORE_CASE)
    messaging = open_messaging(parts, identity)
    add_connections(parts)
    catalog, switches = open_catalog(parts), Switches(store)
    catalog.switched_off = switches.off
    services = Services(parts.connections, config.packs, settings.timezone, messaging.attachments.last)
    gate = Gate(catalog, services, store, cache, settings.read_only)
    # Each of these registers its kind of job with the queue.
    turns = open_turns(parts, gate, identity, messaging.inbox, messaging.replies, messaging.ledger)
    add_writes(parts, messaging, identity, gate)
    background = open_tasks(parts, messaging, identity, gate, turns)
    retention = Retention(store, parts.queue, load(RetentionSettings), settings.callback_window_seconds)
    parts.preparations.append(retention.ensure_job)
    bot = Bot(
        **vars(parts),
        inbox=messaging.inbox,
        outbox=messaging.outbox,
        ledger=messaging.ledger,
        identity=identity,
        gate=gate,
        switches=switches,
        turns=turns,
        background=background,
    )
    add_gateways(bot)
    return bot


def _open_cache(settings: Settings) -> Cache:
    try:
        return Cache(settings.redis_url.get_secret_value())
    except ValueError:
        raise ConfigError("XIAOBAN_REDIS_URL is not a Redis URL such as redis://host:6379/0") from None
