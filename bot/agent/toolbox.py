"""The skills that the model is offered in one turn: the likeliest, as fully as there is room, and a way to more."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from bot.language.search import terms
from bot.routing.router import Router
from bot.skills import arguments
from bot.skills.catalog import Skill
from prompts import prompt

Tool = dict[str, Any]

FIND = "find_tools"
CHECKED = "x-figures"  # marks a parameter whose figures must come from results

_FOUND_AT_ONCE = 4
_TITLES_LISTED = 60


def size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False, default=str))


def is_a_calculator(skill: Skill) -> bool:
    return any(schema.get(CHECKED) for schema in skill.manifest.properties.values())


class Toolbox:
    def __init__(self, router: Router, usable: list[Skill], likeliest: Iterable[Skill], room: int) -> None:
        self._router = router
        self._usable = usable
        finder = _tool(FIND, prompt(FIND), {"type": "object", "properties": {"query": {"type": "string"}}})
        fitted = _fitted(list({skill.name: skill for skill in likeliest}.values()), room - size([finder]))
        # In a fixed order, and later only added to, so that a provider's prefix cache hits.
        self._tools = {FIND: finder} | dict(sorted(fitted.items()))

    @property
    def tools(self) -> list[Tool]:
        return list(self._tools.values())

    def find(self, query: str) -> dict[str, Any]:
        """Offers the best matches in full, and names the rest, so that the model can see when nothing fits."""
        ranked = [skill for skill, _ in self._router.rank(query, self._usable)]
        asked = set(terms(query))
        found = [skill for skill in ranked[:_FOUND_AT_ONCE] if not asked.isdisjoint(_terms_of(skill))]
        self._tools |= {skill.name: _forms(skill)[-1] for skill in found}
        others = [skill.manifest.title for skill in ranked if skill.name not in self._tools]
        return {"now_offered": [skill.name for skill in found], "other_tools": others[:_TITLES_LISTED]}

    def skill(self, name: str) -> Skill | None:
        return next((skill for skill in self._usable if skill.name == name), None)

    def offer_in_full(self, name: str) -> None:
        """After a wrong call, the model gets whatever was left out of that tool."""
        self._tools |= {skill.name: _forms(skill)[-1] for skill in self._usable if skill.name == name}

    def offer_calculators(self) -> None:
        """Skills that work on figures are of use once there are results."""
        for skill in self._usable:
            if is_a_calculator(skill):
                self.offer_in_full(skill.name)


def _terms_of(skill: Skill) -> list[str]:
    manifest = skill.manifest
    words = [*manifest.tags, *manifest.mentions, *manifest.plain_examples]
    return terms(" ".join([manifest.name, manifest.title, manifest.description, *words]))


def _fitted(skills: list[Skill], room: int) -> dict[str, Tool]:
    """Each skill in brief while there is room, then fuller forms, the likeliest first."""
    chosen: dict[Skill, int] = {}

    def try_form(skill: Skill, form: int) -> None:
        nonlocal room
        cost = _sizes(skill)[form] - (_sizes(skill)[chosen[skill]] if skill in chosen else -len(", "))
        if cost <= room or not chosen:  # the likeliest is offered whatever its size
            chosen[skill] = form
            room -= cost

    for skill in skills:
        try_form(skill, 0)
    fit = list(chosen)
    for form, among in ((1, fit[:3]), (2, fit[:1]), (1, fit[3:]), (2, fit[1:])):
        for skill in among:
            try_form(skill, form)
    return {skill.name: _forms(skill)[form] for skill, form in chosen.items()}


@lru_cache(maxsize=256)
def _sizes(skill: Skill) -> list[int]:
    return [size(form) for form in _forms(skill)]


@lru_cache(maxsize=256)
def _forms(skill: Skill) -> tuple[Tool, Tool, Tool]:
    """In brief, as declared, and with its notes."""
    description, schema = skill.manifest.description, arguments.for_model(skill.manifest)
    bare = {
        name: {key: value for key, value in parameter.items() if key not in ("description", "default")}
        for name, parameter in schema["properties"].items()
    }
    return (
        _tool(skill.name, description.partition("。")[0][:60], schema | {"properties": bare}),
        _tool(skill.name, description, schema),
        _tool(skill.name, f"{description}\n{skill.notes}".strip(), schema),
    )


def _tool(name: str, description: str, parameters: dict[str, Any]) -> Tool:
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}
