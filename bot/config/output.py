"""The `output` section of xiaoban.yaml."""

from bot.documents import Strict


class OutputConfig(Strict):
    pass
