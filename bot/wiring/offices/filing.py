"""Submitting on the platform that `office` names."""

from functools import partial

from adapters.office.asker import Asker
from adapters.office.base import Office
from adapters.office.platform_filing import PlatformFiling, Surroundings
from bot.actions.invoices import HasLapsed
from bot.office.desk import Desk
from bot.people.identity import Identity
from bot.routing.direct.names import Source
from bot.wiring.e9 import E9
from bot.wiring.foundation import Foundation

_LEARN_EVERY_S = 3600


def open_filing(base: Foundation, identity: Identity, desk: Desk) -> PlatformFiling:
    from bot.wiring.offices.forms import open_forms

    forms, named = open_forms(base), base.config.packs["office"]["templates"]
    platform = forms.traits.key

    def known(asker: Asker | None) -> list[str]:
        if asker and base.cache.claim(f"template:{platform}:learnt:{asker.login}", "", _LEARN_EVERY_S):
            desk.requests.kinds(asker)  # which reads their requests, if nothing has yet
        return [*named, *desk.template_ids()]

    has_departments = (base.config.identity.directory or platform) == platform
    around = Surroundings(partial(identity.user_id, platform), desk.submitted, known, has_departments)
    return PlatformFiling(forms, base.cache, around)


def template_names(office: Office) -> list[Source]:
    """For routing. E9's come with its other names."""
    if not isinstance(filing := office.filing, PlatformFiling):
        return []
    return [lambda: {"workflow": sorted(each.name for each in filing.templates(None) if each.in_use)}]


def lapses(e9: E9, desk: Desk | None) -> HasLapsed:
    """A claim outlives a change of office. E9's ids are numbers, and a platform's are text."""
    return lambda request: (
        e9.has_lapsed(request) if isinstance(request, int) else bool(desk and desk.has_lapsed(request))
    )
