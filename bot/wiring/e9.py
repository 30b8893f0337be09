"""E9 as the staff directory, and as the connections `e9` and `e9_api`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from string import Formatter
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from adapters.errors import ConfigError, RemoteError
from adapters.office.base import Office
from adapters.office.directory import Directory
from adapters.office.e9.api import E9Api, E9ApiSettings, register
from adapters.office.e9.attendance import E9Attendance
from adapters.office.e9.database import E9Database
from adapters.office.e9.decisions import E9Decisions
from adapters.office.e9.directory import E9Directory
from adapters.office.e9.filing import E9Filing
from adapters.office.e9.forms import E9Forms
from adapters.office.e9.lapses import has_lapsed
from adapters.office.e9.leave import E9Leave
from adapters.office.e9.pages import E9Pages
from adapters.office.e9.people import E9People
from adapters.office.e9.requests import E9Requests
from adapters.office.e9.vocabulary import field_labels, site_names
from adapters.settings import BaseUrl
from adapters.sql import Database
from bot.config.documents import Strict
from bot.config.file import Config
from bot.config.settings import load
from bot.config.spelling import closest, hint, possible_names
from bot.routing.direct.names import Source
from bot.wiring.foundation import Foundation
from bot.wiring.offices.options import OfficeOptions
from bot.wiring.platforms import IDS_IGNORE_CASE, id_headings
from egress.policy import host_of

_DATABASE_SETTING = "XIAOBAN_E9_DATABASE_URL"

_Identifier = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]

_OUR_LABELS = {"手机", "座机", "邮箱", "工号", "职级", "合同到期", "试用期结束"}  # on cards and HR files


class _OpenTable(Strict):
    columns: list[_Identifier] = []
    about: str = ""


class _FreeSql(Strict):
    open: dict[_Identifier, _OpenTable] = {}
    close: list[Annotated[str, Field(pattern=r"^\w+(\.\w+)?$")]] = []
    rows: PositiveInt = 200
    seconds: PositiveFloat = 10
    notes: list[str] = []
    examples: dict[str, str] = {}


class _Options(OfficeOptions):
    """`packs.e9` in xiaoban.yaml."""

    web_url: BaseUrl = ""
    link_pages: Literal["pc", "mobile"] = "pc"
    link_template: str = "{url}"
    sql: _FreeSql = _FreeSql()

    @field_validator("link_template")
    @classmethod
    def _holds_the_page(cls, template: str) -> str:
        used = {name for _, name, _, _ in Formatter().parse(template) if name is not None}
        if not used or not used <= {"url", "path", "encoded_url", "encoded_path"}:
            raise ValueError("must hold {url}, {path}, {encoded_url} or {encoded_path}, and no other name")
        return template


@dataclass(frozen=True)
class E9:
    """What the bot takes from E9."""

    services: dict[str, Any]
    directory: Directory | None = None
    names: Sequence[Source] = ()  # of people, departments and workflows, for routing
    doubts: Sequence[str] = ()  # about what configuration names in it
    has_lapsed: Callable[[int], bool] = lambda request_id: False
    office: Office = field(default_factory=Office)


def open_e9(base: Foundation) -> E9:
    api, url = load(E9ApiSettings), base.settings.e9_database_url.get_secret_value()
    if not url:
        if api.enabled:
            raise ConfigError(f"{api.variable('api_base')} is set, so {_DATABASE_SETTING} must be set too")
        if "e9" in (base.config.office, base.config.identity.directory):
            raise ConfigError(f"office or identity.directory is e9, so {_DATABASE_SETTING} must be set")
        parts = ("api", "directory", "people", "pages", "requests", "decisions", "forms", "values")
        return E9(dict.fromkeys(["e9", *(f"e9_{part}" for part in parts)]))
    columns = base.config.identity.e9_columns
    for platform, column in columns.items():
        if platform not in (known := id_headings(base.config)):
            raise ConfigError(f"identity.e9_columns names {platform}; the platforms are {', '.join(known)}")
        if column.rpartition(".")[0] not in ("", "cus_fielddata"):
            raise ConfigError(f"identity.e9_columns.{platform} must be a column of hrmresource, or cus_fielddata.NAME")
    _complete_options(base.config, api)
    database = base.owning(E9Database(url, _DATABASE_SETTING))
    directory = E9Directory(database, columns, IDS_IGNORE_CASE)
    e9_api = base.owning(E9Api(api, base.cache)) if api.enabled else None
    people = E9People(database)
    services: dict[str, Any] = {"e9": database, "e9_api": e9_api, "e9_directory": directory, "e9_people": people}
    options = base.config.packs["e9"]
    pages, closed = E9Pages(options), options["closed_workflows"]
    requests = E9Requests(database, pages, {*closed, *(options["aliases"].get(name, name) for name in closed)})
    decisions = E9Decisions(database, e9_api) if e9_api else None
    services |= {"e9_pages": pages, "e9_requests": requests, "e9_decisions": decisions}
    services |= {"e9_forms": E9Forms(database), "e9_values": requests.values}
    filing = E9Filing(database, e9_api, requests, pages)
    office = Office(people, requests, decisions, filing, E9Attendance(database, people), E9Leave(database), filing)
    names, doubts = [partial(site_names, database)], [*_doubts(base.config, database)]
    return E9(services, directory, names, doubts, partial(has_lapsed, database), office)


def _complete_options(config: Config, api: E9ApiSettings) -> None:
    """Checks `packs.e9`, fills in where E9's pages are, and allows links to the sign-on address."""
    options = config.source.validated(_Options, config.packs.get("e9") or {}, "packs", "e9")
    options.web_url = options.web_url or api.api_base
    config.packs["e9"] = options.model_dump()
    config.output.link_hosts += filter(None, [host_of(options.link_template)])


def _doubts(config: Config, database: Database) -> Iterator[str]:
    """Warnings only: E9 may have renamed something since the last start, and that must not keep the bot down."""
    options, place = config.packs["e9"], config.source.at(["packs", "e9"])
    with suppress(RemoteError, sa.exc.DBAPIError):  # the catalogue reports a database that is away, or lacks a table
        for name in unknown_workflows(options, database):
            meant = closest(name, _workflow_names(database))
            yield f"{place}E9 has no workflow {name}, so that entry does nothing.{hint(meant)}"
        labels = field_labels(database) | _OUR_LABELS if options["closed_fields"] else set()
        for label in (entry.rpartition("/")[2] for entry in options["closed_fields"]):
            if label not in labels and possible_names(label) == [label]:  # the parts of a list are checked singly
                yield (
                    f"{place}no field of E9 is labelled {label}. Unless an answer shows just that label, "
                    f"the entry closes nothing.{hint(closest(label, labels))}"
                )


def _workflow_names(database: Database) -> set[str]:
    return {row["workflowname"] or "" for row in database.query("SELECT w.workflowname FROM workflow_base w")}


def unknown_workflows(options: dict[str, Any], database: Database) -> list[str]:
    """The workflows that `packs.e9` names and E9 does not have. Such an entry closes and enables nothing."""
    lists = (options["approve_workflows"], options["submit_workflows"])
    enabled = [name for listed in lists if listed != "all" for name in listed]
    with_closed_fields = [entry.rpartition("/")[0] for entry in options["closed_fields"] if "/" in entry]
    named = dict.fromkeys([*options["closed_workflows"], *enabled, *with_closed_fields])
    known = _workflow_names(database) if named else set()
    found = {name for name in named if known & {name, options["aliases"].get(name, name)}}
    parts = {part for name in found for part in possible_names(name)}
    # An entry that was divided is judged by its parts, unless it is itself a workflow's name.
    divided = {name for name in named if set(possible_names(name)) & (named.keys() - {name})}
    return [name for name in named if name not in found | parts | divided]


def register_app(base: str, app_id: str) -> dict[str, str]:
    """Registers with E9's API, and returns the variables that use the registration."""
    secret, server_key = register(base, app_id)
    values = {"api_base": base, "app_id": app_id, "secret": secret, "server_key": server_key}
    return {E9ApiSettings.variable(name): value for name, value in values.items()}
