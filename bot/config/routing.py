"""The `routing` section of xiaoban.yaml."""

from bot.documents import Strict


class RoutingConfig(Strict):
    pass
