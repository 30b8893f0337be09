"""One reply as each channel would get it."""

from typing import Any

import egress
from bot.wiring.platforms import RENDERERS, TITLES
from egress import Policy
from egress.split import size

_LABELS = {**TITLES, "mail": "邮件纯文本", "web": "网页", "legacy": "旧系统"}


def previews(markdown: str, policy: Policy) -> list[dict[str, Any]]:
    shown = []
    for markup, label in _LABELS.items():
        parts, files = egress.deliverable(markdown, RENDERERS[markup], policy, files_allowed=markup in TITLES)
        messages = [{"source": part, "bytes": size(part), "html": _look(part, markup, policy)} for part in parts]
        shown.append({"markup": markup, "label": label, "messages": messages, "files": [file.name for file in files]})
    return shown


def _look(part: str, markup: str, policy: Policy) -> str:
    """Roughly what a client makes of the message. Nothing for plain text, which is its own picture."""
    if markup in ("web", "legacy"):
        return part
    return "" if markup == "mail" else "".join(egress.render(part, RENDERERS["web"], policy))
