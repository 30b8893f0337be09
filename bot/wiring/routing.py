"""The router."""

from bot.agent.routing import Router
from bot.skills.catalog import Catalog
from bot.wiring.parts import Parts


def open_router(parts: Parts, catalog: Catalog) -> Router:
    return Router(catalog.skills.values())
