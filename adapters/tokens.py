"""Access tokens, shared between processes and renewed when the other side drops one early."""

import hashlib
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from adapters.cache import Cache
from adapters.errors import OutcomeUnknownError, RefusedError, UnavailableError

T = TypeVar("T")

_RENEW_EARLY = 0.9  # share of a token's life after which it is replaced
_QUIET_AFTER_REFUSAL_S = 300  # WeCom bans an address for an hour after repeated wrong secrets
_TURN_S = 15  # how long one process may keep the others from fetching a token


class TokenRejectedError(UnavailableError):
    """The other side no longer accepts this token, and did nothing."""


class Tokens:
    def __init__(self, cache: Cache, credentials: tuple[str, ...], fetch: Callable[[], tuple[str, float]]) -> None:
        """`fetch` returns a new token and its life in seconds."""
        self._cache = cache
        self._key = "token:" + hashlib.sha256("\n".join(credentials).encode()).hexdigest()[:32]
        self._fetch = fetch
        self._lock = threading.Lock()
        self._token, self._good_until = "", 0.0
        self._refusal, self._quiet_until = "", 0.0

    def use(self, call: Callable[[str], T]) -> T:
        """`call(token)`, and once more with a new token if that one is rejected."""
        token = self._current(rejected="")
        try:
            return call(token)
        except TokenRejectedError:
            return call(self._current(rejected=token))

    def fresh(self) -> str:
        """A token that was fetched just now."""
        with self._lock, self._turn():
            self._renew()
            return self._token

    def probe(self) -> str:
        self._current(rejected="")
        return "gives an access token"

    def _current(self, rejected: str) -> str:
        with self._lock:
            if not self._usable(rejected) and not self._shared(rejected):
                with self._turn():
                    if not self._shared(rejected):  # another process may have fetched one while we waited
                        self._renew()
            return self._token

    def _shared(self, rejected: str) -> bool:
        """Takes the token that the processes share, and says whether it will do."""
        self._token, self._good_until = self._cache.get(self._key) or ("", 0.0)
        return self._usable(rejected)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """One process fetches at a time. While Redis is down nobody holds the turn, so nobody waits."""
        key, owner = f"{self._key}:fetching", uuid.uuid4().hex
        while not self._cache.claim(key, owner, _TURN_S) and self._cache.get(key):
            time.sleep(0.05)
        try:
            yield
        finally:
            self._cache.release(key, owner)

    def _usable(self, rejected: str) -> bool:
        return self._token != rejected and time.time() < self._good_until

    def _renew(self) -> None:
        if time.time() < self._quiet_until:
            raise RefusedError(self._refusal)
        try:
            self._token, life = self._fetch()
        except RefusedError as error:
            self._refusal, self._quiet_until = str(error), time.time() + _QUIET_AFTER_REFUSAL_S
            raise
        except OutcomeUnknownError as error:  # the call that needs the token has not left
            raise UnavailableError(str(error)) from None
        self._good_until = time.time() + life * _RENEW_EARLY
        self._cache.set(self._key, (self._token, self._good_until), life * _RENEW_EARLY)
