"""Feishu's app bot and group webhook, as one platform."""

from collections.abc import Iterator

from adapters.im.base import Channel
from adapters.im.feishu.bot import MARKUP, FeishuBot
from adapters.im.feishu.settings import FeishuSettings
from adapters.im.feishu.setup import SETUP
from adapters.im.feishu.sign_in import FeishuSignIn, FeishuSignInSettings
from adapters.im.feishu.webhook import FeishuWebhook
from adapters.im.platform import Host, Platform


def _open_channels(host: Host) -> Iterator[Channel]:
    settings = host.load(FeishuSettings)
    if settings.enabled and settings.mode == "socket":
        from adapters.im.feishu.bot_socket import SocketBot  # with websockets, which is slow to import

        yield SocketBot(settings, host.cache, host.callback_window)
    elif settings.enabled:
        yield FeishuBot(settings, host.cache, host.callback_window)


def _open_sign_in(host: Host) -> FeishuSignIn | None:
    app = host.load(FeishuSettings)
    return FeishuSignIn(app, host.load(FeishuSignInSettings)) if app.enabled else None


FEISHU = Platform(
    name="feishu",
    headings=("飞书", "lark"),
    ids_ignore_case=False,
    titles={"feishu": "飞书"},
    dialects={"feishu": MARKUP},
    open_channels=_open_channels,
    fix="Check XIAOBAN_FEISHU_APP_ID and its secret, that the bot is enabled, and the way to XIAOBAN_FEISHU_API_BASE.",
    setup=SETUP,
    open_sign_in=_open_sign_in,
    open_webhook=FeishuWebhook,
)
