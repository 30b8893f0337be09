"""Auth by logging in: a request with credentials gives a token or a cookie, which is used until it expires."""

import threading
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import httpx2

from adapters.cache import Cache
from adapters.connections.auth import Auth, Send, moment_parts, sign
from adapters.connections.replies import ErrorCodes, as_code, envelope, message_in, pick, read_reply
from adapters.errors import DeclinedError, RefusedError
from adapters.http import Http
from adapters.tokens import TokenRejectedError, Tokens

Codes = Mapping[str, Collection[str]]  # paths in a reply, each with the values that count


@dataclass(frozen=True)
class LoginRequest:
    """Its texts are templates over `secret`, `timestamp`, `timestamp_ms`, `nonce` and `signature`."""

    method: str
    url: str
    parts: Mapping[str, Any]  # `params`, `headers`, and `json` or `data`, as the HTTP client names them
    secret: str
    signed: str
    encoding: str

    def send(self, http: Http) -> httpx2.Response:
        values = moment_parts() | {"secret": self.secret}
        values["signature"] = sign(self.secret, self.signed.format_map(values), self.encoding)
        return http.request(self.method, self.url, **_filled(self.parts, lambda text: text.format_map(values)))


@dataclass(frozen=True)
class Session:
    """Where a login's reply holds the token, how requests carry it, and how the system says that it has expired."""

    token: str
    cookie: str
    ok: Codes
    life: float | str  # seconds, or where the reply says them
    headers: Mapping[str, str]
    query: Mapping[str, str]
    expired: Codes
    expired_status: Collection[int]


class Login(Auth):
    def __init__(self, system: str, http: Http, cache: Cache, request: LoginRequest, session: Session) -> None:
        self._system, self._http = system, http
        self._request, self._session = request, session
        self._tokens = Tokens(cache, (repr(request), session.token, session.cookie), self._log_in)
        self._writing = threading.Lock()  # some systems end an account's last session at each login

    def call(self, request: httpx2.Request, send: Send) -> httpx2.Response:
        return self._tokens.use(lambda token: self._send_with(token, request, send))

    def write(self, request: httpx2.Request, send: Send) -> httpx2.Response:
        """Logs in first, since a write is not sent again even if the reply says that the session has expired."""
        with self._writing:
            token = self._tokens.fresh()
            try:
                return self._send_with(token, request, send)
            except TokenRejectedError:
                raise DeclinedError(f"{self._system}说小办的登录已失效，这次没有办成。请重新发起。") from None

    def _send_with(self, token: str, request: httpx2.Request, send: Send) -> httpx2.Response:
        session = self._session
        request.headers.update({name: text.format(token=token) for name, text in session.headers.items()})
        for name, text in session.query.items():
            request.url = request.url.copy_set_param(name, text.format(token=token))
        response = send(request)
        if response.status_code in session.expired_status or any(_matches(_body(response), session.expired)):
            raise TokenRejectedError(f"{self._system} says that the session has expired")
        return response

    def _log_in(self) -> tuple[str, float]:
        session, response = self._session, self._request.send(self._http)
        if response.is_server_error or response.status_code == httpx2.codes.TOO_MANY_REQUESTS:
            read_reply(self._system, response, ErrorCodes())  # raises what such a status means
        body = _body(response)
        token = _cookie(response, session.cookie) if session.cookie else pick(body, session.token)
        if response.is_client_error or not all(_matches(body, session.ok)) or not (token and isinstance(token, str)):
            said = message_in(body) or f"HTTP {response.status_code}"
            raise RefusedError(f"小办登录不了{self._system}（{said}），请联系管理员。")
        life = pick(body, session.life) if isinstance(session.life, str) else session.life
        try:
            return token, float(life)
        except (TypeError, ValueError):
            raise RefusedError(f"{self._system}的登录结果里没有有效期（{session.life}），请联系管理员。") from None


def _cookie(response: httpx2.Response, name: str) -> str | None:
    """The last one set: a login often replaces the session that it began with."""
    pairs = (header.partition(";")[0].partition("=") for header in response.headers.get_list("set-cookie"))
    return {key.strip(): value for key, _, value in pairs}.get(name)


def _body(response: httpx2.Response) -> Any:
    try:
        return envelope(response.json())
    except (ValueError, RecursionError):
        return None


def _matches(body: Any, codes: Codes) -> list[bool]:
    return [as_code(pick(body, path)) in values for path, values in codes.items()]


def _filled(template: Any, fill: Callable[[str], str]) -> Any:
    if isinstance(template, Mapping):
        return {key: _filled(item, fill) for key, item in template.items()}
    if isinstance(template, list):
        return [_filled(item, fill) for item in template]
    return fill(template) if isinstance(template, str) else template
