"""The `connections` section of xiaoban.yaml. A key that ends in `_env` names the variable that holds a secret."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat, model_validator

from adapters.settings import BaseUrl
from bot.config.documents import Strict
from bot.config.spelling import Names

Code = Annotated[str, BeforeValidator(lambda code: str(code).lower() if isinstance(code, bool) else code)]

Codes = Annotated[list[Code], BeforeValidator(lambda codes: codes if isinstance(codes, list) else [codes])]
Encoding = Literal["hex", "base64", "base64_of_hex"]

_MOMENT = ("timestamp", "timestamp_ms", "nonce")


def _check_slots(template: Any, known: Collection[str]) -> None:
    if isinstance(template, dict | list):
        for item in template.values() if isinstance(template, dict) else template:
            _check_slots(item, known)
    elif isinstance(template, str):
        try:
            template.format_map(dict.fromkeys(known, ""))
        except (KeyError, AttributeError) as error:
            raise ValueError(f"{error} is none of {', '.join(known)}") from None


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
    encoding: Encoding = "hex"

    @model_validator(mode="after")
    def _names_known_parts(self) -> Self:
        _check_slots([self.signed, self.headers], ["method", "path", "body", "body_sha256", *_MOMENT, "signature"])
        return self


class Carried(Strict):
    """Where each request carries the token."""

    headers: dict[str, str] = {}
    query: dict[str, str] = {}


class LoginAuth(Strict):
    type: Literal["login"]
    url: str = Field(pattern="^(/|https?://)")  # a path means one under the connection's own address
    secret_env: str
    method: Literal["GET", "POST"] = "POST"
    query: dict[str, Any] | None = None
    body: Any = None
    form: dict[str, Any] | None = None
    headers: dict[str, str] = {}
    signed: str = ""
    encoding: Encoding = "hex"
    ok: dict[str, Codes] = {}
    token: str = ""
    cookie: str = ""
    life: PositiveFloat | str = 1800
    send: Carried | None = None
    expired: dict[str, Codes] = {}
    expired_status: list[int] = []

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.token) == bool(self.cookie):
            raise ValueError("give either token, its place in the reply, or cookie, its name")
        if self.body is not None and self.form is not None:
            raise ValueError("give either body or form")
        signature = ["signature"] if self.signed else []
        _check_slots([self.query, self.body, self.form, self.headers], ["secret", *_MOMENT, *signature])
        _check_slots(self.signed, ["secret", *_MOMENT])
        _check_slots(self.carried.model_dump(), ["token"])
        return self

    @property
    def carried(self) -> Carried:
        usual = {"Cookie": f"{self.cookie}={{token}}"} if self.cookie else {"Authorization": "Bearer {token}"}
        return self.send or Carried(headers=usual)


class Errors(Strict):
    field: str = ""
    ok: list[Code] = ["0"]
    message: str = ""
    retryable: list[Code] = []
    repairable: list[Code] = []
    not_found: list[Code] = []
    conflict: list[Code] = []
    optional: bool = False


def _reads_both_ways(dictionary: dict[str, dict[int | str, str]]) -> dict[str, dict[int | str, str]]:
    for name, words in dictionary.items():
        if len(set(words.values())) < len(words):
            raise ValueError(f"two codes of {name} have one word, so it could not be sent back")
    return dictionary


Words = Annotated[dict[str, dict[int | str, str]], AfterValidator(_reads_both_ways)]


class Translated(Strict):
    dictionary: Words = {}
    times: list[str] = []
    time_format: str = "iso"
    timezone: ZoneInfo | None = None


class HttpConfig(Translated):
    type: Literal["http", "webhook"]
    title: str = ""
    url: BaseUrl = ""
    url_env: str = ""
    auth: Annotated[BasicAuth | BearerAuth | OAuth2 | HmacAuth | LoginAuth, Field(discriminator="type")] | None = None
    headers: dict[str, str] = {}
    timeout: PositiveFloat = 10
    errors: Errors = Errors()
    staff_ids: bool = False  # the staff list or the directory holds each person's id there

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
