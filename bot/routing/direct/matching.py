"""Whether a skill accounts for every word of a question, and how closely.

Word order matters only around free text. Each liberty taken with an example has a cost, by which skills compete.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from bot.routing.direct.grammar import Grammar, Slot, Template, is_strong
from bot.routing.direct.lexicon import Role
from bot.routing.direct.slots import Slots, as_name
from bot.routing.direct.tokens import CODE, ME, NUMBER, Text, Token

_CLEAR_LEAD = 0.25  # by which one skill must beat the next

_ADDED = {Role.WISHING: 0.1, Role.ASKING: 0.1, Role.VALUE: 0.2, Role.WEAK: 0.3, Role.WORD: 0.8}
_LEFT_OUT = {Role.WISHING: 0.05, Role.ASKING: 0.05, Role.VALUE: 0.15, Role.WEAK: 0.3}
_NO_STRONG_WORD, _NOT_AN_EXAMPLE, _OTHER_CHOICE = 0.5, 0.15, 0.3
_FREE_TEXT, _EACH_FREE_TOKEN, _STRANGE_CODE = 1.0, 0.3, 1.6
_SWALLOWED_LABEL = 5.0  # more than the further value that an example with that label reads
_LONGEST_COMMON_WORD = 3  # characters; a longer value is likely a title


@dataclass
class Match:
    skill: str
    args: dict[str, Any] = field(default_factory=dict)
    cost: float = 0.0
    free_text: list[str] = field(default_factory=list)  # the values that were told only by their place
    is_a_guess: bool = False  # 螺栓还有多少: nothing but that value says what the question is about

    def beats(self, other: "Match") -> bool:
        """By a clear lead, or by saying just what an example says."""
        return other.cost - self.cost >= _CLEAR_LEAD or self.cost == 0 < other.cost


def best_match(grammar: Grammar, text: Text) -> Match | None:
    """It may lack a required argument."""
    tokens = grammar.read(text)
    if grammar.cannot_obey(tokens, text):
        return None
    keys = {token.key for token in tokens}
    if ME in keys and "person" in grammar.floating:
        keys.add(grammar.floating["person"])
    attempts = (_Attempt(grammar, found, text) for found in grammar.templates if found.required <= keys)
    matches = [attempt.match for attempt in attempts if attempt.succeeds(tokens)]
    return min(matches, key=lambda match: (bool(missing(grammar, match)), match.cost), default=None)


def missing(grammar: Grammar, match: Match) -> list[str]:
    required = grammar.skill.manifest.parameters.get("required", [])
    return [name for name in required if name not in match.args and "default" not in grammar.properties.get(name, {})]


def is_accounted_for(token: Token, grammar: Grammar) -> bool:
    """Whether the skill can take the token even if the example in hand does not have it."""
    if token.role in (Role.WEAK, Role.WORD):
        return token.key in grammar.known
    if token.role is Role.VALUE:
        return grammar.kinds[token.key] != NUMBER  # only an example can say what a number counts
    return (
        not token.meaningful or token.role is Role.WISHING or (token.role is Role.ASKING and not grammar.skill.writes)
    )


def _has_a_known_value(tokens: list[Token]) -> bool:
    return any(token.kinds.keys() - {NUMBER} and token.key != ME for token in tokens)


def _in_the_past(tokens: list[Token]) -> set[str]:
    """The words that stand before 的, 过 or 了. With 把 or 吧, 了 still gives an order."""
    endings = ("的", "过") if any(token.key in ("把", "吧") for token in tokens) else ("的", "过", "了")
    return {token.key for token, following in pairwise(tokens) if is_strong(token) and following.key in endings}


class _Attempt:
    """One question against one template."""

    def __init__(self, grammar: Grammar, template: Template, text: Text) -> None:
        self._grammar = grammar
        self._template = template
        self._text = text
        self._expected = {token.key: token for stretch in template.stretches for token in stretch if token.meaningful}
        self._has_strong_word = any(map(is_strong, self._expected.values()))
        self.match = Match(grammar.skill.name, cost=0 if template.is_example else _NOT_AN_EXAMPLE)

    def succeeds(self, tokens: list[Token]) -> bool:
        outside = self._outside_slots(tokens)
        if outside is None:
            return False
        outside = [self._me_as_value(token, outside) for token in outside]
        keys = {token.key for token in outside}
        added = [token for token in outside if token.meaningful and token.key not in self._expected]
        if not self._template.required <= keys or not all(is_accounted_for(token, self._grammar) for token in added):
            return False
        if "多少" in self._expected.keys() - keys and any(token.key == "哪些" for token in added):
            return False  # a count does not say which
        is_delicate = self._grammar.skill.writes or any(token.role is Role.STRICT for token in outside)
        if is_delicate and any(map(is_strong, added)):
            return False
        if self._grammar.skill.writes and self._only_tells(outside, tokens):
            return False
        if sum(token.role is Role.STRICT for token in outside) > sum(
            token.role is Role.STRICT for stretch in self._template.stretches for token in stretch
        ):
            return False  # 上级的上级
        self.match.cost += sum(_ADDED[token.role] for token in added)
        self.match.cost += sum(_LEFT_OUT[token.role] for key, token in self._expected.items() if key not in keys)
        self.match.cost += 0 if self._has_strong_word else _NO_STRONG_WORD
        names_a_choice = any("enum" in self._grammar.properties.get(key, {}) for key in keys)  # 苏州仓有多少电缆
        self.match.is_a_guess |= (
            bool(self.match.free_text) and keys.isdisjoint(self._grammar.topic) and not names_a_choice
        )
        return all(self._fill(token) for token in outside if token.role is Role.VALUE)

    def _only_tells(self, outside: list[Token], tokens: list[Token]) -> bool:
        """陈静退回的流程 and 已经退回了 name a write without asking for it."""
        told = _in_the_past(tokens) & self._template.required
        return bool(told.difference(*map(_in_the_past, self._template.stretches))) or any(
            token.key == "已经" for token in outside
        )

    def _me_as_value(self, token: Token, outside: list[Token]) -> Token:
        """我 names the person, unless the example says 我 itself or the question names someone else."""
        person = self._grammar.floating.get("person")
        if token.key != ME or not person or ME in self._expected or any(other.key == person for other in outside):
            return token
        if person in self.match.args or (person not in self._expected and ME in self._grammar.spoken):
            return token
        self.match.cost += _ADDED[Role.WEAK]
        return Token(token.start, token.end, person, Role.VALUE, value=ME)

    def _fill(self, token: Token) -> bool:
        if self._grammar.kinds[token.key] == CODE and not self._grammar.is_own_code(token.value):
            if not self._has_strong_word:
                return False
            self.match.cost += _STRANGE_CODE
        sample = self._expected.get(token.key)
        if sample and "enum" in self._grammar.properties[token.key] and sample.value != token.value:
            if not self._template.is_example:
                return False
            self.match.cost += _OTHER_CHOICE
        return bool(self.match.args.setdefault(token.key, token.value) == token.value)

    def _is_unlikely(self, slot: Slot, inside: list[Token]) -> bool:
        """快递, where every example has a known name or a code; or a common word that nothing introduces as a name."""
        shown = [
            other.sample
            for found in self._grammar.templates
            for other in found.slots
            if other.parameter == slot.parameter
        ]
        if all(map(_has_a_known_value, shown)):
            length = sum(token.end - token.start for token in inside if is_strong(token))
            return length <= _LONGEST_COMMON_WORD and not _has_a_known_value(inside)
        is_introduced = any(map(is_strong, self._template.stretches[self._template.slots.index(slot)]))
        return not is_introduced and all(token.role is Role.WORD and not token.kinds for token in inside)

    def _begins_with_a_label(self, inside: list[Token]) -> bool:
        """主题是改期，内容：… is two values, and no mail's text."""
        is_own = inside[0].role is Role.WORD and inside[0].key in self._grammar.spoken
        return is_own and len(inside) > 1 and self._text.folded[inside[1].end - 1] in ":是"

    def _outside_slots(self, tokens: list[Token]) -> list[Token] | None:
        """Fills the slots, and returns the other tokens."""
        filled = Slots(self._grammar, self._template, self._text).fill(tokens) if self._template.slots else {}
        if filled is None:
            return None
        for slot in self._template.slots:
            inside = filled[slot.parameter]
            self.match.args[slot.parameter] = value = (
                as_name(self._text, inside) if slot.is_a_name else self._text.of(inside).strip()
            )
            if slot.is_a_name and not self._grammar.kinds[slot.parameter]:
                self.match.free_text.append(value)
                self.match.is_a_guess |= self._is_unlikely(slot, inside)
            # A known word is likelier to be meant as a word than a stray character is.
            length = sum(token.meaningful + (token.role is Role.WORD) for token in inside) if slot.is_a_name else 1
            self.match.cost += _FREE_TEXT + _EACH_FREE_TOKEN * length
            self.match.cost += _SWALLOWED_LABEL if self._begins_with_a_label(inside) else 0
        taken = {token.start for inside in filled.values() for token in inside}
        return [token for token in tokens if token.start not in taken]
