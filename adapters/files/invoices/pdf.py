"""PDF invoices: from the XML that is embedded in them, and from each page's QR code and text."""

from collections.abc import Iterator
from contextlib import closing, suppress
from xml.etree.ElementTree import ParseError

import pypdfium2  # type: ignore[import-untyped]

from adapters.files import pdfs
from adapters.files.archives import Allowance
from adapters.files.invoices.layout import from_layout
from adapters.files.invoices.model import Invoice, Source
from adapters.files.invoices.pictures import from_page
from adapters.files.invoices.tagged import from_xml
from adapters.files.problems import Problem

MOST_PAGES = 50


def from_pdf(content: bytes, allowance: Allowance) -> list[Invoice | Problem]:
    found: list[Invoice | Problem] = []
    without: list[str] = []
    with pdfs.pages_of(content, MOST_PAGES) as pages:
        found += _embedded(content, allowance)
        for page in pages:
            printed = from_layout(pdfs.phrases(pdfs.characters(page), wide_gap=1), Source.TEXT)
            invoices = from_page(pdfs.picture_of(page), printed)
            found += invoices
            without += [] if invoices else [str(page.page_number)]
            page.close()
    if found and without and len(pages) > 1:
        listed = ", ".join(without)
        found.append(
            Problem(
                f"no invoice was found on page {listed}",
                "if one is there, send its own file",
                f"第 {listed} 页没有读到发票；如果有，请单独发它的原文件",
            )
        )
    return found


def _embedded(content: bytes, allowance: Allowance) -> Iterator[Invoice]:
    with closing(pypdfium2.PdfDocument(content)) as pdf:
        for attachment in map(pdf.get_attachment, range(pdf.count_attachments())):
            if attachment.get_name().lower().endswith(".xml"):
                with suppress(ParseError, pypdfium2.PdfiumError):  # the page may still serve
                    xml = bytes(attachment.get_data())
                    allowance.spend(len(xml))
                    yield from from_xml(xml)
