"""The direct path: a question that says what one of a skill's examples says, and no more, needs no model."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from bot.skills.catalog import Skill
from bot.skills.manifest import SLOT, Manifest

_LONGEST_QUESTION = 200
_LOOK = "(?:查询|查看|查查|看看|查|看)(?:一下|下)|查询|查看|查查|看看"
_OPENING = "请问|请帮我|请帮忙|麻烦你?|帮我|帮忙|给我|我想|我要|小办|你好|" + _LOOK
_FILLER = f"{_OPENING}|一下|现在|目前|当前|哪些|什么|多少|谢谢|[我的有还都是请查看吗呢吧啊呀]"
_GAP = rf"(?:{_FILLER}|[\W_])*+"
# Beside a value, only what cannot be part of it is skipped: 请假 must keep its 请.
_BEFORE_VALUE = rf"(?:{_OPENING}|一下|[\s,:、])*+"
_AFTER_VALUE = r"(?:谢谢|现在|目前|[的是吧呢\s,.?!。、])*+"


def match(question: str, skills: Iterable[Skill]) -> tuple[Skill, dict[str, Any]] | None:
    """The skill and arguments of the example that accounts for the most words. None if two skills tie."""
    if len(question) > _LONGEST_QUESTION:
        return None
    folded = _fold(question)
    found = [
        (fixed, skill, {name: question[slice(*hit.span(name))] for name in hit.groupdict()})
        for skill in skills
        for pattern, fixed in (_template(_marked(example, skill.manifest)) for example in skill.manifest.examples)
        if fixed and (hit := pattern.fullmatch(folded))
    ]
    found.sort(key=lambda candidate: -candidate[0])
    if not found or any(fixed == found[0][0] and skill is not found[0][1] for fixed, skill, _ in found):
        return None
    return found[0][1:]


def _fold(text: str) -> str:
    """Half-width and lower case, with every character left in its place."""
    halves = (chr(ord(char) - 0xFEE0) if "！" <= char <= "～" else char for char in text)
    return "".join(char.lower() if char.isascii() else char for char in halves)


def _marked(example: str, manifest: Manifest) -> str:
    """An example's one number stands for the skill's one numeric parameter, even unmarked."""
    numeric = [name for name, schema in manifest.properties.items() if schema.get("type") in ("integer", "number")]
    if SLOT.search(example) or len(numeric) != 1 or len(re.findall(r"\d+", example)) != 1:
        return example
    return re.sub(r"\d+", rf"<{numeric[0]}=\g<0>>", example)


@cache
def _template(example: str) -> tuple[re.Pattern[str], int]:
    """A pattern for questions like `example`, and how many characters it fixes."""
    parts = SLOT.split(example)
    words = [re.sub(rf"{_FILLER}|[\W_]", "", _fold(text)) for text in parts[::3]]
    pattern = _GAP + _GAP.join(words[0]) if words[0] else ""
    for name, following in zip(parts[1::3], words[1:], strict=True):
        pattern += f"{_BEFORE_VALUE}(?P<{name}>.+?){_AFTER_VALUE}" + _GAP.join(following)
    return re.compile(pattern + (_GAP if words[-1] else "")), sum(map(len, words))
