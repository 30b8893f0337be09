"""YAML that people write by hand: xiaoban.yaml and the skills' files."""

from copy import deepcopy
from functools import lru_cache
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """A misspelt key is an error, not a setting that silently does nothing."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class _Loader(yaml.CSafeLoader):
    """YAML 1.1 reads the staff number 0042 as octal 34, and 9:30 as 570. Here both stay text."""

    def integer(self, node: yaml.ScalarNode) -> int | str:
        number = self.construct_yaml_int(node)
        return number if str(number) == node.value.replace("_", "") else str(node.value)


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
        raise ValueError(f"not valid YAML{place}: {getattr(error, 'problem', error)}") from None
    if not isinstance(content, dict):
        raise ValueError("expected keys and values at the top level")
    return content


def validated(model: type[Model], content: Any) -> Model:
    """Raises ValueError, naming each key at fault."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problems = [
            "".join(f"{key}: " for key in problem["loc"])
            + ("unknown key" if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, "))
            for problem in error.errors()
        ]
        raise ValueError("; ".join(problems)) from None
