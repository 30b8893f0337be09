"""Things that are costly to build and not safe to share, such as parsers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")


class Spares(Generic[T]):
    """There are only as many as were ever in use at once, however many threads come and go."""

    def __init__(self, build: Callable[[], T]) -> None:
        self._build = build
        self._idle: list[T] = []

    @contextmanager
    def lent(self) -> Iterator[T]:
        """One that an error interrupted is not lent again."""
        try:
            thing = self._idle.pop()
        except IndexError:
            thing = self._build()
        yield thing
        self._idle.append(thing)
