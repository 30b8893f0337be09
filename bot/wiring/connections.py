"""The company systems that xiaoban.yaml names."""

from pathlib import Path
from typing import Any

from adapters.connections import auth
from adapters.connections.dictionary import Dictionary
from adapters.connections.events import Stream, Webhook
from adapters.connections.http import HttpConnection
from adapters.connections.replies import ErrorCodes
from adapters.connections.sql import TranslatedDatabase
from adapters.errors import ConfigError
from adapters.folder import Folder, Folders
from adapters.http import Http
from bot.config import connections as config
from bot.skills.manifest import ADMIN
from bot.wiring.parts import Parts
from bot.wiring.secrets import secret, section


def add_connections(parts: Parts) -> None:
    folders: dict[str, Folder] = {}
    parts.add_connection("folders", Folders(folders))
    for name, declared in parts.config.connections.items():
        with section(f"connections.{name}"):
            if name in parts.connections:
                raise ConfigError("this name is a built-in connection's")
            parts.add_connection(name, connection := _open(parts, name, declared))
        if isinstance(connection, Folder):
            folders[name] = connection


def _open(parts: Parts, name: str, declared: config.ConnectionConfig) -> Any:
    match declared:
        case config.HttpConfig():
            connection = _http(parts, declared.title or name, declared)
            return connection if declared.type == "http" else Webhook(connection)
        case config.SqlConfig():
            return TranslatedDatabase(secret(declared.url_env), declared.url_env, _dictionary(parts, declared))
        case config.QueueConfig():
            return Stream(secret(declared.url_env), declared.stream)
        case config.FolderConfig():
            return Folder((parts.settings.config or Path()).parent / declared.path, [ADMIN, *declared.roles])


def _http(parts: Parts, title: str, declared: config.HttpConfig) -> HttpConnection:
    url = declared.url or secret(declared.url_env).rstrip("/")
    if not url.startswith(("http://", "https://")):
        raise ConfigError(f"{declared.url_env} must start with http:// or https://")
    http = Http(title, declared.timeout)
    errors = ErrorCodes(**declared.errors.model_dump())
    credentials = _auth(parts, http, url, declared)
    return HttpConnection(title, url, http, credentials, declared.headers, _dictionary(parts, declared), errors)


def _auth(parts: Parts, http: Http, url: str, declared: config.HttpConfig) -> auth.Auth:
    match given := declared.auth:
        case config.BasicAuth():
            return auth.basic(given.username, secret(given.password_env))
        case config.BearerAuth():
            token = secret(given.token_env)
            return auth.Auth({given.header: token}) if given.header else auth.bearer(token)
        case config.OAuth2():
            token_url = url + given.token_url if given.token_url.startswith("/") else given.token_url
            password = secret(given.client_secret_env)
            return auth.ClientCredentials(http, parts.cache, token_url, given.client_id, password, given.scope)
        case config.HmacAuth():
            return auth.Signature(secret(given.secret_env), given.signed, given.headers)
    return auth.Auth()


def _dictionary(parts: Parts, declared: config.Translated) -> Dictionary:
    ours = parts.settings.timezone
    return Dictionary(declared.dictionary, declared.times, declared.time_format, declared.timezone or ours, ours)
