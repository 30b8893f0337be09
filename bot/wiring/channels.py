"""The chat platforms that the settings switch on."""

from collections.abc import Iterable
from dataclasses import dataclass

from adapters.im.dingtalk.robot import DingTalkRobot, DingTalkSettings
from adapters.im.local import Terminal
from adapters.im.wecom.app import WeComApp, WeComSettings
from bot.actions.ledger import Ledger
from bot.actions.presses import Presses
from bot.app import Bot
from bot.identity import LOGIN, Identity
from bot.inbox import Inbox
from bot.messenger import Messenger
from bot.outbox import Outbox
from bot.replies import Replies
from bot.sending import Sender
from bot.settings import load
from bot.wiring.parts import Parts

# Each platform, with the other headings that its column may have in a CSV file.
PLATFORMS: dict[str, Iterable[str]] = {"wecom": ("企业微信", "企微"), "dingtalk": ("钉钉",)}
IDS_IGNORE_CASE = {"wecom", LOGIN}


@dataclass(frozen=True)
class Messaging:
    inbox: Inbox
    outbox: Outbox
    ledger: Ledger
    replies: Replies


def add_channels(parts: Parts) -> None:
    parts.add_channel(Terminal())
    window = parts.settings.callback_window_seconds
    if (wecom := load(WeComSettings)).enabled:
        parts.add_channel(WeComApp(wecom, parts.cache, window))
    if (dingtalk := load(DingTalkSettings)).enabled:
        parts.add_channel(DingTalkRobot(dingtalk, parts.cache, window, parts.settings.public_url))


def open_messaging(parts: Parts, identity: Identity) -> Messaging:
    store, queue, channels, settings, chats = (
        parts.store,
        parts.queue,
        parts.channels,
        parts.settings,
        parts.config.chats,
    )
    inbox = Inbox(store, queue, channels, identity, chats.bot_names)
    outbox = Outbox(store, queue, channels, parts.config.output.policy())
    Sender(store, queue, outbox, channels, chats.send_limits)
    ledger = Ledger(store, queue, outbox, settings.confirm_seconds)
    Presses(store, queue, inbox, outbox, ledger, identity, settings.execute_seconds)
    messenger = Messenger(store, inbox, outbox, identity, channels)
    parts.add_connection("messenger", messenger)
    return Messaging(inbox, outbox, ledger, Replies(inbox, outbox, ledger, messenger, channels, parts.cache, chats))


def add_gateways(bot: Bot) -> None:
    """Long connections, which only a server opens."""
