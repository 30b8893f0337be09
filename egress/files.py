"""A file that goes out with a reply."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    media_type: str
