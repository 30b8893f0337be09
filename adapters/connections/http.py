"""A company system's HTTP API."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx2

from adapters.access import read_only
from adapters.connections.auth import Auth
from adapters.connections.dictionary import Dictionary
from adapters.connections.replies import ErrorCodes, read_reply
from adapters.errors import DeclinedError, UnavailableError
from adapters.http import Http, lies_under
from adapters.tokens import TokenRejectedError

LARGEST_REPLY = 5 * 1024 * 1024


@dataclass(frozen=True)
class HttpConnection:
    """Values are given and returned in our words and times. No request leaves `base_url`."""

    title: str
    base_url: str
    http: Http
    auth: Auth = field(default_factory=Auth)
    headers: Mapping[str, str] = field(default_factory=dict)
    dictionary: Dictionary = field(default_factory=Dictionary)
    errors: ErrorCodes = field(default_factory=ErrorCodes)

    @read_only
    def get(self, path: str, query: Mapping[str, Any] | None = None) -> Any:
        return self.send("GET", path, query, reads=True)

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        idempotency_key: str | None = None,
        form: Mapping[str, Any] | None = None,
        reads: bool = False,
    ) -> Any:
        """`reads` promises that the request changes nothing, so that it may be sent again after a new login."""
        request = self.request(method, path, query, body, headers, idempotency_key, form)
        try:
            response = (self.auth.call if reads else self.auth.write)(request, self._exchange)
        except TokenRejectedError:
            raise DeclinedError(f"{self.title}不接受小办的凭据，需要管理员处理。", "refused") from None
        return self.dictionary.incoming(read_reply(self.title, response, self.errors))

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        idempotency_key: str | None = None,
        form: Mapping[str, Any] | None = None,
    ) -> httpx2.Request:
        """What `send` would send, before credentials are added."""
        url = self.base_url + path
        if path and not lies_under(url, self.base_url):
            raise DeclinedError("这个地址不属于该系统。", "invalid_arguments")
        given = {**self.headers, **(headers or {})} | (
            {"X-Idempotency-Key": idempotency_key} if idempotency_key else {}
        )
        address = httpx2.URL(url).copy_merge_params(self.dictionary.outgoing(dict(query))) if query else url
        if form is not None:
            fields = {name: _as_field(value) for name, value in self.dictionary.outgoing(dict(form)).items()}
            return self.http.build(method, address, headers=given, data=fields)
        return self.http.build(method, address, headers=given, json=self.dictionary.outgoing(body))

    def probe(self) -> str:
        """Asks for the headers of the base address, which changes nothing. Few APIs have a page there."""
        status = self.auth.call(self.request("HEAD", ""), self._exchange).status_code
        if status in (502, 503, 504):
            raise UnavailableError(f"{self.title} answered HTTP {status}")
        return f"can be reached (HTTP {status} at its base address)"

    def close(self) -> None:
        self.http.close()

    def _exchange(self, request: httpx2.Request) -> httpx2.Response:
        response = self.http.send(request, LARGEST_REPLY)
        if response.status_code == httpx2.codes.UNAUTHORIZED:
            raise TokenRejectedError(f"{self.title} answered HTTP 401")
        return response


def _as_field(value: Any) -> Any:
    """A form has no nesting, so an object travels as JSON text. A list of plain values repeats its field."""
    items = value if isinstance(value, list) else []
    nested = isinstance(value, dict) or any(isinstance(item, dict | list) for item in items)
    return json.dumps(value, ensure_ascii=False) if nested else value
