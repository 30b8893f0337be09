"""Why a file, or a part of one, could not be read, and what to do about it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    reason: str  # in English, for an operator: "it has a password"
    remedy: str  # "save a copy without one"
    chinese: str  # both, for a chat or the console

    def __str__(self) -> str:
        return f"{self.reason}; {self.remedy}"


class UnreadableError(ValueError):
    """Nothing in a file could be read, or the file is past a stated limit."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


DAMAGED = Problem(
    "it is damaged, encrypted, or not what its name says",
    "open it and save it again",
    "文件已损坏、被加密，或者内容与扩展名不符，请打开后重新保存",
)
LOCKED = Problem("it has a password", "save a copy without one", "文件设了密码，请另存一份不加密的")


def too_large(english: str, chinese: str) -> UnreadableError:
    return UnreadableError(Problem(english, "split it into smaller files", f"{chinese}，请拆小一些"))


@contextmanager
def as_unreadable() -> Iterator[None]:
    """Gives one kind of error for a damaged file: libraries raise whatever their parsers happen to meet."""
    try:
        yield
    except UnreadableError:
        raise
    except MemoryError:
        raise too_large("it needs too much memory to read", "读这个文件需要的内存太多") from None
    except Exception as error:
        raise UnreadableError(DAMAGED) from error
