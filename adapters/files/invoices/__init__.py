"""Reads the invoices that people forward. They are read, never verified. See docs/invoices.md."""

from adapters.files.invoices.model import Invoice, Kind, Reading, Source, combined, distinct
from adapters.files.invoices.reading import SUFFIXES, read_invoices
from adapters.files.problems import Problem, UnreadableError

__all__ = [
    "SUFFIXES",
    "Invoice",
    "Kind",
    "Problem",
    "Reading",
    "Source",
    "UnreadableError",
    "combined",
    "distinct",
    "read_invoices",
]
