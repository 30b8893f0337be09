"""A card that shows a turn's progress, and then its answer. Each change spends one of the month's API calls."""

import json
import uuid

from adapters.cache import Cache
from adapters.im.base import Chat
from adapters.im.dingtalk.api import DingTalkApi
from egress.split import size

_TEMPLATE = "382e4302-551d-4880-bf29-a30acfab2e71.schema"
_TYPING, _FINISHED = "2", "3"
_CONTENT_BYTES = 1000
_KEPT_S = 3600
SEE_BELOW = "见下一条消息。"


class StreamingCards:
    def __init__(self, api: DingTalkApi, cache: Cache) -> None:
        self._api = api
        self._cache = cache

    def show(self, chat: Chat, card_id: str, line: str) -> None:
        if self._cache.get(f"dingtalk-card:{card_id}"):
            self._stream(card_id, line, is_last=False)
            return
        layout = json.dumps({"order": ["msgContent"]})
        variables = {"msgContent": line, "flowStatus": _TYPING, "sys_full_json_obj": layout}
        self._api.deliver_card(chat, _TEMPLATE, card_id, variables, {"callbackType": "STREAM"})
        self._cache.set(f"dingtalk-card:{card_id}", True, _KEPT_S)

    def finish(self, card_id: str, text: str) -> bool:
        """Ends the card, if it is open, and says whether it now shows `text`."""
        if not self._cache.get(f"dingtalk-card:{card_id}"):
            return False
        shown = text if size(text) <= _CONTENT_BYTES else SEE_BELOW
        self._stream(card_id, shown, is_last=True)
        self._api.update_card(card_id, {"msgContent": shown, "flowStatus": _FINISHED})
        self._cache.delete(f"dingtalk-card:{card_id}")
        return shown == text

    def _stream(self, card_id: str, text: str, is_last: bool) -> None:
        change = {"key": "msgContent", "content": text, "isFull": True, "isFinalize": is_last, "isError": False}
        self._api.call("PUT", "card/streaming", {"outTrackId": card_id, "guid": str(uuid.uuid4()), **change})
