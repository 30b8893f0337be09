"""The ways to prove who is calling. Each signs a request, sends it, and knows what a 401 means."""

import base64
import hashlib
import hmac
import secrets
import time
from collections.abc import Callable, Mapping

import httpx2

from adapters.cache import Cache
from adapters.errors import RefusedError
from adapters.http import Http
from adapters.tokens import Tokens

Send = Callable[[httpx2.Request], httpx2.Response]


class Auth:
    """No credentials, or fixed headers."""

    def __init__(self, headers: Mapping[str, str] | None = None) -> None:
        self._headers = headers or {}

    def call(self, request: httpx2.Request, send: Send) -> httpx2.Response:
        request.headers.update(self._headers)
        return send(request)

    def write(self, request: httpx2.Request, send: Send) -> httpx2.Response:
        """Like `call`, for a request that changes something."""
        return self.call(request, send)


def sign(secret: str, text: str, encoding: str) -> str:
    """HMAC-SHA256 as `hex`, `base64`, or `base64_of_hex`."""
    digest = hmac.digest(secret.encode(), text.encode(), "sha256")
    if encoding == "hex":
        return digest.hex()
    return base64.b64encode(digest if encoding == "base64" else digest.hex().encode()).decode()


def moment_parts() -> dict[str, object]:
    """What makes a signature good for one request only."""
    now = time.time()
    return {"timestamp": int(now), "timestamp_ms": int(now * 1000), "nonce": secrets.token_hex(8)}


def basic(username: str, password: str) -> Auth:
    return Auth({"Authorization": "Basic " + base64.b64encode(f"{username}:{password}".encode()).decode()})


def bearer(token: str) -> Auth:
    return Auth({"Authorization": f"Bearer {token}"})


class ClientCredentials(Auth):
    """OAuth2's client credentials grant (RFC 6749, 4.4)."""

    def __init__(self, http: Http, cache: Cache, token_url: str, client_id: str, secret: str, scope: str) -> None:
        def fetch() -> tuple[str, float]:
            form = {"grant_type": "client_credentials"} | ({"scope": scope} if scope else {})
            try:
                reply = http.json("POST", token_url, data=form, auth=(client_id, secret))
                return reply["access_token"], float(reply.get("expires_in") or 3600)
            except (RefusedError, KeyError):
                raise RefusedError("对方系统不接受小办的 client_id 或密钥，请联系管理员。") from None

        self._tokens = Tokens(cache, (token_url, client_id, secret, scope), fetch)

    def call(self, request: httpx2.Request, send: Send) -> httpx2.Response:
        return self._tokens.use(lambda token: bearer(token).call(request, send))


class Signature(Auth):
    """Signs each request. Systems differ in what they sign and where it goes, so both are templates."""

    def __init__(self, secret: str, signed: str, headers: Mapping[str, str], encoding: str = "hex") -> None:
        super().__init__(headers)
        self._secret = secret
        self._signed, self._encoding = signed, encoding

    def call(self, request: httpx2.Request, send: Send) -> httpx2.Response:
        parts = {
            "method": request.method,
            "path": request.url.raw_path.decode(),
            "body": request.content.decode(),
            "body_sha256": hashlib.sha256(request.content).hexdigest(),
            **moment_parts(),
        }
        signature = sign(self._secret, self._signed.format_map(parts), self._encoding)
        request.headers.update(
            {name: text.format(signature=signature, **parts) for name, text in self._headers.items()}
        )
        return send(request)
