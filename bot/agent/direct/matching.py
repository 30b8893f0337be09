"""Whether a skill accounts for every word of a question, and how closely.

Word order matters only around free text. Each liberty taken with an example has a cost, by which skills compete.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from bot.agent.direct.grammar import Grammar, Slot, Template, is_strong
from bot.agent.direct.lexicon import Role
from bot.agent.direct.tokens import CODE, ME, NUMBER, PAUSE, REFERENCE, WHEN, Text, Token
from bot.skills import arguments

CLEAR_LEAD = 0.25  # by which one skill must beat the next

_ADDED = {Role.WISHING: 0.1, Role.ASKING: 0.1, Role.VALUE: 0.2, Role.WEAK: 0.3, Role.WORD: 0.8}
_LEFT_OUT = {Role.WISHING: 0.05, Role.ASKING: 0.05, Role.VALUE: 0.15, Role.WEAK: 0.3}
_FREE_TEXT, _EACH_FREE_TOKEN, _NO_STRONG_WORD, _NOT_AN_EXAMPLE, _OTHER_CHOICE = 1.0, 0.3, 0.5, 0.15, 0.3
_LONGEST_VALUE = 40
_NEVER_IN_A_NAME = "的了吗呢吧啊呀呗啦是有把个"
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖萧田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石"
    "金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文施洪辛柯庄"
)
_LOOKS_LIKE = {
    "person": re.compile(f"[{_SURNAMES}]\\w{{1,2}}|[老小][{_SURNAMES}]|[a-z]*[0-9]+|[a-z][a-z.]{{3,}}"),
    "department": re.compile(r"\w{2,8}(?:部|中心|[科室处组厂])"),
    "workflow": re.compile(r"\w{2,8}(?:申请|单)"),
}


@dataclass
class Match:
    skill: str
    args: dict[str, Any] = field(default_factory=dict)
    cost: float = 0.0


def best_match(grammar: Grammar, text: Text) -> Match | None:
    """It may lack a required argument."""
    tokens = grammar.read(text)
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


class _Attempt:
    """One question against one template."""

    def __init__(self, grammar: Grammar, template: Template, text: Text) -> None:
        self._grammar = grammar
        self._template = template
        self._text = text
        self._expected = {token.key: token for stretch in template.stretches for token in stretch if token.meaningful}
        self.match = Match(grammar.skill.name, cost=0 if template.is_example else _NOT_AN_EXAMPLE)

    def succeeds(self, tokens: list[Token]) -> bool:
        outside = self._outside_slots(tokens)
        if outside is None:
            return False
        outside = [self._me_as_value(token, outside) for token in outside if token.meaningful]
        keys = {token.key for token in outside}
        added = [token for token in outside if token.key not in self._expected]
        if not self._template.required <= keys or not all(is_accounted_for(token, self._grammar) for token in added):
            return False
        is_delicate = self._grammar.skill.writes or any(token.role is Role.STRICT for token in outside)
        if is_delicate and any(map(is_strong, added)):
            return False
        if sum(token.role is Role.STRICT for token in outside) > sum(
            token.role is Role.STRICT for stretch in self._template.stretches for token in stretch
        ):
            return False  # 上级的上级
        self.match.cost += sum(_ADDED[token.role] for token in added)
        self.match.cost += sum(_LEFT_OUT[token.role] for key, token in self._expected.items() if key not in keys)
        self.match.cost += 0 if any(map(is_strong, self._expected.values())) else _NO_STRONG_WORD
        return all(self._fill(token) for token in outside if token.role is Role.VALUE)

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
        sample = self._expected.get(token.key)
        if sample and "enum" in self._grammar.properties[token.key] and sample.value != token.value:
            if not self._template.is_example:
                return False
            self.match.cost += _OTHER_CHOICE
        return bool(self.match.args.setdefault(token.key, token.value) == token.value)

    def _outside_slots(self, tokens: list[Token]) -> list[Token] | None:
        """Fills each slot from what stands between the example's words, and returns the other tokens."""
        if not self._template.slots:
            return tokens
        first, *middle, last = self._template.stretches
        start, from_end = self._reach(first, tokens), self._reach(last, tokens[::-1])
        if start is None or from_end is None or start + from_end >= len(tokens):
            return None
        outside, rest = tokens[:start] + tokens[len(tokens) - from_end :], tokens[start : len(tokens) - from_end]
        regions = []
        for stretch in middle:
            lead = next((at for at, token in enumerate(rest) if token.meaningful), 0) + 1
            if (span := self._locate(stretch, rest, lead)) is None:
                return None
            regions.append(rest[: span[0]])
            outside, rest = outside + rest[span[0] : span[1]], rest[span[1] :]
        for index, (slot, region) in enumerate(zip(self._template.slots, [*regions, rest], strict=True)):
            is_remark = (
                slot is self._template.slots[-1] and _ends_a_clause(self._template.stretches[index]) and not last
            )
            inside = self._remark(region, self._template.stretches[index]) if is_remark else self._value(slot, region)
            if not inside:
                return None
            self.match.args[slot.parameter] = self._text.of(inside)
            self.match.cost += _FREE_TEXT + _EACH_FREE_TOKEN * (1 if is_remark else sum(t.meaningful for t in inside))
            outside += [token for token in region if not inside[0].start <= token.start < inside[-1].end]
        return outside

    def _anchors(self, stretch: list[Token]) -> set[str]:
        return {token.key for token in stretch} & self._template.required

    def _reach(self, stretch: list[Token], tokens: list[Token]) -> int | None:
        """How many of `tokens` it takes to say what `stretch` must."""
        awaited, count = self._anchors(stretch), 0
        while awaited and count < len(tokens):
            awaited.discard(tokens[count].key)
            count += 1
        return None if awaited else count

    def _locate(self, stretch: list[Token], tokens: list[Token], lead: int) -> tuple[int, int] | None:
        """Where the words between two slots stand. With no word to go by, a comma or a filler divides them."""
        anchors = self._anchors(stretch)
        dividers = anchors or ({PAUSE} if _ends_a_clause(stretch) else {token.key for token in stretch})
        start = next((at for at in range(lead, len(tokens)) if tokens[at].key in dividers), None)
        if start is None or (length := self._reach(stretch, tokens[start:])) is None:
            return None
        return start, start + length

    def _remark(self, region: list[Token], before: list[Token]) -> list[Token]:
        """The rest of the message, as typed. Unless a word such as 意见 introduces it, it might be a second request."""
        pause = next((at for at, token in enumerate(region) if token.role is Role.PAUSE or token.meaningful), 0)
        has_pause = bool(region) and region[pause].role is Role.PAUSE
        if not has_pause and not self._anchors(before):
            return []
        remark = region[pause + 1 :] if has_pause else region
        while remark and not remark[0].key.strip():
            remark = remark[1:]
        if remark and has_pause and self._text.folded[region[pause].start] == ":":
            return remark
        asks_more = (Role.JOINING, Role.ASKING)
        if any(token.role in asks_more or REFERENCE in token.kinds or self._repeats(token) for token in remark):
            return []
        return remark if any(token.meaningful for token in remark) else []

    def _repeats(self, token: Token) -> bool:
        return (is_strong(token) and token.key in self._template.required) or token.key in ("的话", "如果", "要是")

    def _value(self, slot: Slot, region: list[Token]) -> list[Token]:
        inside = self._trimmed(self._trimmed(region[::-1], slot, keep_me=False)[::-1], slot, keep_me=True)
        if not any(token.meaningful for token in inside) or len(self._text.of(inside)) > _LONGEST_VALUE:
            return []
        if kind := self._grammar.kinds[slot.parameter]:
            return inside if self._is_of_kind(inside, kind, slot) else []
        if "enum" in (schema := self._grammar.properties[slot.parameter]):
            return inside if arguments.fold(self._text.of(inside)) in arguments.spellings(schema) else []
        if all(
            token.role in (Role.WEAK, Role.ASKING, Role.FILLER) and not token.kinds.keys() - {"person"}
            for token in inside
        ):
            return []
        return [] if any(self._cannot_be_in_a_value(token, inside, slot) for token in inside) else inside

    def _is_of_kind(self, inside: list[Token], kind: str, slot: Slot) -> bool:
        said = self._text.of(inside)
        if len(inside) == 1 and kind in inside[0].kinds:
            return kind != CODE or bool(re.search(self._grammar.properties[slot.parameter]["pattern"], said))
        is_new = inside[0].role is Role.UNKNOWN and not any(token.role in (Role.VALUE, Role.STRICT) for token in inside)
        return is_new and kind in _LOOKS_LIKE and bool(_LOOKS_LIKE[kind].fullmatch(arguments.fold(said)))

    def _cannot_be_in_a_value(self, token: Token, inside: list[Token], slot: Slot) -> bool:
        if any(token.key == shown.key for shown in slot.sample):
            return False
        if WHEN in token.kinds:
            return not any(WHEN in shown.kinds for shown in slot.sample)
        if token.role is Role.STRICT and token.end - token.start == 1 and token.key not in "和不没未非除":
            return not _is_within_a_word(token, inside)  # 售后, 比价
        return token.role in (Role.PAUSE, Role.ASKING, Role.STRICT, Role.JOINING)

    def _trimmed(self, tokens: list[Token], slot: Slot, keep_me: bool) -> list[Token]:
        """Without the leading tokens that are the skill's own words, or the values of its other parameters."""
        keep_me = keep_me and any(token.key == ME for found in self._slots_for(slot) for token in found.sample)
        for at, token in enumerate(tokens[:-1]):
            following = tokens[at + 1]
            if not any(later.meaningful for later in tokens[at + 1 :]) or (keep_me and token.key == ME):
                return tokens[at:]
            if token.role is Role.VALUE:
                is_own = token.key != slot.parameter and (WHEN in token.kinds or not is_strong(following))
            elif token.role in (Role.WORD, Role.WEAK):
                is_own = token.key in self._grammar.spoken
            else:
                is_own = token.role in (Role.FILLER, Role.PAUSE, Role.ASKING, Role.WISHING)
            if not is_own or _may_begin_a_word(token, following):
                return tokens[at:]
        return tokens[-1:]

    def _slots_for(self, slot: Slot) -> list[Slot]:
        return [
            other for found in self._grammar.templates for other in found.slots if other.parameter == slot.parameter
        ]


def _ends_a_clause(stretch: list[Token]) -> bool:
    marks = [token for token in stretch if token.key.strip()]
    return bool(marks) and marks[-1].role is Role.PAUSE


def _may_begin_a_word(token: Token, neighbour: Token) -> bool:
    """A single character beside an unknown one may be part of it: 中性笔 must keep its 中."""
    is_lone = token.end - token.start == 1 and token.key.isalpha() and token.key not in _NEVER_IN_A_NAME
    is_lone = is_lone and token.key not in "查看下" and token.role not in (Role.ASKING, Role.WEAK)
    return is_lone and neighbour.role is Role.UNKNOWN and not neighbour.kinds


def _is_within_a_word(token: Token, tokens: list[Token]) -> bool:
    beside = [other for other in tokens if other.end == token.start or other.start == token.end]
    return any(other.role is Role.UNKNOWN and not other.kinds for other in beside)
