"""OFD invoices: from their attached XML, their tags, their metadata and their page, whichever they have."""

from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError

from adapters.files.archives import Archive, beside
from adapters.files.invoices.layout import from_layout
from adapters.files.invoices.model import Invoice, Source, combined
from adapters.files.invoices.tagged import from_fields, from_xml
from adapters.files.printed import Phrase

INDEX = "OFD.xml"


def from_ofd(archive: Archive) -> list[Invoice]:
    invoices = (combined(_Document(archive, body).readings()) for body in archive.xml(INDEX).iter("DocBody"))
    return [invoice for invoice in invoices if invoice.number]


class _Document:
    def __init__(self, archive: Archive, body: Element) -> None:
        self._archive = archive
        self._body = body
        self._name = beside(INDEX, body.findtext("DocRoot", "").strip())
        self._root = self._part(self._name)

    def readings(self) -> Iterator[Invoice]:
        for name in self._listed("Attachments"):
            if name.lower().endswith(".xml"):
                with suppress(KeyError, ParseError):  # the other sources may still serve
                    yield from from_xml(self._archive.read(name))
        pages, templates = self._pages("Pages/Page"), self._pages("CommonData/TemplatePage")
        texts = {each.get("ID"): _text(each) for page in pages for each in page.iter("TextObject")}
        for name in self._listed("CustomTags"):
            tags = (
                (tag.tag, "".join(texts.get((pointer.text or "").strip(), "") for pointer in tag.iterfind("ObjectRef")))
                for tag in self._part(name).iter()
            )
            yield from_fields(tags, Source.OFD)
        metadata = ((each.get("Name", ""), each.text or "") for each in self._body.iter("CustomData"))
        yield from_fields(metadata, Source.OFD)
        for page in pages:
            used = {each.get("TemplateID") for each in page.iter("Template")}
            layers = [page, *(template for template in templates if template.get("ID") in used)]
            yield from from_layout([phrase for layer in layers for phrase in _phrases(layer)], Source.TEXT)

    def _part(self, name: str) -> Element:
        try:
            return self._archive.xml(name)
        except (KeyError, ParseError):
            return Element("")

    def _listed(self, listing: str) -> list[str]:
        """The files that the list of attachments, or of tags, names."""
        name = beside(self._name, self._root.findtext(listing, "").strip())
        return [beside(name, (each.text or "").strip()) for each in self._part(name).iter("FileLoc")]

    def _pages(self, path: str) -> list[Element]:
        pages = []
        for entry in self._root.iterfind(path):
            pages.append(self._part(beside(self._name, entry.get("BaseLoc", ""))))
            pages[-1].set("ID", entry.get("ID", ""))
        return pages


def _text(drawn: Element) -> str:
    return "".join(code.text or "" for code in drawn.iter("TextCode"))


def _phrases(page: Element) -> Iterator[Phrase]:
    """A run's place is where its baseline begins, within its object's boundary."""
    for drawn in page.iter("TextObject"):
        with suppress(ValueError):
            left, top, *_ = map(float, drawn.get("Boundary", "").split())
            size = float(drawn.get("Size", ""))
            for code in drawn.iter("TextCode"):
                x, y = left + float(code.get("X", "0")), top + float(code.get("Y", "0"))
                if (text := (code.text or "").strip()) and size > 0:
                    width = sum(0.5 if char.isascii() else 1 for char in text) * size
                    yield Phrase(text, x, y - size, x + width, y)
