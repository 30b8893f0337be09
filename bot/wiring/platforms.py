"""The chat platforms that there are. A further one is a folder under adapters/im, and an entry here."""

from collections.abc import Iterable

import egress
from adapters.im.dingtalk.platform import DINGTALK
from adapters.im.feishu.platform import FEISHU
from adapters.im.local import LocalChannel
from adapters.im.wecom.platform import WECOM
from bot.config.connections import HttpConfig
from bot.config.file import Config

PLATFORMS = {platform.name: platform for platform in (WECOM, DINGTALK, FEISHU)}  # as an unprompted DM tries them

IDS_IGNORE_CASE = {LocalChannel.platform, *(name for name, platform in PLATFORMS.items() if platform.ids_ignore_case)}
TITLES = {name: title for platform in PLATFORMS.values() for name, title in platform.titles.items()}
RENDERERS: dict[str, egress.Renderer] = {
    **{name: dialect for platform in PLATFORMS.values() for name, dialect in platform.dialects.items()},
    **egress.RENDERERS,
}


def id_headings(config: Config) -> dict[str, Iterable[str]]:
    """Each platform and company system in which people have ids, with the other headings of its staff file column."""
    systems = {
        name: [system.title] if system.title else []
        for name, system in config.connections.items()
        if isinstance(system, HttpConfig) and system.staff_ids
    }
    return {**systems, **{name: platform.headings for name, platform in PLATFORMS.items()}}
