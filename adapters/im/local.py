"""Channels with no platform behind them. Their reader looks at the outbox, so sending is nothing more."""

import json

from adapters.im.base import BadCallbackError, Callback, Card, Channel, Chat, Event, Receipt, ReplyRoute
from egress.files import File


class LocalChannel(Channel):
    platform = "login"
    reads_outbox = True

    def send_text(self, chat: Chat, text: str, route: ReplyRoute) -> None:
        pass

    def send_card(self, chat: Chat, card: Card, route: ReplyRoute) -> ReplyRoute:
        return {}

    def update_card(self, chat: Chat, card: Card, route: ReplyRoute) -> None:
        pass


class Terminal(LocalChannel):
    """`xiaoban ask`."""

    name = "terminal"
    markup = None


class Browser(LocalChannel):
    """The demo's chat page. It believes whoever the page says it is, so only the demo wires it in."""

    name = "browser"
    markup = None  # the page renders it, for any channel
    sends_files = True
    reaches = "anyone"
    shows_progress = True

    def send_file(self, chat: Chat, file: File, route: ReplyRoute) -> None:
        pass

    def receive(self, callback: Callback) -> Receipt:
        # Another site's page cannot send this type without a preflight, which nothing here grants.
        if callback.headers.get("content-type") != "application/json":
            raise BadCallbackError("the body must be application/json", 415)
        try:
            sent = {name: str(value) for name, value in json.loads(callback.body).items()}
            group = sent.get("group", "")
            return Receipt(
                Event(
                    id=sent["id"],
                    chat=Chat(self.name, group or sent["login"], is_group=bool(group)),
                    user_id=sent["login"],
                    kind="press" if "card" in sent else "text",
                    text=sent["text"],
                    card_id=sent.get("card", ""),
                )
            )
        except (ValueError, KeyError, AttributeError, RecursionError):
            raise BadCallbackError("expected a JSON object with id, login and text") from None
