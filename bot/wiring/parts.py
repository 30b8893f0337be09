"""What the wiring has built so far."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from adapters.cache import Cache
from adapters.im.base import Channel
from bot.config import Config
from bot.jobs import Queue
from bot.settings import Settings
from bot.store.database import Store


@dataclass(frozen=True)
class Parts:
    settings: Settings
    config: Config
    cache: Cache
    store: Store
    queue: Queue
    resources: ExitStack  # closed with the bot
    channels: dict[str, Channel] = field(default_factory=dict)
    connections: dict[str, Any] = field(default_factory=dict)  # what skills reach through `ctx.connection`
    services: list[Callable[[ExitStack], None]] = field(default_factory=list)  # started by a server, not by `ask`
    preparations: list[Callable[[], None]] = field(default_factory=list)  # run before a sweep starts; safe to repeat

    def add_channel(self, channel: Channel) -> None:
        self.channels[channel.name] = channel
        self.resources.callback(channel.close)

    def add_connection(self, name: str, connection: Any) -> None:
        self.connections[name] = connection
        if hasattr(connection, "close"):
            self.resources.callback(connection.close)
