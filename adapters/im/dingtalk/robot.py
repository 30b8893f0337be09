"""The DingTalk robot of an internal app, receiving over HTTP."""

import hashlib
import hmac
import json
import re
import time
from typing import Any

import structlog
from pydantic import SecretStr
from pydantic_settings import SettingsConfigDict

from adapters.cache import Cache
from adapters.errors import RefusedError
from adapters.im.base import (
    BadCallbackError,
    Callback,
    Card,
    Channel,
    Chat,
    LooseSignature,
    Receipt,
    Route,
    check_fresh,
)
from adapters.im.dingtalk import cards, inbound
from adapters.im.dingtalk.api import DingTalkApi, DingTalkError
from adapters.settings import BaseUrl, Variables

log = structlog.get_logger()

_CARD_EXISTS = "param.cardAlreadyExist"


class DingTalkSettings(Variables):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_DINGTALK_")
    together = ("corp_id", "client_id", "client_secret")

    corp_id: str = ""
    client_id: str = ""
    client_secret: SecretStr = SecretStr("")
    api_base: BaseUrl = "https://api.dingtalk.com"
    oapi_base: BaseUrl = "https://oapi.dingtalk.com"
    card_template: str = "1366a1eb-bc54-4859-ac88-517c56a9acb1.schema"


class DingTalkRobot(Channel):
    name = "dingtalk"
    platform = "dingtalk"
    markup = "dingtalk"
    reaches = "anyone"

    def __init__(self, settings: DingTalkSettings, cache: Cache, window: float, public_url: str) -> None:
        self._settings = settings
        self._secret = settings.client_secret.get_secret_value()
        self._window = window
        self._press_url = public_url and f"{public_url}/im/{self.name}"
        self._press_route_key = ""
        self._api = DingTalkApi(settings.api_base, settings.client_id, self._secret, cache)

    def receive(self, callback: Callback) -> Receipt:
        headers, settings = callback.headers, self._settings
        if "x-ddpaas-signature" in headers:
            timestamp = headers.get("x-ddpaas-signature-timestamp", "")
            signature = self._verify(headers["x-ddpaas-signature"], timestamp, signed=timestamp)
            event = inbound.press_event(callback.body, self.name, settings.corp_id, delivery=timestamp)
            return Receipt(event, "{}", "application/json", signature)
        timestamp = headers.get("timestamp", "")
        signature = self._verify(headers.get("sign", ""), timestamp, signed=f"{timestamp}\n{self._secret}")
        event = inbound.message_event(callback.body, self.name, settings.corp_id, settings.oapi_base)
        return Receipt(event, '{"msgtype":"empty"}', "application/json", signature)

    def _verify(self, signature: str, timestamp: str, signed: str) -> LooseSignature:
        if not hmac.compare_digest(signature.encode(), inbound.sign(self._secret, signed).encode()):
            raise BadCallbackError("wrong signature: check the Client Secret", 403)
        per_second = 1000 if len(timestamp) > 10 else 1  # the unit of a card's timestamp is not documented
        return LooseSignature(signature, check_fresh(timestamp, time.time(), self._window, per_second))

    def send_text(self, chat: Chat, text: str, route: Route) -> None:
        content = {"title": _preview(text), "text": text}
        if not self._reply(route, "markdown", content):
            self._push(chat, "sampleMarkdown", content)

    def send_card(self, chat: Chat, card: Card, route: Route) -> Route:
        if self._press_url:
            try:
                self._deliver_interactive(chat, card)
                return {"interactive": True}
            except RefusedError as error:
                if isinstance(error, DingTalkError) and error.code == _CARD_EXISTS:  # from an earlier attempt
                    return {"interactive": True}
                log.warning("interactive card refused, sending an action card", error=str(error))
        content = {"title": card.title, "text": cards.action_text(card)}
        buttons = cards.action_buttons(card)
        links = [{"title": label, "actionURL": url} for label, url in buttons]
        if not self._reply(route, "actionCard", {**content, "btnOrientation": "1", "btns": links}):
            for number, (label, url) in enumerate(buttons, start=1):
                content |= {f"actionTitle{number}": label, f"actionURL{number}": url}
            self._push(chat, f"sampleActionCard{len(buttons)}", content)
        return {}

    def update_card(self, chat: Chat, card: Card, route: Route) -> None:
        if route.get("interactive"):
            options = {"cardUpdateOptions": {"updateCardDataByKey": True}}
            data = {"outTrackId": card.id, "cardData": {"cardParamMap": cards.variables(card)}}
            self._api.call("PUT", "card/instances", data | options)

    def fits(self, card: Card) -> bool:
        return cards.fits(card)

    def close(self) -> None:
        self._api.close()

    def _reply(self, route: Route, kind: str, content: dict[str, Any]) -> bool:
        """Whether the session's webhook took the message. It needs no token and no trusted IP."""
        if "webhook" not in route or 0 < route["expires"] < time.time():
            return False
        try:
            self._api.post_webhook(route["webhook"], {"msgtype": kind, kind: content})
        except RefusedError as error:
            log.info("session webhook refused, using the API", error=str(error))
            return False
        return True

    def _push(self, chat: Chat, key: str, content: dict[str, str]) -> None:
        parameters = json.dumps(content, ensure_ascii=False)
        body = {"robotCode": self._settings.client_id, "msgKey": key, "msgParam": parameters}
        if chat.is_group:
            self._api.call("POST", "robot/groupMessages/send", {**body, "openConversationId": chat.id})
        else:
            self._api.call("POST", "robot/oToMessages/batchSend", {**body, "userIds": [chat.id]})

    def _deliver_interactive(self, chat: Chat, card: Card) -> None:
        space, model = ("IM_GROUP", "imGroup") if chat.is_group else ("IM_ROBOT", "imRobot")
        delivery = {"robotCode": self._settings.client_id} | ({} if chat.is_group else {"spaceType": space})
        body = {
            "cardTemplateId": self._settings.card_template,
            "outTrackId": card.id,
            "callbackType": "HTTP",
            "callbackRouteKey": self._registered_route(),
            "userIdType": 1,
            "cardData": {"cardParamMap": cards.variables(card)},
            "openSpaceId": f"dtv1.card//{space}.{chat.id}",
            f"{model}OpenSpaceModel": {"supportForward": False},
            f"{model}OpenDeliverModel": delivery,
        }
        reply = self._api.call("POST", "card/instances/createAndDeliver", body)
        for result in reply.get("result", {}).get("deliverResults", []):
            if not result.get("success"):
                raise RefusedError(f"DingTalk did not deliver the card: {result.get('errorMsg')}")

    def _registered_route(self) -> str:
        if not self._press_route_key:
            # Keyed by address, so that a test installation of the same app cannot take our presses.
            key = "xiaoban-" + hashlib.sha256(self._press_url.encode()).hexdigest()[:12]
            route = {"callbackRouteKey": key, "callbackUrl": self._press_url, "apiSecret": self._secret}
            self._api.call("POST", "card/callbacks/register", {**route, "forceUpdate": True})
            self._press_route_key = key
        return self._press_route_key


def _preview(text: str) -> str:
    """What the chat list shows: the first words, without marks."""
    return re.sub(r"\]\([^)]*\)|[*#>\[]", "", text.partition("\n")[0]).strip()[:30] or "小办"
