"""The text in a picture, where the `ocr` extra is installed."""

import importlib
import importlib.util
from functools import cache
from typing import TYPE_CHECKING, Any

from adapters.files.apart import seconds_left
from adapters.files.printed import Phrase

if TYPE_CHECKING:
    from PIL.Image import Image

_LEAST_CONFIDENCE = 0.8
_SECONDS_FOR_A_PAGE = 25  # on a busy machine


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("rapidocr", "onnxruntime"))


def is_available() -> bool:
    """Whether it is installed, and there is time for one more page."""
    return is_installed() and seconds_left() > _SECONDS_FOR_A_PAGE


def recognise(picture: "Image") -> list[Phrase]:
    """From top to bottom, with places in pixels. What it is unsure of is left out."""
    found = _engine()(picture.convert("RGB"))
    phrases = []
    for text, corners in zip(found.txts, found.boxes, strict=True) if found.txts else ():
        (x1, y1), (x2, y2), (x3, y3), (x4, y4) = corners.tolist()
        phrases.append(Phrase(text, min(x1, x4), (y1 + y2) / 2, max(x2, x3), (y3 + y4) / 2))
    return phrases


@cache
def _engine() -> Any:
    """Its models come in its wheel, so nothing is downloaded."""
    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": 1}  # more would spin, and starve the bot
    return importlib.import_module("rapidocr").RapidOCR(params={"Global.text_score": _LEAST_CONFIDENCE, **threads})
