"""Free text: the part of a question that stands where an example marks a parameter's place."""

import re
from collections.abc import Iterator

from bot.agent.direct.grammar import Grammar, Slot, Template, is_strong
from bot.agent.direct.lexicon import Role
from bot.agent.direct.tokens import CODE, ME, MOMENT, PAUSE, REFERENCE, WHEN, Text, Token
from bot.skills import arguments

_LONGEST_VALUE = 40
_NEVER_IN_A_WORD = "的了吗呢吧啊呀呗啦是有把个查看下"  # at its edge, at least
_SYMBOLS = frozenset("()-*#'")
_CONDITIONS = ("的话", "如果", "要是")
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖萧田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石"
    "金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文施洪辛柯庄"
)
_LOOKS_LIKE = {
    "person": re.compile(f"[{_SURNAMES}]\\w{{1,2}}|[老小][{_SURNAMES}]|[a-z]*[0-9]+|[a-z][a-z.]{{3,}}"),
    "department": re.compile(r"\w{2,8}(?:部|中心|[科室处组厂])"),
    "workflow": re.compile(r"\w{2,8}(?:申请|单)"),
}


class Slots:
    """One question's tokens against one template's slots."""

    def __init__(self, grammar: Grammar, template: Template, text: Text) -> None:
        self._grammar = grammar
        self._template = template
        self._text = text

    def fill(self, tokens: list[Token]) -> dict[str, list[Token]] | None:
        """The tokens in each slot, by parameter."""
        regions = list(self._regions(tokens))
        if len(regions) != len(self._template.slots):
            return None
        filled = {
            slot.parameter: self._remark(region, before) if slot.is_remark else self._value(slot, region)
            for slot, region, before in zip(self._template.slots, regions, self._template.stretches, strict=False)
        }
        return filled if all(filled.values()) else None

    def _regions(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """What stands between the example's words. Stops short if they are not there in the example's order."""
        first, *middle, last = self._template.stretches
        start, from_end = self._reach(first, tokens), self._reach(last, tokens[::-1])
        if start is None or from_end is None:
            return
        rest = tokens[start : len(tokens) - from_end]
        for stretch in middle:
            # With no word to go by, a comma or the example's filler divides two values.
            dividers = self._anchors(stretch) or {token.key for token in stretch}
            lead = next((at for at, token in enumerate(rest) if token.meaningful), 0) + 1
            begin = next((at for at in range(lead, len(rest)) if rest[at].key in dividers), None)
            if begin is None or (length := self._reach(stretch, rest[begin:])) is None:
                return
            yield rest[:begin]
            rest = rest[begin + length :]
        yield rest

    def _anchors(self, stretch: list[Token]) -> set[str]:
        return {token.key for token in stretch} & self._template.required

    def _reach(self, stretch: list[Token], tokens: list[Token]) -> int | None:
        """How many of `tokens` it takes to say what `stretch` must."""
        awaited, count = self._anchors(stretch), 0
        while awaited and count < len(tokens):
            awaited.discard(tokens[count].key)
            count += 1
        return None if awaited else count

    def _remark(self, region: list[Token], before: list[Token]) -> list[Token]:
        """The rest of the message, as typed. Unless a colon introduces it, it might be a second request."""
        at = next((at for at, token in enumerate(region) if token.role is Role.PAUSE or token.meaningful), 0)
        pause = self._text.folded[region[at].start] if region and region[at].role is Role.PAUSE else ""
        clause = before[: next((at for at, token in enumerate(before) if token.key == PAUSE), 0)]
        if not pause and self._anchors(before) == self._anchors(clause):  # no word such as 意见 introduces it either
            return []
        remark = region[at + 1 :] if pause else region
        return remark if pause == ":" or not any(map(self._asks_for_more, remark)) else []

    def _asks_for_more(self, token: Token) -> bool:
        repeats = is_strong(token) and token.key in self._grammar.spoken and token.role is Role.STRICT
        points = REFERENCE in token.kinds or token.key in _CONDITIONS
        return repeats or points or token.role in (Role.JOINING, Role.ASKING)

    def _value(self, slot: Slot, region: list[Token]) -> list[Token]:
        inside = self._trimmed(self._trimmed(region[::-1], slot, keep_me=False)[::-1], slot, keep_me=True)
        words = [token for token in inside if token.meaningful]
        if not words:  # a greeting is a value only where the example's is one too
            return [] if any(token.meaningful for token in slot.sample) else [t for t in region if t.key.strip()]
        if kind := self._grammar.kinds[slot.parameter]:
            return inside if self._is_of_kind(inside, kind, slot) else []
        if "enum" in (schema := self._grammar.properties[slot.parameter]):
            return inside if arguments.fold(self._text.of(inside)) in arguments.spellings(schema) else []
        if all(token.key.isascii() for token in self._grammar.samples[slot.parameter]):  # a code, a sum or a statement
            return inside if self._text.folded[inside[0].start : inside[-1].end].isascii() else []
        if len(self._text.of(inside)) > _LONGEST_VALUE:
            return []
        if words[0].key == ME:
            is_empty = len(words) == 1 and [token.key for token in slot.sample] != [ME]
        else:
            is_empty = all(token.role is Role.WEAK or self._is_the_skills_word(token) for token in words)
        return [] if is_empty or any(self._cannot_be_in_a_value(token, inside, slot) for token in inside) else inside

    def _is_of_kind(self, inside: list[Token], kind: str, slot: Slot) -> bool:
        said = self._text.of(inside)
        if len(inside) == 1 and kind in inside[0].kinds:
            return kind != CODE or bool(re.search(self._grammar.properties[slot.parameter]["pattern"], said))
        if len(inside) == 1 and REFERENCE in inside[0].kinds:  # 第2个, after the skill asked which namesake
            return kind in _LOOKS_LIKE and said.startswith(("第", "最后"))
        is_new = inside[0].role is Role.UNKNOWN and not any(token.role in (Role.VALUE, Role.STRICT) for token in inside)
        return is_new and kind in _LOOKS_LIKE and bool(_LOOKS_LIKE[kind].fullmatch(arguments.fold(said)))

    def _cannot_be_in_a_value(self, token: Token, inside: list[Token], slot: Slot) -> bool:
        shown = self._grammar.samples[slot.parameter]
        if any(token.key == other.key for other in shown):
            return False
        if WHEN in token.kinds or MOMENT in token.kinds:
            return not any(WHEN in other.kinds for other in shown)
        if token.role is Role.STRICT and token.end - token.start == 1 and token.key not in "和不没未非除他她":
            beside = [other for other in inside if other.end == token.start or other.start == token.end]
            return not any(map(_is_stray, beside))  # 售后 and 比价 are words
        return token.role in (Role.PAUSE, Role.ASKING, Role.WISHING, Role.STRICT, Role.JOINING)

    def _trimmed(self, tokens: list[Token], slot: Slot, keep_me: bool) -> list[Token]:
        """Without the leading tokens that are the skill's own words, or the values of its other parameters."""
        keep_me = keep_me and any(token.key == ME for token in self._grammar.samples[slot.parameter])
        last = max((at for at, token in enumerate(tokens) if token.meaningful or token.key in _SYMBOLS), default=0)
        for at, token in enumerate(tokens[:last]):
            if (keep_me and token.key == ME) or not self._stands_apart(token, tokens[at + 1], slot):
                return tokens[at:]
        return tokens[last:]

    def _stands_apart(self, token: Token, neighbour: Token, slot: Slot) -> bool:
        if token.key in _SYMBOLS:
            return False
        if token.role is Role.VALUE:
            return token.key != slot.parameter and (WHEN in token.kinds or not is_strong(neighbour))
        if token.role is Role.VAGUE:
            return not is_strong(neighbour) or len(neighbour.kinds) > 0
        if token.end - token.start == 1 and token.key.isalpha() and _is_stray(neighbour):
            return token.key in _NEVER_IN_A_WORD or token.key in (ME, "吗", "搜索")  # 中性笔 must keep its 中
        return self._is_the_skills_word(token) or not (is_strong(token) or token.role is Role.WEAK)

    def _is_the_skills_word(self, token: Token) -> bool:
        return token.role in (Role.WORD, Role.WEAK) and token.key in self._grammar.spoken


def _is_stray(token: Token) -> bool:
    return token.role is Role.UNKNOWN and not token.kinds
