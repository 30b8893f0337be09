"""The keys that every built-in pack has under `packs` in xiaoban.yaml."""

from bot.config.documents import Strict


class PackConfig(Strict):
    enabled: bool = True
    connections: dict[str, str] = {}  # a name that the pack's skills use, and the connection that it stands for
