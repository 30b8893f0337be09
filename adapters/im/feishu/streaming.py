"""A card that shows a turn's progress, and then its answer. Each change spends one of the month's API calls."""

import hashlib

import structlog

from adapters.cache import Cache
from adapters.errors import RefusedError
from adapters.im.base import Chat, ReplyRoute
from adapters.im.feishu.messages import Messages
from adapters.push.base import MESSAGE_ID
from egress import feishu
from egress.feishu import Element
from egress.im import inert

log = structlog.get_logger()

_KEPT_S = 3600


class StreamingCards:
    def __init__(self, messages: Messages, cache: Cache) -> None:
        self._messages = messages
        self._cache = cache

    def show(self, chat: Chat, line: str, route: ReplyRoute) -> None:
        key, card = _key(route), feishu.card(inert(line))
        if shown := self._cache.get(key):
            self._messages.replace_card(shown["message"], card)
            return
        once = {MESSAGE_ID: hashlib.sha256(key.encode()).hexdigest()[:32]}  # a turn may run twice
        self._cache.set(key, {"message": self._messages.send(chat, "interactive", card, route | once)}, _KEPT_S)

    def finish(self, card: Element, route: ReplyRoute) -> str:
        """Puts the turn's first message in place of its progress, and gives that card's id. Empty for any other."""
        shown, attempt = self._cache.get(_key(route)), route.get(MESSAGE_ID)
        if not shown or shown.get("taken_by", attempt) != attempt:
            return ""
        self._cache.set(_key(route), shown | {"taken_by": attempt}, _KEPT_S)  # so that a retry adds no message
        try:
            self._messages.replace_card(shown["message"], card)
        except RefusedError as error:
            log.warning("streaming card refused, sending a message", error=str(error))
            return ""
        return str(shown["message"])


def _key(route: ReplyRoute) -> str:
    return f"feishu-card:{route.get('reply_to')}"
