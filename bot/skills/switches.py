"""The skills that an operator has switched off. Every process sees a change within two seconds."""

import time
from collections.abc import Mapping
from contextlib import suppress

import sqlalchemy as sa

from bot.store.console import switches
from bot.store.database import Store, Transaction

SWITCHED_OFF = "switched off in the console"

_FRESH_S = 2
_OFF = sa.select(switches.c.skill).where(switches.c.is_on == sa.false())


class Switches:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._read_at = 0.0
        self._read()

    def off(self) -> Mapping[str, str]:
        """Each skill's name, and why it is off."""
        if abs(time.time() - self._read_at) > _FRESH_S:
            self._read_at = time.time()  # so that other threads go on with what is known
            with suppress(sa.exc.OperationalError):  # a database that is restarting must not fail a confirmed write
                self._read()
        return self._off

    def set(self, tx: Transaction, skill: str, is_on: bool) -> bool:
        """Whether that changed anything."""
        tx.after_commit.append(self._read)
        if row := tx.execute(switches.select().where(switches.c.skill == skill)).first():
            return tx.update(switches, row.id, switches.c.is_on != is_on, is_on=is_on)
        if not is_on:
            tx.insert(switches, skill=skill, is_on=False)
        return not is_on

    def _read(self) -> None:
        self._off = {row.skill: SWITCHED_OFF for row in self._store.rows(_OFF)}
        self._read_at = time.time()
