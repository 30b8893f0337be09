"""Chooses the reader of an invoice file by its content, opens ZIP files, and holds all to the same limits."""

import pkgutil
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from zipfile import ZipInfo

from adapters.files import ocr
from adapters.files.apart import read_apart
from adapters.files.archives import ZIP, Allowance, Archive
from adapters.files.invoices.model import Invoice, Reading, distinct
from adapters.files.invoices.ofd import INDEX, from_ofd
from adapters.files.invoices.tagged import from_xml
from adapters.files.photos import picture_format
from adapters.files.problems import DAMAGED, Problem, UnreadableError, as_unreadable, too_large
from adapters.files.text import decoded

SUFFIXES = frozenset({".xml", ".ofd", ".pdf", ".zip", ".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif"})
LARGEST_MB, MOST_FILES, DEEPEST_ZIP, SECONDS = 20, 150, 3, 60
NO_CODE = "no invoice's QR code was found in it"  # the reason given for a sound picture of something else

_IS_XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\x00]*<")
_IS_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.|Thumbs\.db$|desktop\.ini$)")
_SEND = "send the invoice's own PDF, OFD or XML file"
_NO_INVOICE = Problem("no invoice was found in it", _SEND, "里面没有读到发票，请发电子发票的 PDF、OFD 或 XML 原文件")
_UNKNOWN = Problem(
    "it is no PDF, OFD, XML, ZIP, JPEG or PNG file", _SEND, "这种文件读不了，请发 PDF、OFD、XML、ZIP，或 JPG、PNG 图片"
)


def read_invoices(name: str, content: bytes) -> Reading:
    """Every invoice in a file. Raises UnreadableError if there is none, or the file is past a limit."""
    if len(content) > LARGEST_MB << 20:
        raise too_large(f"it is larger than {LARGEST_MB} MB", f"文件超过 {LARGEST_MB} MB")
    return read_apart(partial(read_here, name, content), SECONDS)


def read_here(name: str, content: bytes) -> Reading:
    """The same, with no bound on time or memory."""
    found = _read(name, content, Allowance(), depth=0)
    gaps = [each for each in found if isinstance(each, Problem)]
    if invoices := distinct(each for each in found if isinstance(each, Invoice)):
        return Reading(invoices, gaps)
    raise UnreadableError(gaps[0])


def _read(name: str, content: bytes, allowance: Allowance, depth: int) -> list[Invoice | Problem]:
    found: list[Invoice | Problem]
    with as_unreadable():
        if content.startswith(ZIP):
            archive = Archive(content, allowance)
            found = [*from_ofd(archive)] if INDEX in archive else [*_members(name, archive, allowance, depth)]
        elif b"%PDF-" in content[:1024]:  # these two by name, since their libraries are heavy
            found = pkgutil.resolve_name(f"{__package__}.pdf:from_pdf")(content, allowance)
        elif picture_format(content):
            found = pkgutil.resolve_name(f"{__package__}.pictures:from_picture")(content)
            if not found:
                raise UnreadableError(_no_code())
        elif _IS_XML.match(content):
            found = [*from_xml(content)]
        else:
            raise UnreadableError(DAMAGED if name.lower().endswith(tuple(SUFFIXES)) else _UNKNOWN)
    if not found:
        raise UnreadableError(_NO_INVOICE)
    return [replace(each, files=each.files or (name,)) if isinstance(each, Invoice) else each for each in found]


def _members(name: str, archive: Archive, allowance: Allowance, depth: int) -> Iterator[Invoice | Problem]:
    """A file that cannot be read is named, and the others are read. Sizes are checked before any is."""
    if "[Content_Types].xml" in archive:  # a Word or Excel file
        raise UnreadableError(_UNKNOWN)
    members = [member for member in archive.members if not _IS_LITTER.search(member.filename.removeprefix("./"))]
    if len(members) > MOST_FILES or depth >= DEEPEST_ZIP:
        raise too_large(
            f"it holds more than {MOST_FILES} files, or ZIP files more than {DEEPEST_ZIP} deep",
            f"压缩包里超过 {MOST_FILES} 个文件，或者套了 {DEEPEST_ZIP} 层以上",
        )
    allowance.check(sum(member.file_size for member in members))
    for member in members:
        shown = _name_of(member)
        try:
            with as_unreadable():
                found = _read(f"{name}/{shown}", archive.read(member.filename), allowance, depth + 1)
        except UnreadableError as error:
            found = [error.problem]
        for each in found:
            if isinstance(each, Problem):
                each = Problem(f"{shown}: {each.reason}", each.remedy, f"{shown}：{each.chinese}")
            yield each


def _name_of(member: ZipInfo) -> str:
    """Windows writes names in GBK and macOS in UTF-8, and neither says so."""
    return member.filename if member.flag_bits & 0x800 else decoded(member.filename.encode("cp437")) or member.filename


def _no_code() -> Problem:
    extra = "" if ocr.is_installed() else ", or run pip install '.[ocr]' in the project's folder"
    return Problem(
        NO_CODE,
        f"{_SEND}, or a sharper picture{extra}",
        "图片里没有读到发票的二维码，请发电子发票的原文件，或者把二维码拍清楚一些",
    )
