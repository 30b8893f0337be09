"""An `http:` or `emit:` skill as its YAML declares it."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from bot.config.documents import Strict
from bot.skills import templates
from bot.skills.manifest import Manifest
from bot.skills.showing import Show

Method = Annotated[Literal["GET", "POST", "PUT", "PATCH", "DELETE"], BeforeValidator(lambda name: str(name).upper())]


class Lookup(Strict):
    """A GET on the same system."""

    path: str = Field(pattern="^/")
    query: dict[str, Any] = {}
    select: str = ""


class Version(Lookup):
    """Reads the record that a write will change. Its version is then `{version}`."""

    field: str = "version"
    columns: dict[str, str] = {}  # what of it the card shows


class DryRun(Strict):
    """What makes the system check the write without doing it."""

    query: dict[str, Any] = Field(min_length=1)
    columns: dict[str, str] = {}  # what of its reply the card shows


class Pages(Strict):
    param: str = "page"
    first: int = 1
    next: str = ""  # where the reply holds the next cursor; without it, pages are numbered
    total: str = ""
    limit: PositiveInt = 10


class Request(Strict):
    connection: str = ""
    path: str = ""
    url: str = ""
    method: Method = "GET"
    query: dict[str, Any] | None = None
    body: Any = None
    headers: dict[str, str] = {}
    select: str = ""
    pages: Pages | None = None
    idempotency: Literal["header", "none"] = "none"
    existing: Lookup | None = None
    version: Version | None = None
    dry_run: DryRun | None = None

    @model_validator(mode="after")
    def _has_a_fixed_host(self) -> Self:
        if self.url and not self.connection and not self.path:
            address = urlsplit(self.url)
            if address.scheme not in ("http", "https") or not address.netloc or "{" in address.netloc:
                raise ValueError("url must begin with http:// or https:// and a host that no argument can change")
            self.url, self.path = f"{address.scheme}://{address.netloc}", self.url.split(address.netloc, 1)[1] or "/"
        elif self.url or not self.connection or not self.path.startswith("/"):
            raise ValueError("give either url, or connection and a path that begins with /")
        return self

    @property
    def slots(self) -> set[str]:
        return templates.names([self.path, self.query, self.body, self.headers])


class HttpSkill(Strict):
    http: Request
    show: Show = Show()

    def check_against(self, manifest: Manifest) -> None:
        request = self.http
        filled_by_us = [name for name, used in {"version": request.version, "page": request.pages}.items() if used]
        templates.check(request.model_dump(), [*manifest.properties, *filled_by_us], "http")
        if manifest.effect == "read" and request.method not in ("GET", "POST"):
            raise ValueError(f"{request.method} changes things, so the effect must be write")
        if request.version and "version" not in templates.names([request.query, request.body, request.headers]):
            raise ValueError("http: version is read but never sent. Put {version} in the body or a header")


class Event(Strict):
    connection: str
    event: dict[str, Any] | None = None  # by default, the arguments


class EmitSkill(Strict):
    emit: Event

    def check_against(self, manifest: Manifest) -> None:
        if manifest.effect != "write":
            raise ValueError("emit sends something out, so the effect must be write")
        templates.check(self.emit.event, manifest.properties, "emit")
