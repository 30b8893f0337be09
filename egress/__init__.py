"""Pure functions from a reply in Markdown to what one channel can show."""

from collections.abc import Callable
from functools import partial

from egress import im, web
from egress.document import Block
from egress.parse import parse

RENDERERS: dict[str, Callable[[list[Block]], list[str]]] = {
    "wecom": partial(im.render, dialect=im.WECOM),
    "dingtalk": partial(im.render, dialect=im.DINGTALK),
    "web": web.render,
}


def render(markdown: str, channel: str) -> list[str]:
    """The messages that carry `markdown` on `channel`, in order."""
    return RENDERERS[channel](parse(markdown))
