"""One reply as each channel would get it."""

from typing import Any

import egress
from egress import Policy
from egress.split import size

# Each markup's name for a visitor, and whether its usual channel sends files.
_CHANNELS = {
    "wecom": ("企微应用", True),
    "wecom-bot": ("企微机器人", True),
    "wecom-webhook": ("企微群推送", True),
    "dingtalk": ("钉钉", True),
    "mail": ("邮件纯文本", False),
    "web": ("网页", False),
    "legacy": ("旧系统", False),
}


def previews(markdown: str, policy: Policy) -> list[dict[str, Any]]:
    shown = []
    for markup, (label, sends_files) in _CHANNELS.items():
        parts, files = egress.deliverable(markdown, markup, policy, sends_files)
        messages = [{"source": part, "bytes": size(part), "html": _look(part, markup, policy)} for part in parts]
        shown.append({"markup": markup, "label": label, "messages": messages, "files": [file.name for file in files]})
    return shown


def _look(part: str, markup: str, policy: Policy) -> str:
    """Roughly what a client makes of the message. Nothing for plain text, which is its own picture."""
    if markup in ("web", "legacy"):
        return part
    return "" if markup == "mail" else "".join(egress.render(part, "web", policy))
