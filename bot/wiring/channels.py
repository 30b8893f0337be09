"""The chat platforms that the settings switch on."""

from collections.abc import Iterable
from dataclasses import dataclass

from adapters.errors import ConfigError
from adapters.im.dingtalk.robot import DingTalkRobot, DingTalkSettings
from adapters.im.local import Terminal
from adapters.im.wecom.app import WeComApp, WeComSettings
from adapters.im.wecom.bot import SocketSettings, UrlSettings
from adapters.im.wecom.bot_url import UrlBot
from bot.actions.asking import Asking
from bot.actions.ledger import Ledger
from bot.actions.presses import Presses
from bot.actions.rules import Rules
from bot.app import Bot
from bot.attachments import Attachments
from bot.gateway import Gateway
from bot.identity import LOGIN, Identity
from bot.inbox import Inbox
from bot.messenger import Messenger
from bot.outbox import Outbox
from bot.quotas import Quotas
from bot.reception import Reception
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
    messenger: Messenger
    replies: Replies
    attachments: Attachments


def add_channels(parts: Parts) -> None:
    """In the order in which an unprompted DM tries them."""
    parts.add_channel(Terminal())
    _add_wecom(parts)
    if (dingtalk := load(DingTalkSettings)).enabled:
        window, public_url = parts.settings.callback_window_seconds, parts.settings.public_url
        if dingtalk.mode == "stream":
            from adapters.im.dingtalk.stream import StreamRobot  # most installations need no WebSocket client

            parts.add_channel(StreamRobot(dingtalk, parts.cache))
        else:
            parts.add_channel(DingTalkRobot(dingtalk, parts.cache, window, public_url))


def _add_wecom(parts: Parts) -> None:
    wecom, by_url, by_socket = load(WeComSettings), load(UrlSettings), load(SocketSettings)
    window, api = parts.settings.callback_window_seconds, None
    if by_url.enabled and by_socket.enabled:
        raise ConfigError("a smart bot has one mode: set XIAOBAN_WECOM_BOT_TOKEN or XIAOBAN_WECOM_BOT_ID, not both")
    if wecom.enabled:
        parts.add_channel(app := WeComApp(wecom, parts.cache, window))
        api = app.api
    if by_url.enabled:
        parts.add_channel(UrlBot(by_url, wecom.api_base, api, parts.cache, window))
    if by_socket.enabled:
        from adapters.im.wecom.bot_socket import SocketBot

        parts.add_channel(SocketBot(by_socket, wecom.api_base, api, parts.cache))


def open_messaging(parts: Parts, identity: Identity) -> Messaging:
    store, queue, channels, settings, chats = (
        parts.store,
        parts.queue,
        parts.channels,
        parts.settings,
        parts.config.chats,
    )
    operators_own = {Terminal.name}  # `ask` and `eval`
    quotas = Quotas(
        parts.cache, settings.messages_per_minute, settings.tokens_per_day, settings.timezone, operators_own
    )
    inbox = Inbox(store, queue, channels, identity, quotas, chats.bot_names)
    outbox = Outbox(store, queue, channels, parts.config.output.policy())
    Sender(store, queue, outbox, channels, chats.send_limits)
    asking = Asking(store, queue, outbox, parts.config.approvals, settings.timezone)
    ledger = Ledger(
        queue, outbox, asking, Rules(parts.config.approvals.rules), settings.confirm_seconds, settings.execute_seconds
    )
    Presses(queue, inbox, outbox, ledger, identity)
    messenger = Messenger(store, inbox, outbox, identity, channels)
    parts.add_connection("messenger", messenger)
    attachments = Attachments(store, queue, channels, parts.cache, settings.memory_seconds)
    replies = Replies(inbox, outbox, ledger, messenger, attachments, channels, parts.cache, chats)
    return Messaging(inbox, outbox, ledger, messenger, replies, attachments)


def add_gateways(bot: Bot) -> None:
    """Long connections, which only a server opens."""
    for channel in bot.channels.values():
        if channel.connects_as:
            bot.services.append(Gateway(channel, Reception(bot), bot.store, bot.queue).start)
