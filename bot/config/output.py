"""The `output` section of xiaoban.yaml."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from bot.documents import Strict
from egress import legacy
from egress.policy import DEFAULT, Policy


def _host(value: str) -> str:
    if not re.fullmatch(r"(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*", value.lower()):
        raise ValueError(f"{value} is not a bare name such as oa.example.com or *.example.com")
    return value.lower()


def _legacy_tag(value: str) -> str:
    if value not in legacy.TAGS:
        raise ValueError(f"{value} is not one of {', '.join(legacy.TAGS)}")
    return value


Host = Annotated[str, AfterValidator(_host)]


class LegacyConfig(Strict):
    tags: list[Annotated[str, AfterValidator(_legacy_tag)]] = sorted(DEFAULT.legacy_tags)
    limit: int = Field(DEFAULT.legacy_limit, ge=legacy.SHORTEST_LIMIT)


class OutputConfig(Strict):
    link_hosts: list[Host] = []  # the wiring adds the company's own systems
    legacy: LegacyConfig = LegacyConfig()

    def policy(self) -> Policy:
        return Policy(frozenset(self.link_hosts), frozenset(self.legacy.tags), self.legacy.limit)
