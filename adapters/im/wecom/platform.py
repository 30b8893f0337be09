"""WeCom's app, smart bot and group webhook, as one platform."""

from collections.abc import Iterator

from adapters.errors import ConfigError
from adapters.im.base import Channel
from adapters.im.platform import Host, Platform
from adapters.im.wecom import dialects
from adapters.im.wecom.app import WeComApp, WeComSettings
from adapters.im.wecom.bot import SocketSettings, UrlSettings
from adapters.im.wecom.bot_url import UrlBot
from adapters.im.wecom.setup import SETUP
from adapters.im.wecom.sign_in import WeComSignIn, WeComSignInSettings
from adapters.im.wecom.webhook import WeComWebhook


def _open_channels(host: Host) -> Iterator[Channel]:
    wecom, by_url, by_socket = host.load(WeComSettings), host.load(UrlSettings), host.load(SocketSettings)
    if by_url.enabled and by_socket.enabled:
        raise ConfigError("a smart bot has one mode: set XIAOBAN_WECOM_BOT_TOKEN or XIAOBAN_WECOM_BOT_ID, not both")
    api = None
    if wecom.enabled:
        yield (app := WeComApp(wecom, host.cache, host.callback_window))
        api = app.api
    if by_url.enabled:
        yield UrlBot(by_url, wecom.api_base, api, host.cache, host.callback_window)
    if by_socket.enabled:
        from adapters.im.wecom.bot_socket import SocketBot  # with websockets, which is slow to import

        yield SocketBot(by_socket, wecom.api_base, api, host.cache)


def _open_webhook(name: str, url: str, secret: str, keyword: str) -> WeComWebhook:
    if secret or keyword:
        raise ValueError("a WeCom webhook takes no secret_env or keyword")
    return WeComWebhook(name, url)


def _open_sign_in(host: Host) -> WeComSignIn | None:
    app = host.load(WeComSettings)
    return WeComSignIn(app, host.load(WeComSignInSettings), host.cache) if app.enabled else None


WECOM = Platform(
    name="wecom",
    headings=("企业微信", "企微"),
    ids_ignore_case=True,
    titles={"wecom": "企微应用", "wecom-bot": "企微机器人", "wecom-webhook": "企微群推送"},
    dialects={"wecom": dialects.APP, "wecom-bot": dialects.BOT, "wecom-webhook": dialects.WEBHOOK},
    open_channels=_open_channels,
    fix="Check XIAOBAN_WECOM_CORP_ID and XIAOBAN_WECOM_SECRET, and the way to XIAOBAN_WECOM_API_BASE.",
    setup=SETUP,
    open_sign_in=_open_sign_in,
    open_webhook=_open_webhook,
)
