"""What the bot needs from a chat platform."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from adapters.errors import RefusedError
from egress.files import File

Route = dict[str, Any]
"""Whatever a channel needs in order to answer one event, such as a reply URL. It may be secret."""


@dataclass(frozen=True)
class Chat:
    """A group, or the DM with the user whose id is `id`."""

    channel: str
    id: str
    is_group: bool = False


@dataclass(frozen=True)
class Event:
    """Something that a person did. The platform repeats `id` when it repeats the callback."""

    id: str
    chat: Chat
    user_id: str  # empty when the platform does not say which employee it is
    kind: Literal["text", "press", "unsupported"] = "text"
    text: str = ""  # for a press, the button's key
    card_id: str = ""
    from_outsider: bool = False
    route: Route = field(default_factory=dict)


@dataclass(frozen=True)
class Button:
    key: str
    label: str


@dataclass(frozen=True)
class Card:
    """Every string is plain text. A card with a `status` is settled and has no buttons."""

    id: str
    title: str
    fields: list[tuple[str, str]]
    note: str = ""
    code: str = ""  # typed after a button's label, it does what the button does
    buttons: list[Button] = field(default_factory=list)
    status: str = ""


@dataclass(frozen=True)
class Callback:
    method: str
    query: Mapping[str, str]
    headers: Mapping[str, str]  # names in lower case
    body: bytes


@dataclass(frozen=True)
class LooseSignature:
    """A signature that does not cover the body, so it must never be accepted with a second one."""

    value: str
    valid_until: float


@dataclass(frozen=True)
class Receipt:
    """A verified callback: the event to store, if any, and the acknowledgement to give once it is stored."""

    event: Event | None = None
    body: str = ""
    content_type: str = "text/plain"
    signature: LooseSignature | None = None


class BadCallbackError(Exception):
    def __init__(self, reason: str, status: int = 400) -> None:
        super().__init__(reason)
        self.status = status


class Channel(ABC):
    """One way of talking to people. Sends fail with a `RemoteError`."""

    name: ClassVar[str]  # its route is /im/NAME
    platform: ClassVar[str]  # whose user ids it reports
    markup: ClassVar[str | None]  # the egress target that it shows; None for Markdown as it is
    sends_files: bool = False
    send_limits: tuple[tuple[int, float], ...] = ()  # at most so many messages to one chat in so many seconds

    def receive(self, callback: Callback) -> Receipt:
        raise BadCallbackError("this channel takes no callbacks", 404)

    @abstractmethod
    def send_text(self, chat: Chat, text: str, route: Route) -> None:
        """Sends one rendered message: as a reply where `route` allows it, otherwise unprompted."""

    @abstractmethod
    def send_card(self, chat: Chat, card: Card, route: Route) -> Route:
        """Sends a card, and returns what `update_card` will need."""

    @abstractmethod
    def update_card(self, chat: Chat, card: Card, route: Route) -> None:
        """Replaces a card that was sent, as far as the platform can."""

    def send_file(self, chat: Chat, file: File, route: Route) -> None:
        raise RefusedError(f"{self.name} cannot send files")

    def fits(self, card: Card) -> bool:
        """Whether the card is shown whole."""
        return True

    def close(self) -> None:  # noqa: B027  (most channels hold nothing)
        pass


def check_fresh(sent_at: str, now: float, window: float, per_second: int = 1) -> float:
    """The moment until which a callback with this timestamp is acceptable."""
    seconds = int(sent_at) / per_second if sent_at.isdecimal() and len(sent_at) < 20 else math.inf
    if abs(now - seconds) > window:
        raise BadCallbackError("stale timestamp: check this machine's clock", 403)
    return seconds + window
