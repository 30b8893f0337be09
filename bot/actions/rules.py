"""Which approvals a card's writes need. Figures add up over a card and a window, so splitting avoids no rule."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.config.approvals import Rule, Threshold, Who
from bot.language import numerals
from bot.sdk import SkillError, escape
from bot.skills.arguments import fold
from bot.skills.calls import Proposal
from bot.store.database import Reader
from bot.store.tables import Action, ActionState, actions

BLOCKED = "blocked"

_UNDER_WAY = (ActionState.AWAITING, ActionState.QUEUED, ActionState.RUNNING)
_WRITTEN = (ActionState.DONE, ActionState.UNKNOWN)

Measure = Callable[[Any], float | None]


@dataclass(frozen=True)
class _Total:
    limit: Threshold
    on_the_card: float
    earlier: float  # in the rule's window

    @property
    def exceeds(self) -> bool:
        return round(self.on_the_card + self.earlier, 6) > self.limit.above


class Rules:
    """`card_id` is that of the writes being judged, once they are confirmed, so that they are not counted twice."""

    def __init__(self, rules: Sequence[Rule], store: Reader, execute_seconds: float) -> None:
        self._rules = rules
        self._store = store
        self._execute_seconds = execute_seconds

    def levels(self, proposals: Sequence[Proposal], requester: str, card_id: str = "") -> list[Who]:
        """Who must agree, in order. Raises SkillError if a rule cannot be evaluated."""
        levels: list[Who] = []
        for rule, _ in self._applying(self._store, proposals, requester, card_id):
            levels += [who for who in rule.approvers if who not in levels]
        return levels

    def running_totals(
        self, tx: Reader, proposals: Sequence[Proposal], requester: str, card_id: str
    ) -> list[tuple[str, str]]:
        """Lines for an approver's card, where earlier writes count towards a rule."""
        lines = (
            (
                f"{rule.window_hours:g} 小时内累计",
                f"{total.limit.field} {_said(total.on_the_card + total.earlier)}，其中此前 {_said(total.earlier)}",
            )
            for rule, totals in self._applying(tx, proposals, requester, card_id)
            for total in totals
            if total.earlier
        )
        return list(dict.fromkeys(lines))

    def apply_to(self, tx: Reader, proposals: Sequence[Proposal], requester: str) -> bool:
        """True too of a rule that cannot be evaluated, so that it is never passed over."""
        try:
            return bool(list(self._applying(tx, proposals, requester, "")))
        except SkillError:
            return True

    def look_back(self, proposals: Sequence[Proposal]) -> bool:
        """Whether other cards bear on these writes."""
        return any(rule.window_hours and _covered(rule, proposals) for rule in self._rules)

    def _applying(
        self, store: Reader, proposals: Sequence[Proposal], requester: str, card_id: str
    ) -> Iterator[tuple[Rule, list[_Total]]]:
        for rule in self._rules:
            if not (covered := _covered(rule, proposals)):
                continue
            earlier = self._in_window(store, rule, covered, requester, card_id)
            totals = [
                _Total(
                    limit,
                    sum(_required(limit, measure, each) for each in covered),
                    sum(_figure(limit, measure, dict(each.fields) | each.args) or 0 for each in earlier),
                )
                for limit, measure in ((rule.amount, _amount), (rule.people, _headcount))
                if limit
            ]
            if all(total.exceeds for total in totals):
                yield rule, totals

    def _in_window(
        self, store: Reader, rule: Rule, covered: Sequence[Proposal], requester: str, card_id: str
    ) -> list[Action]:
        """The requester's other writes of these skills: those under way, and those released within the window."""
        if not rule.window_hours:
            return []
        released_at = actions.c.execute_by - self._execute_seconds
        recent = actions.c.state.in_(_WRITTEN) & (released_at > time.time() - rule.window_hours * 3600)
        theirs = (actions.c.requester == requester, actions.c.card_id != card_id)
        skills = {_name(each.skill) for each in covered}
        found = store.where(Action, *theirs, actions.c.state.in_(_UNDER_WAY) | recent)
        return [action for action in found if _name(action.skill) in skills]


def _name(pinned: str) -> str:
    return pinned.partition("@")[0]


def _covered(rule: Rule, proposals: Sequence[Proposal]) -> list[Proposal]:
    return [each for each in proposals if not rule.skill or _name(each.skill) in rule.skill]


def _figure(limit: Threshold, measure: Measure, values: dict[str, Any]) -> float | None:
    value = values.get(limit.field)
    figure = None if value is None or isinstance(value, bool | dict) else measure(value)
    return None if figure is None else abs(figure)


def _required(limit: Threshold, measure: Measure, proposal: Proposal) -> float:
    if (figure := _figure(limit, measure, dict(proposal.preview.fields) | (proposal.preview.args or {}))) is None:
        raise SkillError(f"审批规则要看“{escape(limit.field)}”，但读不出它的值，所以不能办理。请联系管理员。", BLOCKED)
    return figure


def _said(figure: float) -> str:
    return f"{figure:,.2f}".removesuffix(".00")


def _amount(value: Any) -> float | None:
    if isinstance(value, int | float):
        return value
    return numerals.parse(re.sub(r"^¥|\s|元$", "", fold(value))) if isinstance(value, str) else None


def _headcount(value: Any) -> float | None:
    """A number, a list, or names with separators between them."""
    if isinstance(value, list):
        return len(value)
    count = _amount(value.removesuffix("人") if isinstance(value, str) else value)
    return len(re.findall(r"[^、,，;；\s]+", value)) if count is None else count
