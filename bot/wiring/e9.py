"""E9 as the staff directory, and as the connections `e9` and `e9_api`."""

from typing import Any

from adapters.cache import Cache
from adapters.e9.api import E9Api, E9ApiSettings, register
from adapters.e9.database import E9Database
from adapters.e9.directory import E9Directory
from adapters.errors import ConfigError
from adapters.people import Directory
from bot.config import Config
from bot.settings import Settings, load
from bot.wiring.channels import IDS_IGNORE_CASE, PLATFORMS

_DATABASE_SETTING = "XIAOBAN_E9_DATABASE_URL"


def open_e9(settings: Settings, config: Config, cache: Cache) -> tuple[dict[str, Any], Directory | None]:
    api, url = load(E9ApiSettings), settings.e9_database_url.get_secret_value()
    if not url:
        if api.enabled:
            raise ConfigError(f"{api.variable('api_base')} is set, so {_DATABASE_SETTING} must be set too")
        return {}, None
    columns = config.identity.e9_columns
    for platform, column in columns.items():
        if platform not in PLATFORMS:
            raise ConfigError(f"identity.e9_columns names {platform}; the platforms are {', '.join(PLATFORMS)}")
        if column.rpartition(".")[0] not in ("", "cus_fielddata"):
            raise ConfigError(f"identity.e9_columns.{platform} must be a column of hrmresource, or cus_fielddata.NAME")
    database = E9Database(url, _DATABASE_SETTING)
    connections = {"e9": database} | ({"e9_api": E9Api(api, cache)} if api.enabled else {})
    return connections, E9Directory(database, columns, IDS_IGNORE_CASE)


def register_app(base: str, app_id: str) -> dict[str, str]:
    """Registers with E9's API, and returns the variables that use the registration."""
    secret, server_key = register(base, app_id)
    values = {"api_base": base, "app_id": app_id, "secret": secret, "server_key": server_key}
    return {E9ApiSettings.variable(field): value for field, value in values.items()}
