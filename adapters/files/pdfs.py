"""A PDF's pages as phrases with their places. Import it only in a process apart: it is heavy, and has no limits."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.page import Page
from pdfplumber.utils.exceptions import PdfminerException
from PIL.Image import Image

from adapters.files.printed import Phrase, ordinary
from adapters.files.problems import LOCKED, UnreadableError, too_large

Character = dict[str, Any]

_WIDE_GAP = 1.4  # times the size of the type
_RENDERED_SIDE = 2000  # pixels


@contextmanager
def pages_of(content: bytes, most: int) -> Iterator[list[Page]]:
    try:
        pdf = pdfplumber.open(io.BytesIO(content))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise UnreadableError(LOCKED) from None
        raise
    with pdf:
        if len(pdf.pages) > most:
            raise too_large(f"it has more than {most} pages", f"文件超过 {most} 页")
        yield pdf.pages


def characters(page: Page) -> list[Character]:
    """In drawing order, without slanting watermarks, and once where bold is made by overprinting."""
    kept: list[Character] = []
    places: dict[tuple[str, int], list[float]] = {}
    for each in page.chars:
        along, across = each["matrix"][:2]
        same = places.setdefault((each["text"], round(each["top"] / 4)), [])
        if abs(across) <= 0.1 * abs(along) and not any(abs(each["x0"] - x) < 0.08 * each["size"] for x in same[-50:]):
            same.append(each["x0"])
            kept.append(each)
    return kept


def is_legible(drawn: list[Character]) -> bool:
    """A font that does not say which characters it draws gives only their numbers."""
    return 5 * sum(each["text"].startswith(("(cid:", "\ufffd", "\x00")) for each in drawn) < len(drawn)


def phrases(drawn: Iterable[Character], wide_gap: float = _WIDE_GAP) -> list[Phrase]:
    found: list[Phrase] = []
    is_spaced = False
    for each in drawn:
        text = "•" if "\ue000" <= each["text"] <= "\uf8ff" else ordinary(each["text"])  # a symbol font's bullet
        if not text.strip() or text.startswith("(cid:"):
            is_spaced = True
            continue
        new = Phrase(text, each["x0"], each["top"], each["x1"], each["bottom"], "bold" in str(each["fontname"]).lower())
        last = found[-1] if found else None
        if last and last.is_level_with(new) and -0.7 * new.size < new.left - last.right < wide_gap * new.size:
            is_word = new.left - last.right > 0.15 * new.size and (last.text[-1] + text).isascii()
            last.text += f" {text}" if is_spaced or is_word else text
            last.right, last.is_bold = new.right, last.is_bold and new.is_bold
            if new.size > last.size:
                last.top, last.bottom = new.top, new.bottom
        else:
            found.append(new)
        is_spaced = False
    return found


def picture_of(page: Page) -> Image:
    return page.to_image(resolution=72 * _RENDERED_SIDE / max(page.width, page.height), antialias=True).original
