"""The chat platforms that there are. A further one is a folder under adapters/im, and an entry here."""

import egress
from adapters.im.dingtalk.platform import DINGTALK
from adapters.im.feishu.platform import FEISHU
from adapters.im.local import LocalChannel
from adapters.im.wecom.platform import WECOM

PLATFORMS = {platform.name: platform for platform in (WECOM, DINGTALK, FEISHU)}  # as an unprompted DM tries them

HEADINGS = {name: platform.headings for name, platform in PLATFORMS.items()}
IDS_IGNORE_CASE = {LocalChannel.platform, *(name for name, platform in PLATFORMS.items() if platform.ids_ignore_case)}
TITLES = {name: title for platform in PLATFORMS.values() for name, title in platform.titles.items()}
RENDERERS: dict[str, egress.Renderer] = {
    **{name: dialect for platform in PLATFORMS.values() for name, dialect in platform.dialects.items()},
    **egress.RENDERERS,
}
