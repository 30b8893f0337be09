"""Pure functions from a reply in Markdown to what one channel can show."""

from collections.abc import Callable

from egress import legacy, mail, overflow, web
from egress.document import Block
from egress.files import File
from egress.guard import guarded
from egress.masking import masked
from egress.parse import parse
from egress.policy import DEFAULT, Policy

__all__ = ["RENDERERS", "Policy", "Renderer", "deliverable", "render"]

Renderer = Callable[[list[Block], Policy], list[str]]

RENDERERS: dict[str, Renderer] = {
    "mail": mail.render,
    "web": web.render,
    "legacy": legacy.render,
}

MOST_MESSAGES = 3


def render(markdown: str, markup: Renderer, policy: Policy = DEFAULT) -> list[str]:
    """The messages that carry all of `markdown` in that markup, in order."""
    return markup(guarded(parse(markdown), policy), policy)


def deliverable(
    markdown: str, markup: Renderer | None, policy: Policy = DEFAULT, files_allowed: bool = False
) -> tuple[list[str], list[File]]:
    """Like `render`, but a flood of messages becomes a summary and a workbook. No markup leaves it Markdown."""
    if markup is None:
        return [masked(markdown)] if markdown else [], []
    blocks = guarded(parse(markdown), policy)
    messages = markup(blocks, policy)
    if len(messages) <= MOST_MESSAGES or not files_allowed:
        return messages, []
    attachment = overflow.workbook(blocks)
    notice = overflow.notice(attachment)
    summary = markup([*overflow.shortened(blocks), notice], policy)
    if len(summary) > MOST_MESSAGES:
        summary = summary[:1] + markup([notice], policy)
    return summary, [attachment]
