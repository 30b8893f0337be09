"""What one skill understands, worked out from its examples, title, tags, description and parameter types."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby, takewhile
from typing import Any

from bot.routing.direct.lexicon import Phrases, Role, fold
from bot.routing.direct.tokens import CODE, ME, MOMENT, NUMBER, PAGE, REFERENCE, WHEN, Text, Token
from bot.skills import arguments
from bot.skills.catalog import Skill
from bot.skills.manifest import SLOT, Manifest

_DISCLAIMER = re.compile("[^。；，]*?(?:不|请用|请改用|另见)[^。；]*")  # 不用于删除或转派
_BEFORE_AN_ORDER = re.compile(
    r"(?:\W|小办|你好|麻烦|[请你您]|[帮替]我|帮忙|我(?:想?要|想|得|需要|打算|准备))*(?:给[^我]{2,6})?"
)
_ASKS = re.compile("[几哪啥谁怎]|多[少久]|什么|如何")
_NEVER_IN_WORDS = frozenset("的了吗呢吧啊是有把个我你他她和谁几哪查看")


class Form(Enum):
    NAME = auto()  # a few words that name something
    KEYWORD = auto()  # a name that follows the example's words, after a space or a colon: 库存 螺栓
    REMARK = auto()  # it ends the example, after a comma or a colon, and may be any words at all
    SENTENCE = auto()  # it ends the example, and the example's own value is no name
    STATEMENT = auto()  # it is the whole example, and is known by its first word: SELECT


@dataclass(frozen=True)
class Slot:
    """A place that an example marks for a parameter whose value cannot be told by its type."""

    parameter: str
    sample: list[Token]
    form: Form = Form.NAME

    @property
    def is_a_name(self) -> bool:
        return self.form in (Form.NAME, Form.KEYWORD)


@dataclass(frozen=True)
class Template:
    """One way to ask: `stretches` of tokens, with a slot between each two."""

    stretches: list[list[Token]]
    slots: list[Slot]
    required: frozenset[str]  # the keys that a question must have
    is_example: bool  # rather than the title or a tag

    @property
    def is_a_statement(self) -> bool:
        return any(slot.form is Form.STATEMENT for slot in self.slots)


def is_strong(token: Token) -> bool:
    return token.role in (Role.WORD, Role.STRICT, Role.JOINING, Role.UNKNOWN)


class Grammar:
    def __init__(self, skill: Skill, text: Callable[[str], Text]) -> None:
        manifest = skill.manifest
        self.skill = skill
        self.properties = manifest.properties
        self._text = text
        self.kinds = {name: _kind(name, schema) for name, schema in self.properties.items()}
        marked = {name for example in manifest.examples for name, _ in SLOT.findall(example)}
        counts = Counter(self.kinds.values())
        # The one parameter of its kind is filled wherever such a value stands; two need their places marked.
        self.floating = {kind: name for name, kind in self.kinds.items() if kind and counts[kind] == 1}
        self._choices = Phrases(_choices(self.properties))

        labels = [text(label) for label in (manifest.title, *manifest.tags)]
        about = [*labels, text(_DISCLAIMER.sub("", manifest.description))]
        examples = [[text(part) for part in SLOT.split(example)[::3]] for example in manifest.examples]
        self.known: set[str] = set()
        self._words: Phrases[str] = Phrases({})
        self._words = Phrases(self._own_words([*about, *(part for parts in examples for part in parts)]))

        self.templates = [
            found for pair in zip(manifest.examples, examples, strict=True) for found in self._read(*pair)
        ]
        describing = [token for part in about for token in self.read(part)]
        described = {token.key for token in describing}
        self.unmarked = [name for name in self.properties if self._is_free_text(name) and name not in marked | {"args"}]
        if self.unmarked:
            # With no place marked, an example's own words may be that parameter's value: 查一下螺栓的库存.
            self.templates = [found for found in self.templates if self._adds_nothing(found, described)]
        self.templates += [found for template in self.templates for found in self._variants(template)]
        if not skill.writes and manifest.examples:
            named = [tokens for tokens in map(self.read, labels) if any(map(is_strong, tokens))]
            self.templates += [self._template([tokens], [], is_example=False) for tokens in named]
        self.templates = [found for found in self.templates if found.required or found.is_a_statement]
        from_examples = [found for found in self.templates if found.is_example]
        self.spoken = {token.key for found in from_examples for stretch in found.stretches for token in stretch}
        slots = [slot for found in self.templates for slot in found.slots]
        self._orders = {
            _order(parts[0].cut(), parts[0]) for parts in examples if any(t.doing for t in parts[0].options.values())
        }
        self._labels = [label.folded for label in labels]
        self.samples = {name: [t for s in slots if s.parameter == name for t in s.sample] for name in marked}
        self.known = self.spoken | described
        self.topic = {token.key for token in describing if is_strong(token) or token.role is Role.WEAK} - {ME}
        values = [t for found in from_examples for stretch in found.stretches for t in stretch if t.role is Role.VALUE]
        self._code_prefixes = {_prefix(token.value) for token in values if self.kinds[token.key] == CODE}

    def read(self, text: Text) -> list[Token]:
        """`text` cut as this skill hears it, each value keyed by the parameter that it fills."""
        tokens = [self._filled(token) for token in self._cut(text)]
        for at in range(1, len(tokens) - 1):
            joined = tokens[at - 1], tokens[at + 1]
            if tokens[at].key == "和" and all(t.role is Role.WORD and t.key in self.known for t in joined):
                tokens[at] = replace(tokens[at], role=Role.FILLER)  # 电话和邮箱 is one request
        if "person" in self.floating and "department" not in self.kinds.values():
            tokens = _with_whose_department(tokens, self.floating["person"])
        return tokens

    def cannot_obey(self, tokens: list[Token], text: Text) -> bool:
        """帮我打卡 and 上传文档 ask for something to be done, which a read is not, unless an example says the same."""
        if self.skill.writes or not (verb := _order(tokens, text)) or verb in self._orders:
            return False
        is_a_subject = text.folded.startswith(verb) and any(
            label.startswith(verb) for label in self._labels
        )  # 调休余额
        return not is_a_subject

    def is_own_code(self, code: str) -> bool:
        """Whether it begins with the same letters as a code in the examples."""
        return _prefix(code) in self._code_prefixes

    def _cut(self, text: Text) -> list[Token]:
        own = [
            Token(start, end, word, Role.WORD)
            for start, end, word in self._words.find(text.folded)
            if (start, end) not in text.options
        ]
        own += [
            Token(start, end, name, Role.VALUE, value=value)
            for start, end, (name, value) in self._choices.find(text.folded)
            if (start, end) not in text.options or text.options[start, end].role is not Role.WEAK
        ]
        return text.cut(own)

    def _filled(self, token: Token) -> Token:
        for kind, value in token.kinds.items():
            name = self.floating.get(kind)
            if name and token.key != ME and (kind != CODE or re.search(self.properties[name]["pattern"], value)):
                return replace(token, key=name, role=Role.VALUE, value=value)
        return token

    def _own_words(self, texts: Iterable[Text]) -> dict[str, str]:
        """Each run of characters that nothing else explains is a word, unless it is made of shorter ones."""
        words: list[str] = []
        for run in sorted(
            {run for text in texts for run in _unknown_runs(text, self._cut(text))}, key=lambda r: (len(r), r)
        ):
            inner = "|".join(re.escape(word) for word in reversed(words) if len(word) > 1 and word in run)
            words += filter(None, re.split(inner, run) if inner else [run])
        return {word: word for word in words}

    def _read(self, example: str, parts: list[Text]) -> Iterator[Template]:
        """The example's template, and one more in which each marked name may be one that the site's list lacks."""
        marks = SLOT.findall(example)
        names = {name for name, _ in marks if self.kinds[name] in arguments.NAME_FORMATS}
        for placed in (set(), names) if names else (set(),):
            stretches, slots = [self.read(parts[0])], []
            for (name, words), following in zip(marks, parts[1:], strict=True):
                sample = self.read(self._text(words))
                if name not in placed and (name in self.floating.values() or self._is_choice(name, words)):
                    stretches[-1] += [Token(0, 0, name, Role.VALUE, value=sample[0].value), *self.read(following)]
                else:
                    ends = following is parts[-1] and not following.said
                    slots.append(Slot(name, sample, _closing_form(stretches, sample) if ends else Form.NAME))
                    stretches.append(self.read(following))
            yield self._template(stretches, slots, is_example=True)

    def _variants(self, template: Template) -> Iterator[Template]:
        """An example with one free-text value, without that value and with the value last."""
        words = [token for stretch in template.stretches for token in stretch]
        if len(template.slots) != 1 or not any(map(is_strong, words)):
            return
        (slot,) = template.slots
        if slot.parameter in self.skill.manifest.parameters.get("required", []) and _points(slot):
            yield replace(template, stretches=[words], slots=[])  # 催一下 is about what was just shown
        if slot.form is Form.NAME and not template.stretches[0] and self._is_free_text(slot.parameter):
            yield replace(template, stretches=[words, []], slots=[replace(slot, form=Form.KEYWORD)])

    def _template(self, stretches: list[list[Token]], slots: list[Slot], is_example: bool) -> Template:
        tokens = [token for stretch in stretches for token in stretch if token.meaningful]
        if any(map(is_strong, tokens)):
            needed = [token for token in tokens if is_strong(token) or self._is_subject(token)]
        else:  # with so little to go by, even 的 counts: 我明天的请假 is a list, and 我明天请假 a wish
            needed = tokens and [t for stretch in stretches for t in stretch if t.meaningful or t.key == "的"]
        return Template(stretches, slots, frozenset(token.key for token in needed), is_example)

    def _is_subject(self, token: Token) -> bool:
        """A filter may be left out of a question; who or what it is about may not."""
        about = ("person", "department", NUMBER, CODE)
        return token.role is Role.VALUE and (self.skill.writes or self.kinds[token.key] in about)

    def _is_choice(self, name: str, words: str) -> bool:
        return self._choices.meanings.get(fold(words), ("",))[0] == name

    def _is_free_text(self, name: str) -> bool:
        schema = self.properties[name]
        return schema.get("type", "string") == "string" and not self.kinds[name] and "enum" not in schema

    def _adds_nothing(self, template: Template, described: set[str]) -> bool:
        own = {token.key for stretch in template.stretches for token in stretch if is_strong(token)}
        return all(key in described or key not in self._words.meanings for key in own) and not any(
            token.role is Role.UNKNOWN for stretch in template.stretches for token in stretch
        )


def needed_words(manifest: Manifest, text: Callable[[str], Text]) -> set[frozenset[str]]:
    """For each example and label, keys and characters that a matching question has. Far cheaper than a Grammar."""
    choices = set("".join(_choices(manifest.properties)))

    def needed(part: Text) -> Iterator[str]:
        for token in part.cut():
            said = part.folded[token.start : token.end]
            is_fixed = token.role is (Role.WORD if len(said) > 1 else Role.UNKNOWN) and not token.kinds
            if is_fixed and choices.isdisjoint(said):
                yield token.key

    ways = [SLOT.split(example)[::3] for example in manifest.examples]
    ways += [[label] for label in (manifest.title, *manifest.tags)]
    return {frozenset(key for part in parts for key in needed(text(part))) for parts in ways}


def _order(tokens: list[Token], text: Text) -> str:
    """The verb, if the words are a command."""
    verb = next((token for token in tokens if token.doing), None)
    if not verb or any(token.role in (Role.ASKING, Role.VAGUE) for token in tokens) or _ASKS.search(text.folded):
        return ""
    is_a_noun = text.folded.startswith(("的", "过", "了", "给我"), verb.end)
    return "" if is_a_noun or not _BEFORE_AN_ORDER.fullmatch(text.folded, 0, verb.start) else text.of([verb])


def _with_whose_department(tokens: list[Token], person: str) -> list[Token]:
    """行政部的王磊 is one person, for a skill that takes no department."""
    joined: list[Token] = []
    for token in tokens:
        back = 2 if joined and joined[-1].key == "的" else 1
        if token.role is Role.VALUE and token.key == person and len(joined) >= back:
            unit = joined[-back]
            if unit.role is Role.UNKNOWN and (department := unit.kinds.get("department", ME))[0] != ME:
                joined[-back:] = [replace(token, start=unit.start, value=f"{department}的{token.value}")]
                continue
        joined.append(token)
    return joined


def _closing_form(before: list[list[Token]], sample: list[Token]) -> Form:
    if before == [[]]:
        return Form.STATEMENT if sample[0].key.isascii() and sample[0].key.isalpha() else Form.NAME
    if [token.role for token in before[-1] if token.key.strip()][-1:] == [Role.PAUSE]:
        return Form.REMARK
    is_a_clause = any(token.role in (Role.ASKING, Role.STRICT) and len(token.key) > 1 for token in sample)
    return Form.SENTENCE if is_a_clause or not any(token.meaningful for token in sample) else Form.NAME


def _points(slot: Slot) -> bool:
    return slot.form is Form.NAME and any(REFERENCE in token.kinds or token.key == ME for token in slot.sample)


def _prefix(code: object) -> str:
    return "".join(takewhile(str.isalpha, fold(str(code))))


def _kind(name: str, schema: dict[str, Any]) -> str:
    """The kind of value that fills the parameter, if a question's words alone can tell."""
    if "enum" in schema:
        return ""
    if schema.get("type") in ("integer", "number"):
        return PAGE if name == PAGE else NUMBER
    if (form := schema.get("format")) in arguments.DATE_FORMATS:
        return MOMENT if form == "date-time" else WHEN
    return str(form) if form in arguments.NAME_FORMATS else CODE if "pattern" in schema else ""


def _choices(properties: dict[str, dict[str, Any]]) -> dict[str, tuple[str, Any]]:
    """The words that set an enum or a boolean, except those that two parameters share."""
    found = [
        (fold(str(word)), name, value)
        for name, schema in properties.items()
        for word, value in (arguments.spellings(schema) | dict.fromkeys(schema.get("x-words", ()), True)).items()
    ]
    counts = Counter(word for word, _, _ in found)
    return {word: (name, value) for word, name, value in found if counts[word] == 1}


def _may_be_part_of_a_word(token: Token) -> bool:
    """A two-character short name may be: the 销售 in 销售额 is no department."""
    is_short_name = token.end - token.start == 2 and token.kinds.keys() <= {"department", "workflow"}
    return token.role is Role.UNKNOWN and (not token.kinds or is_short_name)


def _unknown_runs(text: Text, tokens: list[Token]) -> Iterator[str]:
    """Few Chinese words have one character, so a lone one is joined to a neighbour that has one too: 还书, 单价."""
    for unknown, group in groupby(tokens, _may_be_part_of_a_word):
        if not unknown:
            continue
        run = list(group)
        start, end = run[0].start, run[-1].end
        if end - start == 1:
            beside = (t for t in tokens if t.end - t.start == 1 and (t.end == start or t.start == end))
            fitting = [t for t in beside if text.of([t]).isalpha() and text.of([t]) not in _NEVER_IN_WORDS]
            if other := next((t for t in fitting if t.role in (Role.FILLER, Role.WEAK, Role.WORD)), None):
                start, end = min(start, other.start), max(end, other.end)
        yield text.folded[start:end]
