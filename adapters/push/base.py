"""What all push targets share."""

from adapters.errors import RefusedError
from adapters.http import Http
from adapters.im.base import Card, Channel, Chat, ReplyRoute

PREFIX = "push:"
MESSAGE_ID = "message_id"  # in a route: the same for each attempt at one message


class PushTarget(Channel):
    """A channel with one chat, in which nobody answers."""

    platform = "push"

    def __init__(self, target: str) -> None:
        self.name = PREFIX + target
        self.chat = Chat(self.name, target, is_group=True)

    def send_card(self, chat: Chat, card: Card, route: ReplyRoute) -> ReplyRoute:
        raise RefusedError(f"{self.name} has no buttons")

    def update_card(self, chat: Chat, card: Card, route: ReplyRoute) -> None:
        raise RefusedError(f"{self.name} has no buttons")


class HttpTarget(PushTarget):
    def __init__(self, target: str, url: str) -> None:
        super().__init__(target)
        self._url = url
        self._http = Http(f"the push target {target}")

    def close(self) -> None:
        self._http.close()
