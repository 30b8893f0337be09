"""E9 as the staff directory, and as the connections `e9` and `e9_api`."""

from adapters.e9.api import E9Api, E9ApiSettings, register
from adapters.e9.database import E9Database
from adapters.e9.directory import E9Directory
from adapters.errors import ConfigError
from adapters.people import Directory
from bot.settings import load
from bot.wiring.channels import IDS_IGNORE_CASE, PLATFORMS
from bot.wiring.parts import Parts

_DATABASE_SETTING = "XIAOBAN_E9_DATABASE_URL"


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
    database = E9Database(url, _DATABASE_SETTING)
    parts.add_connection("e9", database)
    if api.enabled:
        parts.add_connection("e9_api", E9Api(api, parts.cache))
    return E9Directory(database, columns, IDS_IGNORE_CASE)


def register_app(base: str, app_id: str) -> dict[str, str]:
    """Registers with E9's API, and returns the variables that use the registration."""
    secret, server_key = register(base, app_id)
    values = {"api_base": base, "app_id": app_id, "secret": secret, "server_key": server_key}
    return {E9ApiSettings.variable(field): value for field, value in values.items()}
