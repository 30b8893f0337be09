"""Invoices in a photo, a screenshot or the picture of a page: their QR codes and, with OCR, their text."""

import zxingcpp
from PIL import Image

from adapters.files import ocr
from adapters.files.invoices.layout import from_layout
from adapters.files.invoices.model import Invoice, Source, distinct
from adapters.files.invoices.qr import from_qr
from adapters.files.invoices.recognised import reconciled
from adapters.files.photos import opened

_ENLARGED_UP_TO = 2000  # pixels a side


def from_picture(content: bytes) -> list[Invoice]:
    return from_page(opened(content), printed=[])


def from_page(picture: Image.Image, printed: list[Invoice]) -> list[Invoice]:
    """`printed` is what the page's own text gave. Where that is nothing, the picture's text is recognised."""
    codes, turn = _codes(picture)
    if not any(each.number for each in printed) and ocr.is_available():
        upright = picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        printed = from_layout(ocr.recognise(upright), Source.PICTURE)
    return reconciled(codes, printed)


def _codes(picture: Image.Image) -> tuple[list[Invoice], int]:
    """Also by how many degrees the first one is turned. A chat shrinks screenshots, so a small one is enlarged."""
    grey = picture.convert("L")
    for scale in (1, 2, 3) if max(grey.size) <= _ENLARGED_UP_TO else (1,):
        scaled = grey.resize((grey.width * scale, grey.height * scale), Image.Resampling.LANCZOS)
        marks = zxingcpp.read_barcodes(scaled, formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode))
        if found := [(invoice, mark) for mark in marks if (invoice := from_qr(mark.text))]:
            found.sort(key=lambda each: each[1].position.top_left.y)
            return distinct(invoice for invoice, _ in found), found[0][1].rotation
    return [], 0
