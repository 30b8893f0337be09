"""Free text: the part of a question that stands where an example marks a parameter's place."""

import re
from collections.abc import Iterator

from bot.language import numerals
from bot.routing.direct.grammar import Form, Grammar, Slot, Template, is_strong
from bot.routing.direct.lexicon import Role, fold
from bot.routing.direct.tokens import AS_FOLLOWS, CODE, ME, MOMENT, PAUSE, REFERENCE, WHEN, Text, Token
from bot.skills import arguments

_LONGEST_VALUE = 40
_BEGINS_NO_NAME = frozenset("的了吗呢吧啊呀呗啦是有把个查看下里都也还着就再请给这那")
_ENDS_NO_NAME = _BEGINS_NO_NAME | frozenset("在要该将先")
_POINTING = re.compile("[这那][个条张份笔单]?")
_SERIAL = re.compile(r"[a-z]+-?\d{3,}|\d{5,}")
QUANTITY = re.compile(rf"(?:{numerals.NUMERAL}+|.*\d)[个种台件只张箱批款些]")
_COUNTED = re.compile(rf"(?<={numerals.NUMERAL})[间张箱批包盒瓶卷袋桶吨米辆]")  # 3箱螺栓 is not 3 of 箱螺栓
_NO_NAME_HAS = re.compile("[了吗呢哪谁啥]|什么|怎么|多少")
_SYMBOLS = frozenset("()-*#'")
_LABELS = ("内容", "正文", "备注", "意见", "理由", "原因")
# What leads from a label to its value. 为期三天, 是否可行 and 写得不清楚 are part of the value.
_LINK = re.compile("(?:就?是(?!否|不是)|就?[写填](?![得的错写不反漏])|一下)[ :,]*")
_CONDITIONS = ("的话", "如果", "要是")
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖萧田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石"
    "金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文施洪辛柯庄"
)
LOOKS_LIKE = {
    "person": re.compile(f"[{_SURNAMES}]\\w{{1,2}}|[老小][{_SURNAMES}]|[a-z0][a-z]*[0-9]+|[a-z][a-z.]{{3,}}"),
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
            slot.parameter: self._taken(slot, region, before)
            for slot, region, before in zip(self._template.slots, regions, self._template.stretches, strict=False)
        }
        return filled if all(filled.values()) else None

    def _taken(self, slot: Slot, region: list[Token], before: list[Token]) -> list[Token]:
        begin = next((at for at, token in enumerate(region) if token.meaningful), 0)
        match slot.form:
            case Form.REMARK:
                return self._without_its_label(slot, self._remark(region, before))
            case Form.SENTENCE:
                return self._without_its_label(slot, region[begin:])
            case Form.STATEMENT:
                return self._statement(slot, region)
            case Form.KEYWORD if not re.search("[ :]", "".join(self._text.folded[t.start] for t in region[:begin])):
                return []
        return self._value(slot, region)

    def _without_its_label(self, slot: Slot, words: list[Token]) -> list[Token]:
        """内容是：打印机坏了. In a sentence that a skill can do without, the label may name a field of a form."""
        manifest = self._grammar.skill.manifest
        if not words or (slot.parameter == manifest.sentence and manifest.is_optional(slot.parameter)):
            return words
        start = past_label(self._text.folded, words[0].start, manifest.label(slot.parameter))
        return [token for token in words if token.start >= start]

    def _statement(self, slot: Slot, region: list[Token]) -> list[Token]:
        begin = next((at for at, token in enumerate(region) if token.key == slot.sample[0].key), len(region))
        is_introduced = all(not token.meaningful or self._is_the_skills_word(token) for token in region[:begin])
        statement = region[begin:]
        unquoted = re.sub("'[^']*'", "", self._text.of(statement)) if len(statement) > 2 else "…"
        return statement if is_introduced and unquoted.isascii() else []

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
        pause = self._text.folded[region[at].end - 1] if region and region[at].role is Role.PAUSE else ""
        is_set_off = pause or any(token.key == " " for token in region[:at])
        clause = before[: next((at for at, token in enumerate(before) if token.key == PAUSE), 0)]
        if not is_set_off and self._anchors(before) == self._anchors(clause):  # nor does a word such as 意见 lead in
            return []
        remark = region[at + 1 :] if pause else region
        return remark if pause == ":" or not any(map(self._asks_for_more, remark)) else []

    def _asks_for_more(self, token: Token) -> bool:
        repeats = is_strong(token) and token.key in self._grammar.spoken and token.role is Role.STRICT
        points = REFERENCE in token.kinds or token.key in _CONDITIONS
        return repeats or points or token.role in (Role.JOINING, Role.ASKING)

    def _value(self, slot: Slot, region: list[Token]) -> list[Token]:
        inside = self._trimmed(self._trimmed(region[::-1], slot, at_end=True)[::-1], slot, at_end=False)
        words = [token for token in inside if token.meaningful]
        if not words or self._text.folded.startswith("了", inside[-1].end):  # 太慢了 is a remark, and names nothing
            return []
        if kind := self._grammar.kinds[slot.parameter]:
            return inside if self._is_of_kind(inside, kind, slot) else []
        if "enum" in (schema := self._grammar.properties[slot.parameter]):
            return inside if arguments.fold(self._text.of(inside)) in arguments.spellings(schema) else []
        if all(token.key.isascii() for token in self._grammar.samples[slot.parameter]):  # a code, a sum or a statement
            return inside if self._text.folded[inside[0].start : inside[-1].end].isascii() else []
        said, shortest = self._text.of(inside), min(2, slot.sample[-1].end - slot.sample[0].start)
        if not shortest <= len(said) <= _LONGEST_VALUE or QUANTITY.match(said) or _NO_NAME_HAS.search(said):
            return []
        if _COUNTED.match(self._text.folded, inside[0].start):
            return []
        if len(words) == 1 and self._names_something_else(words[0]):
            return []
        if words[0].key == ME:
            is_empty = len(words) == 1 and [token.key for token in slot.sample] != [ME]
        else:
            is_empty = all(token.role is Role.WEAK or self._is_the_skills_word(token) for token in words)
        return [] if is_empty or any(self._cannot_be_in_a_value(token, inside, slot) for token in inside) else inside

    def _names_something_else(self, token: Token) -> bool:
        """财务部 is no material, and 陈静 is one only where the examples put a person."""
        samples = [other.sample for found in self._grammar.templates for other in found.slots]
        if token.key != ME and "person" in token.kinds:
            return not any(LOOKS_LIKE["person"].fullmatch("".join(t.key for t in sample)) for sample in samples)
        return "department" in token.kinds and token.end - token.start > 2

    def _is_of_kind(self, inside: list[Token], kind: str, slot: Slot) -> bool:
        said = self._text.of(inside)
        if len(inside) == 1 and kind in inside[0].kinds:
            return kind != CODE or bool(re.search(self._grammar.properties[slot.parameter]["pattern"], said))
        if len(inside) == 1 and REFERENCE in inside[0].kinds:  # 第2个, after the skill asked which namesake
            return kind in LOOKS_LIKE and said.startswith(("第", "最后"))
        is_new = inside[0].role is Role.UNKNOWN and not any(token.role in (Role.VALUE, Role.STRICT) for token in inside)
        return is_new and kind in LOOKS_LIKE and bool(LOOKS_LIKE[kind].fullmatch(arguments.fold(said)))

    def _cannot_be_in_a_value(self, token: Token, inside: list[Token], slot: Slot) -> bool:
        shown = self._grammar.samples[slot.parameter]
        if any(token.key == other.key for other in shown):
            return False
        if token.key == "的":  # before the example's last words it would qualify them: 螺栓的安全库存
            return bool(self._template.stretches[-1])
        if token.apart or token.key == ME or (token.role is Role.VALUE and token.key != slot.parameter):
            return True
        if token.role is Role.FILLER and token.end - token.start > 1:
            return not _POINTING.fullmatch(token.key)
        if WHEN in token.kinds or MOMENT in token.kinds:
            return not any(WHEN in other.kinds for other in shown)
        if token.role is Role.STRICT and token.end - token.start == 1 and token.key not in "和不没未非除他她":
            beside = [other for other in inside if other.end == token.start or other.start == token.end]
            return not any(map(_is_stray, beside))  # 售后 and 比价 are words
        return token.role in (Role.PAUSE, Role.ASKING, Role.WISHING, Role.STRICT, Role.JOINING)

    def _trimmed(self, tokens: list[Token], slot: Slot, at_end: bool) -> list[Token]:
        """Without the leading tokens that are the skill's own words, or the values of its other parameters."""
        keep_me = not at_end and any(token.key == ME for token in self._grammar.samples[slot.parameter])
        last = max((at for at, token in enumerate(tokens) if token.meaningful or token.key in _SYMBOLS), default=0)
        for at, token in enumerate(tokens[:last]):
            if (keep_me and token.key == ME) or not self._stands_apart(token, tokens[at + 1], slot, at_end):
                return tokens[at:]
        return tokens[last:]

    def _stands_apart(self, token: Token, neighbour: Token, slot: Slot, at_end: bool) -> bool:
        if token.key in _SYMBOLS or (at_end and neighbour.key == "." and token.key.isascii()):  # 盘点表.xlsx
            return False
        if token.role is Role.VALUE:
            is_distinct = WHEN in token.kinds or token.end - token.start > 2  # 苏州仓, but not the 上海 of 上海牌
            return token.key != slot.parameter and (is_distinct or not is_strong(neighbour))
        if token.role is Role.VAGUE:
            return not is_strong(neighbour) or len(neighbour.kinds) > 0
        if token.end - token.start == 1 and token.key.isalpha() and _is_stray(neighbour):  # 中性笔 must keep its 中
            return token.key in (_ENDS_NO_NAME if at_end else _BEGINS_NO_NAME) or token.key in (ME, "搜索")
        return self._is_the_skills_word(token) or not (is_strong(token) or token.role is Role.WEAK)

    def _is_the_skills_word(self, token: Token) -> bool:
        return token.role in (Role.WORD, Role.WEAK) and token.key in self._grammar.spoken


def past_label(folded: str, start: int, label: str) -> int:
    """Where a value begins, if 内容是： or the like with its own label stands at `start`, or the 写 of 备注写 does."""
    if folded.endswith((*_LABELS, fold(label)), 0, start) and (link := _LINK.match(folded, start)):
        return link.end()
    lead_in = re.compile(f"(?:内容|{re.escape(fold(label))})?(?:{AS_FOLLOWS.pattern}|:) *").match(folded, start)
    return lead_in.end() if lead_in else start


def as_name(text: Text, inside: list[Token]) -> str:
    """Without pointing words, and with its owner set off: 我那个报销 and 陈静请假 become 我的报销 and 陈静的请假."""
    *kind, last = inside
    if _SERIAL.fullmatch(last.key) and not any(map(_is_stray, kind)):
        return text.of([last])  # 单号BX2026110001
    if len(inside) > 2 and all(
        t.key == "和" if at % 2 else t.kinds.keys() & {"person", CODE} for at, t in enumerate(inside)
    ):
        return "、".join(text.of([token]) for token in inside[::2])
    words = ["的" if _POINTING.fullmatch(token.key) else text.of([token]) for token in inside]
    if (
        len(inside) > 1
        and (inside[0].key == ME or "person" in inside[0].kinds)
        and inside[1].key.isalpha()
        and inside[1].key != "和"
    ):
        words.insert(1, "的")
    return re.sub("的+", "的", "".join(words)).strip()


def _is_stray(token: Token) -> bool:
    return token.role is Role.UNKNOWN and not token.kinds
