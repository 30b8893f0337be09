"""The `connections` section of xiaoban.yaml. A key that ends in `_env` names the variable that holds a secret."""

from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, PositiveFloat, field_validator, model_validator

from adapters.settings import BaseUrl
from bot.config.documents import Strict
from bot.config.spelling import Names

Code = Annotated[str, BeforeValidator(lambda code: str(code).lower() if isinstance(code, bool) else code)]

_SIGNED_PARTS = dict.fromkeys(["method", "path", "body", "body_sha256", "timestamp", "nonce", "signature"], "")


class BasicAuth(Strict):
    type: Literal["basic"]
    username: str
    password_env: str


class BearerAuth(Strict):
    type: Literal["bearer"]
    token_env: str
    header: str = ""  # sends the bare token under this name, as API keys are sent


class OAuth2(Strict):
    type: Literal["oauth2"]
    token_url: str  # a path means one under the connection's own address
    client_id: str
    client_secret_env: str
    scope: str = ""


class HmacAuth(Strict):
    type: Literal["hmac"]
    secret_env: str
    signed: str = "{method}\n{path}\n{timestamp}\n{body_sha256}"
    headers: dict[str, str] = {"X-Timestamp": "{timestamp}", "X-Signature": "{signature}"}

    @model_validator(mode="after")
    def _names_known_parts(self) -> Self:
        try:
            "".join([self.signed, *self.headers.values()]).format_map(_SIGNED_PARTS)
        except KeyError as error:
            raise ValueError(f"{error} is none of {', '.join(_SIGNED_PARTS)}") from None
        return self


class Errors(Strict):
    field: str = ""
    ok: list[Code] = ["0"]
    message: str = ""
    retryable: list[Code] = []
    repairable: list[Code] = []
    not_found: list[Code] = []
    conflict: list[Code] = []


class Translated(Strict):
    dictionary: dict[str, dict[int | str, str]] = {}
    times: list[str] = []
    time_format: str = "iso"
    timezone: ZoneInfo | None = None

    @field_validator("dictionary")
    @classmethod
    def _reads_both_ways(cls, dictionary: dict[str, dict[int | str, str]]) -> dict[str, dict[int | str, str]]:
        for name, words in dictionary.items():
            if len(set(words.values())) < len(words):
                raise ValueError(f"two codes of {name} have one word, so it could not be sent back")
        return dictionary


class HttpConfig(Translated):
    type: Literal["http", "webhook"]
    title: str = ""
    url: BaseUrl = ""
    url_env: str = ""
    auth: Annotated[BasicAuth | BearerAuth | OAuth2 | HmacAuth, Field(discriminator="type")] | None = None
    headers: dict[str, str] = {}
    timeout: PositiveFloat = 10
    errors: Errors = Errors()

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.url) == bool(self.url_env):
            raise ValueError("give either url or url_env")
        return self


class SqlConfig(Translated):
    type: Literal["sql"]
    url_env: str


class QueueConfig(Strict):
    type: Literal["queue"]
    url_env: str
    stream: str


class FolderConfig(Strict):
    type: Literal["folder"]
    path: Path
    roles: Names = []


ConnectionConfig = Annotated[HttpConfig | SqlConfig | QueueConfig | FolderConfig, Field(discriminator="type")]
