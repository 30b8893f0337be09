"""Identifying an asker in time, whatever the staff directory does."""

from dataclasses import asdict

import structlog

from adapters.cache import Cache
from adapters.errors import OutcomeUnknownError, UnavailableError
from bot.jobs.deadline import within
from bot.people.identity import Identity, TurnedAwayError
from bot.sdk import Person
from bot.store.database import digest

log = structlog.get_logger()

_PATIENCE_S = 10
_PATIENCE_IF_KNOWN_S = 2


class Askers:
    """Says who is asking. While the directory is away, someone whom it confirmed lately is taken as they were then.

    Presses, writes and tasks do not come here, so nothing is written on remembered rights.
    """

    def __init__(self, identity: Identity, cache: Cache, grace_seconds: float) -> None:
        self.user_key = identity.user_key
        self._identity = identity
        self._cache = cache
        self._grace_seconds = grace_seconds

    def identify(self, user_key: str, seconds: float) -> Person:
        """Raises TurnedAwayError, or UnavailableError if nobody can tell within `seconds`."""
        key = f"asker:{digest(user_key)}"
        known = self._cache.get(key) if self._grace_seconds else None
        patience = min(seconds / 2, _PATIENCE_IF_KNOWN_S) if known else min(seconds, _PATIENCE_S)
        try:
            return within(patience, lambda: self._look_up(user_key, key))
        except (UnavailableError, OutcomeUnknownError, TimeoutError) as error:
            cause = str(error) or "the directory did not answer in time"
            if not known:
                raise UnavailableError(cause) from None
            log.warning("the asker is taken as last seen", error=cause)
            return Person(**known | {"roles": frozenset(known["roles"])})

    def _look_up(self, user_key: str, key: str) -> Person:
        try:
            person = self._identity.by_key(user_key)
        except TurnedAwayError:
            self._cache.delete(key)
            raise
        if self._grace_seconds:
            self._cache.set(key, asdict(person) | {"roles": sorted(person.roles)}, self._grace_seconds)
        return person
