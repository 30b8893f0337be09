"""A file that goes out with a reply."""

import re
from dataclasses import dataclass, field

from egress.masking import masked

_LONGEST_STEM = 40


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    media_type: str


def file_name(title: str, extension: str) -> str:
    """A name that any system, header and address takes as it is."""
    stem = re.sub(r"[^\w（）-]+", "_", masked(title)).strip("_-")[:_LONGEST_STEM]
    return f"{stem or '文件'}.{extension}"
