"""The `chats` section of xiaoban.yaml."""

from bot.documents import Strict


class ChatsConfig(Strict):
    pass
