"""An `http:` or `emit:` skill as its YAML declares it."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from bot.config.connections import Errors, Words
from bot.config.documents import Strict
from bot.skills import templates
from bot.skills.http import filters
from bot.skills.http.slots import date_slots
from bot.skills.manifest import Manifest
from bot.skills.showing import Show

Method = Annotated[Literal["GET", "POST", "PUT", "PATCH", "DELETE"], BeforeValidator(lambda name: str(name).upper())]

_ABOUT_THE_ASKER = {*templates.ABOUT_THE_CALL, templates.ASKERS_ID}
_SENT_WITH_A_WRITE = ("query", "body", "form", "headers")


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
    by: Literal["page", "offset"] = "page"
    first: int | None = None  # by default, page 1 or offset 0
    next: str = ""  # where the reply holds the next cursor; without it, pages are numbered
    total: str = ""
    more: str = ""  # where the reply says whether there is another page
    size: PositiveInt | None = None  # of a full page, so that a shorter one is the last
    limit: PositiveInt = 10

    @property
    def start(self) -> int | None:
        """The position of the first page. A cursor has none."""
        if self.next:
            return None
        return int(self.by == "page") if self.first is None else self.first


class Request(Strict):
    connection: str = ""
    path: str = ""
    url: str = ""
    method: Method = "GET"
    query: dict[str, Any] | None = None
    body: Any = None
    form: dict[str, Any] | None = None
    headers: dict[str, str] = {}
    filter: list[str] = []  # SQL conditions, which become {filter}
    errors: Errors | None = None  # for a connection that has none
    dictionary: Words = {}  # laid over the connection's
    select: str = ""
    fields: list[str] = []  # the names of a row's cells, where rows come as arrays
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
        if self.form is not None and (self.body is not None or self.method == "GET"):
            raise ValueError("form stands in place of body, and needs a method other than GET")
        return self

    @property
    def slots(self) -> set[str]:
        """The names that the request places, and the parameters that they are made from."""
        named = templates.names([self.path, self.query, self.body, self.form, self.headers, self.filter])
        searched = {name.removesuffix(filters.LIKE) for name in templates.names(self.filter)}
        return named | searched | {name.partition(".")[0] for name in named if name not in _ABOUT_THE_ASKER}


class HttpSkill(Strict):
    http: Request
    show: Show = Show()

    def check_against(self, manifest: Manifest) -> None:
        request = self.http
        ours = {"version": request.version, "page": request.pages, "filter": request.filter}
        given = [*manifest.properties, *date_slots(manifest), templates.ASKERS_ID]
        sent = request.model_dump(exclude={"filter", "dictionary", "errors"})
        templates.check(sent, [*given, *(name for name in ours if ours[name])], "http")
        templates.check(request.filter, [*given, *(name + filters.LIKE for name in manifest.properties)], "http")
        filters.check(request.filter)
        if request.filter and "filter" not in templates.names(sent):
            raise ValueError("http: filter is never sent. Put {filter} in the body or the query")
        if manifest.effect == "read" and request.method not in ("GET", "POST"):
            raise ValueError(f"{request.method} changes things, so the effect must be write")
        if request.version and "version" not in templates.names([sent[part] for part in _SENT_WITH_A_WRITE]):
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
