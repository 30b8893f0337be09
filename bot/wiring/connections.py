"""The company systems that xiaoban.yaml names."""

from pathlib import Path
from typing import Any

from adapters.connections import auth
from adapters.connections.dictionary import Dictionary
from adapters.connections.events import Stream, Webhook
from adapters.connections.folder import Folder
from adapters.connections.http import HttpConnection
from adapters.connections.login import Login, LoginRequest, Session
from adapters.connections.replies import ErrorCodes
from adapters.connections.sql import TranslatedDatabase
from adapters.errors import ConfigError
from adapters.http import Http
from adapters.sql import Database
from bot.config import connections as config
from bot.config.file import Config
from bot.skills.manifest import ADMIN
from bot.wiring.foundation import Foundation
from bot.wiring.secrets import secret, section


def open_systems(base: Foundation) -> dict[str, Any]:
    systems = {}
    for name, declared in base.config.connections.items():
        with section(f"connections.{name}"):
            systems[name] = base.owning(_open(base, name, declared))
    return systems


def open_database(file: Config, name: str) -> Database:
    """One connection of type sql, untranslated, for a command that needs nothing else of the bot."""
    if not isinstance(declared := file.connections.get(name), config.SqlConfig):
        raise ConfigError(f"{name} is not a connection of type sql in xiaoban.yaml")
    with section(f"connections.{name}"):
        return Database(secret(declared.url_env), declared.url_env)


def _open(base: Foundation, name: str, declared: config.ConnectionConfig) -> Any:
    match declared:
        case config.HttpConfig():
            connection = _http(base, declared.title or name, declared)
            return connection if declared.type == "http" else Webhook(connection)
        case config.SqlConfig():
            return TranslatedDatabase(secret(declared.url_env), declared.url_env, _dictionary(base, declared))
        case config.QueueConfig():
            return Stream(secret(declared.url_env), declared.stream)
        case config.FolderConfig():
            return Folder((base.settings.config or Path()).parent / declared.path, [ADMIN, *declared.roles])


def _http(base: Foundation, title: str, declared: config.HttpConfig) -> HttpConnection:
    url = declared.url or secret(declared.url_env).rstrip("/")
    if not url.startswith(("http://", "https://")):
        raise ConfigError(f"{declared.url_env} must start with http:// or https://")
    http = Http(title, declared.timeout)
    errors = ErrorCodes(**declared.errors.model_dump())
    credentials = _auth(base, http, title, url, declared)
    return HttpConnection(title, url, http, credentials, declared.headers, _dictionary(base, declared), errors)


def _auth(base: Foundation, http: Http, title: str, url: str, declared: config.HttpConfig) -> auth.Auth:
    match given := declared.auth:
        case config.BasicAuth():
            return auth.basic(given.username, secret(given.password_env))
        case config.BearerAuth():
            token = secret(given.token_env)
            return auth.Auth({given.header: token}) if given.header else auth.bearer(token)
        case config.OAuth2():
            token_url = url + given.token_url if given.token_url.startswith("/") else given.token_url
            password = secret(given.client_secret_env)
            return auth.ClientCredentials(http, base.cache, token_url, given.client_id, password, given.scope)
        case config.HmacAuth():
            return auth.Signature(secret(given.secret_env), given.signed, given.headers, given.encoding)
        case config.LoginAuth():
            return Login(title, http, base.cache, _login_request(url, declared.headers, given), _session(given))
    return auth.Auth()


def _login_request(base_url: str, usual_headers: dict[str, str], given: config.LoginAuth) -> LoginRequest:
    url = base_url + given.url if given.url.startswith("/") else given.url
    literal = {name: text.replace("{", "{{").replace("}", "}}") for name, text in usual_headers.items()}
    parts = {"params": given.query, "headers": literal | given.headers, "json": given.body, "data": given.form}
    return LoginRequest(given.method, url, parts, secret(given.secret_env), given.signed, given.encoding)


def _session(given: config.LoginAuth) -> Session:
    headers, query = given.carried.headers, given.carried.query
    return Session(given.token, given.cookie, given.ok, given.life, headers, query, given.expired, given.expired_status)


def _dictionary(base: Foundation, declared: config.Translated) -> Dictionary:
    ours = base.settings.timezone
    return Dictionary(declared.dictionary, declared.times, declared.time_format, declared.timezone or ours, ours)
