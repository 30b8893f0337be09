"""What Word and PowerPoint files share: parts that refer to each other, SmartArt and charts."""

import posixpath
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from xml.etree.ElementTree import Element, ParseError
from zipfile import BadZipFile

from adapters.files.archives import Archive, beside
from adapters.files.documents.blocks import Block, Cell, Table, Text
from adapters.files.problems import Problem


@dataclass(frozen=True)
class Link:
    kind: str  # such as "styles"
    target: str  # a part's name, or an address


class Package:
    """A part that is missing or broken reads as empty, and is listed in `gaps`."""

    def __init__(self, content: bytes) -> None:
        self._archive = Archive(content)
        self.gaps: list[Problem] = []
        self.main = next(link.target for link in self.links("").values() if link.kind == "officeDocument")
        self.root = self._archive.xml(self.main)

    def part(self, name: str) -> Element:
        try:
            return self._archive.xml(name)
        except (KeyError, ParseError, BadZipFile, zlib.error):
            self.gaps.append(
                Problem(
                    f"its part {name} is missing or damaged",
                    "open it and save it again",
                    f"文件的一部分（{name}）已损坏，没有读到，请打开后重新保存",
                )
            )
            return Element("")

    def links(self, part: str) -> dict[str, Link]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = {}
        for each in self.part(listing) if listing in self._archive else ():
            target = each.get("Target", "")
            target = target if each.get("TargetMode") == "External" else beside(part, target)
            links[each.get("Id", "")] = Link(each.get("Type", "").rpartition("/")[2], target)
        return links

    def linked(self, links: dict[str, Link], kind: str) -> Element:
        return next((self.part(link.target) for link in links.values() if link.kind == kind), Element(""))

    def graphic(self, element: Element, links: dict[str, Link]) -> Iterator[Block]:
        """The words of SmartArt (`relIds`) or the figures of a `chart`, which are kept in a part of their own."""
        link = links.get(element.get("r:dm") or element.get("r:id", ""))
        root = self.part(link.target) if link else Element("")
        if element.tag == "chart":
            yield Text("".join(each.text or "" for each in root.iterfind("chart/title//t")))
            yield _chart(root)
        else:
            for line in root.iterfind(".//pt/t/p"):
                yield Text("".join(each.text or "" for each in line.iter("t")), is_item=True)


def _chart(root: Element) -> Table:
    def points(series: Element, path: str) -> list[str]:
        found = {int(each.get("idx", "0")): each.findtext("v", "") for each in series.iterfind(f"{path}//pt")}
        return [found.get(at, "") for at in range(min(max(found, default=-1) + 1, 1000))]

    all_series = list(root.iter("ser"))
    columns = [["", *points(series, "cat")] for series in all_series[:1]]
    columns += [[series.findtext("tx//v", ""), *points(series, "val")] for series in all_series]
    rows: list[list[Cell]] = [list(row) for row in zip_longest(*columns, fillvalue="")]
    return Table(rows, has_header=True)


def value(element: Element | None, path: str, default: str = "") -> str:
    """The `val` of a property."""
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


def is_on(element: Element | None, path: str) -> bool:
    found = None if element is None else element.find(path)
    return found is not None and found.get("val") not in ("0", "false", "off")
