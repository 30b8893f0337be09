"""The variables that this installation knows beyond the declared settings."""

import os
import re

from bot.config import environment
from bot.config.file import Config
from bot.tasks import hooks


def refuse_misspelt_variables(config: Config) -> None:
    environment.refuse_misspelt({*environment.declared(), *own_variables(config)})


def own_variables(config: Config) -> list[str]:
    """Those whose names the company chooses: the secrets that xiaoban.yaml names, and those of hooks."""
    events = (re.fullmatch(r"[^_]+_HOOKS?_(\w+)_[^_]+", name) for name in os.environ)
    named = re.findall(rf"\b{environment.PREFIX}\w+", re.sub(r"(?m)(^|\s)#.*", "", config.source.text))
    return [*named, *(hooks.variable(event[1]) for event in events if event)]
