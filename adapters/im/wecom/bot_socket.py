"""The smart bot over its long connection. Everything that it says goes through the one socket."""

import base64
import hashlib
import threading
import time
import uuid
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any

import structlog

from adapters.cache import Cache
from adapters.errors import OutcomeUnknownError, RemoteError
from adapters.im.base import Card, Chat, Event, NoRouteError, NotConnectedError, Receipt, Receiver, ReplyRoute, Response
from adapters.im.sockets import Frame, Socket
from adapters.im.wecom import cards
from adapters.im.wecom.api import TASK_ID_TAKEN, WeComApi, WeComError, checked, media_kind
from adapters.im.wecom.bot import STREAM_LIFE_S, Message, SmartBot, SocketSettings, acknowledgement, parse
from egress.files import File

log = structlog.get_logger()

_ACK_S = 5
_PING_EVERY_S, _MISSED_PINGS = 30, 2
_PROGRESS_EVERY_S = 1  # a turn that is quicker shows none
_CHUNK_BYTES = 512 * 1024
_NOT_SUBSCRIBED = 846609
_TOO_LATE_TO_RESPOND = {846604, 846605, 846608}
_RESPOND = "aibot_respond_msg"
_ACKNOWLEDGEMENTS = {"visit": "aibot_respond_welcome_msg", "press": "aibot_respond_update_msg"}


@dataclass
class _Stream:
    """The reply to one message, until its first part has been sent."""

    req_id: str
    opened_at: float
    looked_at: float
    line: str = ""  # the progress that it shows
    finishing: bool = False


class SocketBot(SmartBot):
    reaches = "acquaintances"
    sends_files = True
    send_limits = ((30, 60), (1000, 3600))

    def __init__(self, settings: SocketSettings, api_base: str, app: WeComApi | None, cache: Cache) -> None:
        super().__init__(api_base, app, cache)
        self.connects_as = settings.id
        self._settings = settings
        self._socket: _BotSocket | None = None
        self._streams: dict[str, _Stream] = {}
        self._lock = threading.Lock()  # no progress may follow a stream's last frame

    def connect(self, receiver: Receiver) -> "_BotSocket":
        socket = _BotSocket(self._settings.ws_url, self, receiver)
        try:
            socket.call(
                "aibot_subscribe", {"bot_id": self.connects_as, "secret": self._settings.secret.get_secret_value()}
            )
        except RemoteError:
            socket.close()
            raise
        self._socket = socket
        return socket

    def send_text(self, chat: Chat, text: str, route: ReplyRoute) -> None:
        if not self._finish_stream(route, text):
            self._send(chat, route, "markdown", {"content": text})

    def send_card(self, chat: Chat, card: Card, route: ReplyRoute) -> ReplyRoute:
        self._clear_stream(route, card.pointer)
        try:
            self._send(chat, route, "template_card", cards.template(card, cards.BOT))
        except WeComError as error:
            if error.code != TASK_ID_TAKEN:  # otherwise an earlier attempt, whose answer was lost, delivered it
                raise
        return {}

    def shows_question(self, chat: Chat, card: Card, route: ReplyRoute) -> bool:
        return self.fits(card)

    def send_file(self, chat: Chat, file: File, route: ReplyRoute) -> None:
        self._clear_stream(route, "文件如下。")
        socket, kind, content = self._connected(), media_kind(file), file.content
        starts = range(0, len(content), _CHUNK_BYTES)
        about = {"type": kind, "filename": file.name, "total_size": len(content), "total_chunks": len(starts)}
        digest = hashlib.md5(content, usedforsecurity=False).hexdigest()
        upload = {"upload_id": socket.call("aibot_upload_media_init", about | {"md5": digest})["upload_id"]}
        for index, start in enumerate(starts):
            data = base64.b64encode(content[start : start + _CHUNK_BYTES]).decode()
            socket.call("aibot_upload_media_chunk", upload | {"chunk_index": index, "base64_data": data})
        self._send(chat, route, kind, {"media_id": socket.call("aibot_upload_media_finish", upload)["media_id"]})

    def hear(self, socket: "_BotSocket", receiver: Receiver, message: Message, req_id: str) -> None:
        is_event = message.msgtype == "event"  # whose req_id takes its acknowledgement and nothing else
        event = self.event(message, {} if is_event else {"req_id": req_id})
        if event is None:
            return
        if is_event:
            receiver.take(self, Receipt(event, respond=lambda response: _acknowledge(socket, event, response, req_id)))
            return
        event.route["stream"] = event.id
        self._streams.setdefault(event.id, _Stream(req_id, time.time(), time.time()))
        try:
            receiver.take(self, Receipt(event))
        except Exception:  # WeCom does not send a message again, so its sender must
            socket.start(_RESPOND, _stream_body(event.id, "抱歉，这条消息我没能收下，请稍后再发一次。", True), req_id)
            raise

    def show_open_streams(self, socket: "_BotSocket", receiver: Receiver) -> None:
        now = time.time()
        for stream_id, stream in self._streams.copy().items():
            if now < stream.looked_at + _PROGRESS_EVERY_S:
                continue
            stream.looked_at, expired = now, now > stream.opened_at + STREAM_LIFE_S
            line = stream.line and "还在处理，办好后我另发一条消息。" if expired else receiver.progress(self, stream_id)
            with self._lock:
                if line and line != stream.line and not stream.finishing and not socket.awaits_ack(stream.req_id):
                    socket.start(_RESPOND, _stream_body(stream_id, line, expired), stream.req_id)
                    stream.line = line
                if expired:
                    self._streams.pop(stream_id, None)

    def _connected(self) -> "_BotSocket":
        if self._socket is None or self._socket.ended:
            raise NotConnectedError("this process does not hold the smart bot's connection")
        return self._socket

    def _finish_stream(self, route: ReplyRoute, text: str) -> bool:
        """Whether there was a stream left to take the text. It stays ours until then, so a retry adds no message."""
        socket, stream_id = self._connected(), route.get("stream", "")
        with self._lock:
            stream = self._streams.get(stream_id)
            if stream is None or time.time() > stream.opened_at + STREAM_LIFE_S:
                return False
            stream.finishing = True
        taken = _responded(socket, _stream_body(stream_id, text, True), stream.req_id)
        self._streams.pop(stream_id, None)
        return taken

    def _clear_stream(self, route: ReplyRoute, last_words: str) -> None:
        """WeCom may refuse a card while a stream is open."""
        with self._lock:
            stream = self._streams.get(route.get("stream", ""))
            if stream and not stream.line:
                del self._streams[route["stream"]]
        self._finish_stream(route, last_words)

    def _send(self, chat: Chat, route: ReplyRoute, kind: str, content: dict[str, Any]) -> None:
        socket, body = self._connected(), {"msgtype": kind, kind: content}
        if "req_id" in route and _responded(socket, body, route["req_id"]):
            return
        try:
            socket.call("aibot_send_msg", {"chatid": chat.id, "chat_type": 2 if chat.is_group else 1, **body})
        except WeComError as error:
            if error.code == TASK_ID_TAKEN:
                raise
            raise NoRouteError(str(error)) from None


class _BotSocket(Socket):
    def __init__(self, url: str, bot: SocketBot, receiver: Receiver) -> None:
        self._bot = bot
        self._receiver = receiver
        self._unacknowledged: dict[str, Future[Frame]] = {}  # by req_id, which is all that an ack carries
        self._pinged_at = time.time()
        self._pings: list[Future[Frame]] = []
        super().__init__("WeCom", url, ping_seconds=None)

    def start(self, command: str, body: dict[str, Any] | None, req_id: str) -> Future[Frame]:
        ack = self._unacknowledged[req_id] = Future()
        self.send({"cmd": command, "headers": {"req_id": req_id}} | ({"body": body} if body else {}))
        return ack

    def call(self, command: str, body: dict[str, Any], req_id: str = "") -> dict[str, Any]:
        """The body of the ack."""
        req_id = req_id or uuid.uuid4().hex
        if earlier := self._unacknowledged.get(req_id):
            wait([earlier], _ACK_S)
        try:
            ack = self.start(command, body, req_id).result(_ACK_S)
        except TimeoutError:
            self._unacknowledged.pop(req_id, None)
            raise OutcomeUnknownError(f"WeCom did not acknowledge {command}") from None
        if ack.get("errcode") == _NOT_SUBSCRIBED:
            raise NotConnectedError(self.ended)
        return checked(ack).get("body") or {}

    def awaits_ack(self, req_id: str) -> bool:
        return req_id in self._unacknowledged

    def handle(self, frame: Frame) -> None:
        req_id = frame["headers"]["req_id"]
        if "cmd" not in frame:
            if frame.get("errcode") == _NOT_SUBSCRIBED:
                self.end("WeCom no longer counts the socket as subscribed")
            if ack := self._unacknowledged.pop(req_id, None):
                ack.set_result(frame)
            return
        message = parse(frame.get("body"))
        if message.event.eventtype == "disconnected_event":
            self.evicted = True
            self.end("another client subscribed as this bot")
            return
        self.heard_at = time.time()
        self._bot.hear(self, self._receiver, message, req_id)

    def tend(self) -> None:
        if time.time() >= self._pinged_at + _PING_EVERY_S:
            if len(self._pings) == _MISSED_PINGS and not any(ping.done() for ping in self._pings):
                self.end("WeCom stopped answering pings")
                return
            self._pinged_at = time.time()
            self._pings = [*self._pings, self.start("ping", None, uuid.uuid4().hex)][-_MISSED_PINGS:]
        self._bot.show_open_streams(self, self._receiver)


def _stream_body(stream_id: str, text: str, finished: bool) -> dict[str, Any]:
    return {"msgtype": "stream", "stream": {"id": stream_id, "finish": finished, "content": text}}


def _responded(socket: _BotSocket, body: dict[str, Any], req_id: str) -> bool:
    try:
        socket.call(_RESPOND, body, req_id)
    except WeComError as error:
        if error.code not in _TOO_LATE_TO_RESPOND:
            raise
        log.info("too late to respond, sending a message", code=error.code)
        return False
    return True


def _acknowledge(socket: _BotSocket, event: Event, response: Response, req_id: str) -> str:
    """Waits for no ack: this is the thread that would read it."""
    if body := acknowledgement(event, response):
        socket.start(_ACKNOWLEDGEMENTS[event.kind], body, req_id)
    return ""
