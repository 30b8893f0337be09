"""The chat platforms that the settings switch on."""

from collections.abc import Iterable

from adapters.cache import Cache
from adapters.im.base import Channel
from adapters.im.dingtalk.robot import DingTalkRobot, DingTalkSettings
from adapters.im.local import Terminal
from adapters.im.wecom.app import WeComApp, WeComSettings
from bot.identity import LOGIN
from bot.settings import Settings, load

# Each platform, with the other headings that its column may have in a CSV file.
PLATFORMS: dict[str, Iterable[str]] = {"wecom": ("企业微信", "企微"), "dingtalk": ("钉钉",)}
IDS_IGNORE_CASE = {"wecom", LOGIN}


def open_channels(settings: Settings, cache: Cache) -> list[Channel]:
    channels: list[Channel] = [Terminal()]
    window = settings.callback_window_seconds
    if (wecom := load(WeComSettings)).enabled:
        channels.append(WeComApp(wecom, cache, window))
    if (dingtalk := load(DingTalkSettings)).enabled:
        channels.append(DingTalkRobot(dingtalk, cache, window, settings.public_url))
    return channels
