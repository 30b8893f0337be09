"""Where output goes besides the chat that asked."""

from bot.wiring.parts import Parts


def add_outputs(parts: Parts) -> None:
    pass
