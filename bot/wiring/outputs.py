"""Where output goes besides the chat that asked."""

from bot.wiring.links import allow_own_pages
from bot.wiring.parts import Parts


def add_outputs(parts: Parts) -> None:
    allow_own_pages(parts.config)
