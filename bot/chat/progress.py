"""What a turn is doing, for channels that show it. It is kept in Redis, and nothing depends on it."""

import re

from adapters.cache import Cache

THINKING = "正在思考…"

_KEPT_S = 400  # a little longer than a stream lives
_BEGINS_WITH_A_VERB = re.compile(r"查|搜|找|导出|画|绘|发|计算|统计|生成|同意|退回|提交|催|转|预[订约]|创建|关闭")


def line_for(title: str) -> str:
    return f"正在{title}…" if _BEGINS_WITH_A_VERB.match(title) else f"正在查询{title.removeprefix('我的')}…"


def note(cache: Cache, event_key: str, line: str) -> None:
    cache.set(f"progress:{event_key}", line, _KEPT_S)


def read(cache: Cache, event_key: str) -> str:
    return str(cache.get(f"progress:{event_key}") or "")
