"""Rendering by the names that `xiaoban render --to` takes."""

import egress
from bot.wiring.platforms import RENDERERS


def render(markdown, markup, *policy):
    return egress.render(markdown, RENDERERS[markup], *policy)


def deliverable(markdown, markup, *policy, **options):
    return egress.deliverable(markdown, markup and RENDERERS[markup], *policy, **options)
