"""One HTTP client, whose failures say whether the request can have arrived."""

from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx2

from adapters.errors import OutcomeUnknownError, RefusedError, UnavailableError

_NEVER_LEFT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)

_tls = cache(httpx2.create_ssl_context)  # loading the certificates is slow, so all clients share them


class Http:
    """Follows no redirects and keeps no cookies. Errors name the system, never the URL: URLs carry tokens."""

    def __init__(self, system: str, timeout: float = 10) -> None:
        self._system = system
        self._client = httpx2.Client(
            timeout=timeout,
            verify=_tls(),
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=32),
        )

    def request(self, method: str, url: str, **options: Any) -> httpx2.Response:
        try:
            return self._client.request(method, url, **options)
        except _NEVER_LEFT as error:
            raise UnavailableError(f"{self._system} cannot be reached ({type(error).__name__})") from None
        except httpx2.HTTPError as error:
            raise OutcomeUnknownError(f"{self._system} did not answer ({type(error).__name__})") from None

    def json(self, method: str, url: str, **options: Any) -> dict[str, Any]:
        """The JSON object in the reply. One that comes with an error status is returned if it has a `code`."""
        response = self.request(method, url, **options)
        try:
            body = response.json()
        except ValueError:
            body = None
        if isinstance(body, dict) and (response.is_success or (response.is_client_error and body.get("code"))):
            return body
        problem = f"{self._system} answered HTTP {response.status_code} without a result"
        if response.status_code == httpx2.codes.TOO_MANY_REQUESTS:
            raise UnavailableError(problem)
        if response.is_client_error:
            raise RefusedError(problem)
        raise OutcomeUnknownError(problem)

    def close(self) -> None:
        self._client.close()


def lies_under(url: str, base: str) -> bool:
    """Whether `url` has the scheme, host and port of `base`, and a path inside its path."""
    try:
        given, allowed = httpx2.URL(url), httpx2.URL(base)
    except httpx2.InvalidURL:
        return False
    same_origin = (given.scheme, given.netloc, given.userinfo) == (allowed.scheme, allowed.netloc, b"")
    return same_origin and given.path.startswith(allowed.path.rstrip("/") + "/")
