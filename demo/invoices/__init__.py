"""Makes invoices of invented companies, in each form that people forward, for the demo and for tests."""

from demo.invoices.files import ofd, pdf, picture, zipped
from demo.invoices.sample import Sample
from demo.invoices.xmls import xml

__all__ = ["Sample", "ofd", "pdf", "picture", "xml", "zipped"]
