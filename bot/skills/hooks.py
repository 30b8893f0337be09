"""The functions in a handler.py. Each takes the skill's parameters, and may also name what it is offered."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

Hook = Callable[..., Any]


def call_hook(hook: Hook, args: dict[str, Any], **offered: Any) -> Any:
    named = inspect.signature(hook).parameters
    return hook(**args, **{name: value for name, value in offered.items() if name in named})


def check_hook(hook: Hook, parameters: Iterable[str], offered: set[str]) -> None:
    signature = inspect.signature(hook)
    try:
        signature.bind(**dict.fromkeys([*parameters, *(offered & set(signature.parameters))]))
    except TypeError as error:
        raise ValueError(f"{hook.__name__}() does not match the declared parameters: {error}") from None
