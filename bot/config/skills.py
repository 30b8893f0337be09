"""The `skills` section of xiaoban.yaml: what the operator decides about a skill that someone else wrote."""

from typing import Literal

from pydantic import NonNegativeInt

from bot.config.documents import Strict
from bot.config.spelling import Names


class SkillConfig(Strict):
    enabled: bool = True
    scope: Literal["everyone"] | Names | None = None
    version: str | None = None
    weights: dict[str, NonNegativeInt] = {}  # each version's share of the people
