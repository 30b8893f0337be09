"""What `ctx.connection` reaches: the bot's own services, and the company's systems, each under names of their own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Connections:
    services: dict[str, Any]  # such as `model` and `mail`; None where one is not configured
    systems: dict[str, Any]  # from xiaoban.yaml

    def seen_by(self, built_in: bool) -> Mapping[str, Any]:
        """Where both have a name, a built-in skill means the service, and a company's skill its own system."""
        named = self.systems | self.services if built_in else self.services | self.systems
        return {name: connection for name, connection in named.items() if connection is not None}
