"""Which approvals a card's writes need. Figures add up over a card, so that splitting an order avoids no rule."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from bot.config.approvals import Rule, Threshold, Who
from bot.language import numerals
from bot.sdk import SkillError, escape
from bot.skills.arguments import fold
from bot.skills.calls import Proposal

BLOCKED = "blocked"


class Rules:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules

    def levels(self, proposals: Sequence[Proposal]) -> list[Who]:
        """Who must agree, in order. Raises SkillError if a rule cannot be evaluated."""
        levels: list[Who] = []
        for rule in self._rules:
            covered = [each for each in proposals if not rule.skill or each.skill.partition("@")[0] in rule.skill]
            conditions = [_exceeds(rule.amount, covered, _amount), _exceeds(rule.people, covered, _headcount)]
            if covered and all(conditions):
                levels += [who for who in rule.approvers if who not in levels]
        return levels

    def apply_to(self, proposals: Sequence[Proposal]) -> bool:
        """True too of a rule that cannot be evaluated, so that it is never passed over."""
        try:
            return bool(self.levels(proposals))
        except SkillError:
            return True


def _exceeds(limit: Threshold | None, covered: Sequence[Proposal], measure: Callable[[Any], float | None]) -> bool:
    if limit is None:
        return True
    total = 0.0
    for proposal in covered:
        value = (dict(proposal.preview.fields) | (proposal.preview.args or {})).get(limit.field)
        if (figure := None if value is None or isinstance(value, bool | dict) else measure(value)) is None:
            raise SkillError(
                f"审批规则要看“{escape(limit.field)}”，但读不出它的值，所以不能办理。请联系管理员。", BLOCKED
            )
        total += abs(figure)
    return round(total, 6) > limit.above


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
