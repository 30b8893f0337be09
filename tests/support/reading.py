"""For tests that send many files. The process apart has tests of its own, and costs half a second a file."""

from adapters import vision
from adapters.files import ocr
from adapters.files.documents import reading as documents
from adapters.files.invoices import reading as invoices


def read_in_this_process(monkeypatch):
    for module in (documents, invoices, vision):
        monkeypatch.setattr(module, "read_apart", lambda read, seconds: read())
    monkeypatch.setattr(ocr, "is_available", lambda: False)
