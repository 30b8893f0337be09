"""Invoices in a photo, a screenshot or the picture of a page: their QR codes and, with OCR, their text."""

import io
from dataclasses import replace

import zxingcpp
from PIL import Image, ImageOps

from adapters.files import ocr
from adapters.files.invoices import values
from adapters.files.invoices.layout import from_layout
from adapters.files.invoices.model import Invoice, Source, combined, distinct
from adapters.files.invoices.qr import from_qr
from adapters.files.problems import too_large

MOST_MEGAPIXELS = 60

_ENLARGED_UP_TO = 2000  # pixels a side


def from_picture(content: bytes) -> list[Invoice]:
    Image.MAX_IMAGE_PIXELS = None  # our own limit is lower, and says what to do
    picture = Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "BMP", "GIF"])
    if picture.width * picture.height > MOST_MEGAPIXELS * 10**6:
        raise too_large(f"it has more than {MOST_MEGAPIXELS} megapixels", f"图片超过 {MOST_MEGAPIXELS * 100} 万像素")
    upright = ImageOps.exif_transpose(picture)
    if upright.has_transparency_data:
        upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    return from_page(upright.convert("RGB"), printed=[])


def from_page(picture: Image.Image, printed: list[Invoice]) -> list[Invoice]:
    """`printed` is what the page's own text gave. Where that is nothing, the picture's text is recognised."""
    codes, turn = _codes(picture)
    if not any(each.number for each in printed) and ocr.is_available():
        upright = picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        printed = from_layout(ocr.recognise(upright), Source.PICTURE)
    if len(codes) == len(printed) == 1 and not _is_another(printed[0], codes[0]):
        return [combined([*codes, _corroborated(printed[0], codes)])]
    found = [each for each in printed if each.number and (each.issued or each.total is not None)]
    if len(codes) >= len(found):  # a recognised number that no code has is a misreading, and no further invoice
        found = [each for each in found if each.source is not Source.PICTURE or each.key in {c.key for c in codes}]
    return distinct([*codes, *(_corroborated(each, codes) for each in found)])


def _is_another(printed: Invoice, code: Invoice) -> bool:
    """A photo may show one invoice's code and the next one's text. A digit or two apart is a misreading."""
    differing = sum(ours != theirs for ours, theirs in zip(printed.number, code.number, strict=False))
    return printed.source is Source.PICTURE and differing > 2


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


def _corroborated(invoice: Invoice, codes: list[Invoice]) -> Invoice:
    """A recognised figure is kept only if another bears it out: the sum, the total in words, or the QR code."""
    if invoice.source is not Source.PICTURE:
        return invoice
    code = next((each for each in codes if each.key == invoice.key or len(codes) == 1), Invoice(Source.QR))
    total = invoice.total if code.total is None else code.total
    added = values.added(invoice.amount, invoice.tax, *filter(None, [invoice.other_charges]))
    if total is not None and added == total and code.amount in (None, invoice.amount):
        return replace(invoice, total=total, total_in_words=None)
    kept = total if total == invoice.total_in_words else None
    return replace(invoice, amount=None, tax=None, other_charges=None, total=kept, total_in_words=None)
