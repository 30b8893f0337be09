"""Reaching a person by DM when they have not just written in one. Skills know it as the connection `messenger`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from adapters.im.base import Channel, Chat
from bot.chat.inbox import Inbox
from bot.chat.outbox import Outbox
from bot.people.identity import Identity
from bot.store.database import Store


@dataclass(frozen=True)
class Address:
    """A person, and the chat in which they are spoken to."""

    login: str
    user_key: str  # their platform and id there
    chat: Chat

    @classmethod
    def stored(cls, kept: Mapping[str, Any]) -> Self:
        return cls(kept["login"], kept["user_key"], Chat(**kept["chat"]))


class Messenger:
    def __init__(
        self, store: Store, inbox: Inbox, outbox: Outbox, identity: Identity, channels: Mapping[str, Channel]
    ) -> None:
        """The order of `channels` is the order of preference."""
        self._store = store
        self._inbox = inbox
        self._outbox = outbox
        self._identity = identity
        self._channels = channels

    def notify(self, login: str, markdown: str) -> bool:
        """Whether a DM was queued. False if there is no way to reach them."""
        address = self.address(login)
        messages = self._outbox.text(address.chat, markdown, {}) if address else []
        with self._store.transaction() as tx:
            self._outbox.post(tx, messages, None)
        return bool(messages)

    def address(self, login: str) -> Address | None:
        """Their DM on the platform that they last used, or else on the first that knows them."""
        platforms = {channel.platform for channel in self._channels.values() if channel.reaches != "nobody"}
        ids = {platform: user_id for platform in platforms if (user_id := self._identity.user_id(platform, login))}
        known = {
            name: ids[channel.platform]
            for name, channel in self._channels.items()
            if channel.platform in ids and (channel.reaches != "nobody" or not channel.reads_outbox)
        }
        last = self._inbox.last_chat({self._identity.user_key(*account) for account in known.items()}, known)
        order = sorted(known, key=lambda name: last is None or name != last.channel)
        for name in order:
            if chat := self.direct_chat(name, known[name]):
                return Address(login, self._identity.user_key(name, known[name]), chat)
        return None

    def direct_chat(self, channel: str, user_id: str) -> Chat | None:
        """Their DM on this channel, or on another of its platform if this one cannot start one."""
        reaches = self._channels[channel].reaches if channel in self._channels else "nobody"
        if reaches == "anyone":
            return Chat(channel, user_id)
        if reaches == "acquaintances":
            user_key = self._identity.user_key(channel, user_id)
            if chat := self._inbox.last_chat([user_key], [channel], dm_only=True):
                return chat
        return self._outbox.detour(Chat(channel, user_id), {})
