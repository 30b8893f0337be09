"""Marks the operations of a connection that change nothing, which are all that a read skill gets."""

from collections.abc import Callable
from typing import Any, TypeVar

Operation = TypeVar("Operation", bound=Callable[..., Any])


def read_only(operation: Operation) -> Operation:
    operation.__dict__["read_only"] = True
    return operation


def is_read_only(operation: object) -> bool:
    return getattr(operation, "read_only", False) is True
