"""YAML that people write by hand: xiaoban.yaml and the skills' files."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError

from adapters.errors import ConfigError
from bot.config.spelling import closest, hint

Model = TypeVar("Model", bound=BaseModel)
Keys = Sequence[str | int]  # the way to a value: keys, positions in lists, or at the end an item of a list


class Strict(BaseModel):
    """A misspelt key is an error, not a setting that silently does nothing."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _suggest_keys(cls, given: Any) -> Any:
        if (
            not isinstance(given, dict)
            or given.keys() <= cls.model_fields.keys()
            or cls.model_config["extra"] != "forbid"
        ):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        slips = [
            InitErrorDetails(
                type=PydanticCustomError("slip", "unknown key.{hint}", {"hint": hint(meant)}), loc=(key,), input=key
            )
            for key in map(str, given)
            if key not in known and key not in cls.model_fields and (meant := closest(key, known))
        ]
        if slips:
            raise ValidationError.from_exception_data(cls.__name__, slips)
        return given


class _Loader(yaml.CSafeLoader):
    """YAML 1.1 reads the staff number 0042 as octal 34, and 9:30 as 570. Here both stay text."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._checked: set[yaml.Node] = set()

    def integer(self, node: yaml.ScalarNode) -> int | str:
        number = self.construct_yaml_int(node)
        return number if str(number) == node.value.replace("_", "") else str(node.value)

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """PyYAML lets a repeated key replace the first in silence. Only one that came through `<<` may be replaced."""
        if node not in self._checked:  # an anchored mapping comes again, with what it merged
            self._checked.add(node)
            lines: dict[str, int] = {}
            for key, _ in node.value:
                if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                    if key.value in lines:
                        problem = f"{key.value} is already set at line {lines[key.value]}. Join the two"
                        raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                    lines[key.value] = key.start_mark.line + 1
        super().flatten_mapping(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.integer)


def read_yaml(text: str) -> dict[str, Any]:
    """Raises ValueError, naming the line."""
    return deepcopy(_parsed(text))


@lru_cache(maxsize=256)
def _parsed(text: str) -> dict[str, Any]:
    try:
        content = yaml.load(text, _Loader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        if mark and text[mark.index : mark.index + 1] == "\t":
            raise ValueError(f"not valid YAML at line {mark.line + 1}: a tab, where YAML takes only spaces") from None
        raise ValueError(f"not valid YAML{place}: {getattr(error, 'problem', error)}") from None
    if not isinstance(content, dict):
        raise ValueError("expected keys and values at the top level")
    return content


def _path(keys: Keys) -> str:
    return "".join(f"{key}: " for key in keys)


def validated(model: type[Model], content: Any, place: Callable[[Keys], str] = _path, context: object = None) -> Model:
    """Raises ValueError, naming each key at fault."""
    try:
        return model.model_validate(content, context=context)
    except ValidationError as error:
        problems = [
            place(problem["loc"])
            + ("unknown key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, "))
            for problem in error.errors()
        ]
        raise ValueError("; ".join(problems)) from None


@dataclass(frozen=True)
class Source:
    """A YAML file as it was written, so that a fault which is found later can still name its line."""

    name: str
    text: str = ""

    def at(self, keys: Keys) -> str:
        """How a message about that place begins."""
        line, node = 0, _tree(self.text)
        for key in keys:  # one that is not in the text, such as the tag of a union, is passed over
            if found := _child(node, key):
                line, node = found[0].start_mark.line + 1, found[1]
        return f"{self.name}: line {line}: " if line else f"{self.name}: "

    def error(self, keys: Keys, problem: str) -> ConfigError:
        return ConfigError(self.at(keys) + _path(keys) + problem)

    def validated(self, model: type[Model], content: Any, *under: str) -> Model:
        try:
            return validated(model, content, lambda keys: self.at([*under, *keys]) + _path([*under, *keys]))
        except ValueError as error:
            raise ConfigError(str(error)) from None


def line_of(problem: str, text: str) -> int:
    """The line that a problem is about, by the keys and the step that it begins with. 0 if it names none."""
    try:
        line, node = 0, _tree(text)
    except yaml.YAMLError:  # that problem has its line already
        return 0
    for part in problem.partition("; ")[0].split(": "):
        step = re.fullmatch(r"step (\w+)(?: needs .*)?", part)
        if step and (
            steps := [each for each in _mappings(node) if (id_ := _child(each, "id")) and id_[1].value == step[1]]
        ):
            line, node = steps[-1].start_mark.line + 1, steps[-1]
        for key in () if step else part.split("."):
            if found := _child(node, int(key) if key.isdecimal() else key):
                line, node = found[0].start_mark.line + 1, found[1]
    return line


def _mappings(root: yaml.Node | None) -> Iterator[yaml.Node]:
    """Each once, however many aliases lead to it."""
    waiting, seen = [root], set()
    while waiting:
        if isinstance(node := waiting.pop(), yaml.CollectionNode) and node not in seen:
            seen.add(node)
            is_mapping = isinstance(node, yaml.MappingNode)
            waiting += reversed([value for _, value in node.value] if is_mapping else node.value)
            yield from [node] * is_mapping


@lru_cache(maxsize=4)
def _tree(text: str) -> yaml.Node | None:
    tree: yaml.Node | None = yaml.compose(text, _Loader)
    return tree


def _child(node: yaml.Node | None, key: str | int) -> tuple[yaml.Node, yaml.Node] | None:
    """The node that names the key, and the one that holds its value."""
    if isinstance(node, yaml.MappingNode):
        return next(((name, value) for name, value in node.value if name.value == str(key)), None)
    if isinstance(node, yaml.SequenceNode):
        return next(((item, item) for at, item in enumerate(node.value) if key in (at, item.value)), None)
    return None
