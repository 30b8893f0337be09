"""From `manager`, a person or a role to the people who can be asked now."""

from collections.abc import Sequence
from contextlib import suppress

from bot.actions.rules import BLOCKED, Rules
from bot.chat.messenger import Address, Messenger
from bot.config.approvals import Who
from bot.people.identity import Identity, TurnedAwayError
from bot.sdk import Person, SkillError, escape
from bot.skills.calls import Proposal

_MOST_ASKED = 20


class Approvers:
    def __init__(self, identity: Identity, messenger: Messenger, rules: Rules) -> None:
        self._rules = rules
        self._identity = identity
        self._messenger = messenger

    def vet(self, proposals: Sequence[Proposal], requester: Person) -> None:
        """Raises SkillError if an approval that these writes need could not be had, so that they get no card."""
        for who in self._rules.levels(proposals, requester.login):
            self.find(who, requester)

    def find(self, who: Who, requester: Person) -> list[tuple[Person, Address]]:
        """Never the requester. Raises SkillError if that leaves nobody."""
        if found := self.reachable(who, requester, besides=requester.login):
            return found
        raise SkillError(
            f"这件事需要审批，但找不到审批人（{escape(who.label)}），所以不能办理。请联系管理员。", BLOCKED
        )

    def reachable(self, who: Who, about: Person, besides: str = "") -> list[tuple[Person, Address]]:
        """Those who are employed, hold the role, and have a DM."""
        logins = self._identity.logins_in(who.role) if who.role else [who.person or self._identity.manager_of(about)]
        found: list[tuple[Person, Address]] = []
        for login in logins:
            with suppress(TurnedAwayError):
                person = self._identity.by_login(login)
                fits = person.login.lower() != besides.lower() and (not who.role or who.role in person.roles)
                if fits and (address := self._messenger.address(person.login)):
                    found.append((person, address))
            if len(found) == _MOST_ASKED:
                break
        return found
