"""DingTalk's robot and group webhook, as one platform."""

from collections.abc import Iterator
from functools import partial

from adapters.im.base import Channel
from adapters.im.dingtalk.api import DIALECT
from adapters.im.dingtalk.robot import DingTalkRobot, DingTalkSettings
from adapters.im.dingtalk.setup import SETUP
from adapters.im.dingtalk.sign_in import DingTalkSignIn, DingTalkSignInSettings
from adapters.im.dingtalk.webhook import DingTalkWebhook
from adapters.im.platform import Host, Platform


def _open_channels(host: Host) -> Iterator[Channel]:
    settings, count = host.load(DingTalkSettings), partial(host.count_call, "dingtalk")
    if settings.enabled and settings.mode == "stream":
        from adapters.im.dingtalk.stream import StreamRobot  # with websockets, which is slow to import

        yield StreamRobot(settings, host.cache, count)
    elif settings.enabled:
        yield DingTalkRobot(settings, host.cache, host.callback_window, host.public_url, count)


def _open_sign_in(host: Host) -> DingTalkSignIn | None:
    app = host.load(DingTalkSettings)
    return DingTalkSignIn(app, host.load(DingTalkSignInSettings), host.cache) if app.enabled else None


DINGTALK = Platform(
    name="dingtalk",
    headings=("钉钉",),
    ids_ignore_case=False,
    titles={"dingtalk": "钉钉"},
    dialects={"dingtalk": DIALECT},
    open_channels=_open_channels,
    fix="Check XIAOBAN_DINGTALK_CLIENT_ID and its secret, and the way to XIAOBAN_DINGTALK_API_BASE.",
    setup=SETUP,
    open_sign_in=_open_sign_in,
    open_webhook=DingTalkWebhook,
)
