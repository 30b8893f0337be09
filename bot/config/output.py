"""The `output` section of xiaoban.yaml."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from adapters.mail import MailAddress
from bot.config.documents import Strict, validated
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
VariableName = Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$")]  # of the environment variable that holds a secret
TargetName = Annotated[str, Field(pattern=r"^[\w-]+$", max_length=24)]


class LegacyConfig(Strict):
    tags: list[Annotated[str, AfterValidator(_legacy_tag)]] = sorted(DEFAULT.legacy_tags)
    limit: int = Field(DEFAULT.legacy_limit, ge=legacy.SHORTEST_LIMIT)


class WebhookTarget(Strict):
    type: str  # a platform's name, and -webhook
    url_env: VariableName
    secret_env: VariableName | None = None
    keyword: str = Field("", max_length=50)  # added to a message that lacks it


class MailTarget(Strict):
    type: Literal["mail"]
    to: list[Annotated[MailAddress, Field(min_length=1)]] = Field(min_length=1)
    subject: str = ""


class LegacyTarget(Strict):
    type: Literal["legacy"]
    url: str = ""
    url_env: VariableName | None = None
    field: str = Field(min_length=1)
    fields: dict[str, str] = {}
    fields_env: dict[str, VariableName] = {}
    encoding: Literal["gbk", "utf-8"] = "gbk"
    success_text: str = ""

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.url) == bool(self.url_env):
            raise ValueError("give either url or url_env")
        return self


Target = WebhookTarget | MailTarget | LegacyTarget


def _target(given: Any) -> Target:
    kinds: dict[str, type[Target]] = {"mail": MailTarget, "legacy": LegacyTarget}
    kind = str(given.get("type")) if isinstance(given, dict) else ""
    if kind not in kinds and not kind.endswith("-webhook"):
        raise ValueError("type must be mail, legacy, or a platform's name and -webhook")
    return validated(kinds.get(kind, WebhookTarget), given)


class OutputConfig(Strict):
    link_hosts: list[Host] = []  # the wiring adds the company's own systems
    mail_domains: list[Host] = []  # where skills may send mail; if empty, the sender's own domain
    legacy: LegacyConfig = LegacyConfig()
    targets: dict[TargetName, Annotated[Target, PlainValidator(_target)]] = {}

    def policy(self) -> Policy:
        return Policy(frozenset(self.link_hosts), frozenset(self.legacy.tags), self.legacy.limit)
