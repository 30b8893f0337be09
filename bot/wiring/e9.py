"""E9 as the staff directory, and as the connections `e9` and `e9_api`."""

from string import Formatter
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from adapters.e9.api import E9Api, E9ApiSettings, register
from adapters.e9.database import E9Database
from adapters.e9.directory import E9Directory
from adapters.errors import ConfigError
from adapters.people import Directory
from adapters.settings import BaseUrl
from adapters.sql import Database
from bot.config import Config
from bot.documents import Strict, validated
from bot.settings import load
from bot.wiring.channels import IDS_IGNORE_CASE, PLATFORMS
from bot.wiring.parts import Parts
from egress.policy import host_of

_DATABASE_SETTING = "XIAOBAN_E9_DATABASE_URL"

_Identifier = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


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


class _Options(Strict):
    """`packs.e9` in xiaoban.yaml. A misspelt `closed_fields` must not leave the fields open."""

    aliases: dict[str, str] = {}
    approve_workflows: Literal["all"] | list[str] = []
    closed_workflows: list[str] = []
    closed_fields: list[str] = []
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


def add_e9(parts: Parts) -> Directory | None:
    api, url = load(E9ApiSettings), parts.settings.e9_database_url.get_secret_value()
    if not url:
        if api.enabled:
            raise ConfigError(f"{api.variable('api_base')} is set, so {_DATABASE_SETTING} must be set too")
        return None
    columns = parts.config.identity.e9_columns
    for platform, column in columns.items():
        if platform not in PLATFORMS:
            raise ConfigError(f"identity.e9_columns names {platform}; the platforms are {', '.join(PLATFORMS)}")
        if column.rpartition(".")[0] not in ("", "cus_fielddata"):
            raise ConfigError(f"identity.e9_columns.{platform} must be a column of hrmresource, or cus_fielddata.NAME")
    _complete_options(parts.config, api)
    database = E9Database(url, _DATABASE_SETTING)
    parts.add_connection("e9", database)
    if api.enabled:
        parts.add_connection("e9_api", E9Api(api, parts.cache))
    directory = E9Directory(database, columns, IDS_IGNORE_CASE)
    parts.add_connection("e9_directory", directory)
    return directory


def _complete_options(config: Config, api: E9ApiSettings) -> None:
    """Checks `packs.e9`, fills in where E9's pages are, and allows links to the sign-on address."""
    try:
        options = validated(_Options, config.packs.get("e9") or {})
    except ValueError as error:
        raise ConfigError(f"packs.e9: {error}") from None
    options.web_url = options.web_url or api.api_base
    config.packs["e9"] = options.model_dump()
    config.output.link_hosts += filter(None, [host_of(options.link_template)])


def unknown_workflows(options: dict[str, Any], database: Database) -> list[str]:
    """The workflows that `packs.e9` names and E9 does not have. Such an entry closes and enables nothing."""
    known = {row["workflowname"] for row in database.query("SELECT w.workflowname FROM workflow_base w")}
    enabled = [] if options["approve_workflows"] == "all" else options["approve_workflows"]
    with_closed_fields = [entry.rpartition("/")[0] for entry in options["closed_fields"] if "/" in entry]
    named = dict.fromkeys([*options["closed_workflows"], *enabled, *with_closed_fields])
    return [name for name in named if known.isdisjoint({name, options["aliases"].get(name, name)})]


def register_app(base: str, app_id: str) -> dict[str, str]:
    """Registers with E9's API, and returns the variables that use the registration."""
    secret, server_key = register(base, app_id)
    values = {"api_base": base, "app_id": app_id, "secret": secret, "server_key": server_key}
    return {E9ApiSettings.variable(field): value for field, value in values.items()}
