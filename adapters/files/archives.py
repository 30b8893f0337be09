"""A ZIP file, such as a Word file or an OFD, that is never unpacked past a limit."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from adapters.files.problems import LOCKED, UnreadableError, too_large

ZIP = b"PK\x03\x04"
LARGEST_UNZIPPED_MB = 30


class Allowance:
    """How much may still be unpacked. Archives inside one another share one."""

    def __init__(self, megabytes: int = LARGEST_UNZIPPED_MB) -> None:
        self._megabytes = megabytes
        self._left = megabytes << 20

    def spend(self, size: int) -> None:
        self.check(size)
        self._left -= size

    def check(self, size: int) -> None:
        if size > self._left:
            limit = f"{self._megabytes} MB"
            raise too_large(f"it is larger than {limit} when unzipped", f"文件解压后超过 {limit}")


class Archive:
    def __init__(self, content: bytes, allowance: Allowance | None = None) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._allowance = allowance or Allowance()
        self.members = [member for member in self._zip.infolist() if not member.is_dir()]
        self._named = {_key(member.filename): member for member in self.members}

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._named

    def read(self, name: str) -> bytes:
        """Only what is read counts against the limit, so pictures cost nothing."""
        member = self._named[_key(name)]
        if member.flag_bits & 1:
            raise UnreadableError(LOCKED)
        self._allowance.spend(member.file_size)
        with self._zip.open(member) as file:
            return file.read(member.file_size)  # with no size, it would inflate everything before cutting it

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))


def _key(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/").casefold()


def beside(part: str, target: str) -> str:
    """The name of what one part refers to, by a path from its own folder or from the root."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), target)).lstrip("/")


def parse_xml(content: bytes | str) -> Element:
    """Elements and attributes lose their namespaces, which differ from one maker and edition to the next."""
    root: Element = fromstring(content, forbid_dtd=True)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.attrib:
            element.attrib = dict(_local(element.attrib))
    return root


def _local(attributes: dict[str, str]) -> Iterator[tuple[str, str]]:
    for name, value in attributes.items():
        space, _, local = name.rpartition("}")
        yield f"r:{local}" if space.endswith("/relationships") else local, value  # a slide has both id and r:id
