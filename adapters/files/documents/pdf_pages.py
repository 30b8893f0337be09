"""One page of a PDF as lines and ruled tables, in reading order."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from typing import Any

from pdfplumber.page import Page

from adapters.files import ocr, pdfs
from adapters.files.documents.blocks import Cell, Merged
from adapters.files.printed import Phrase, joined

Box = tuple[float, float, float, float]  # left, top, right, bottom
Rows = list[list[Cell]]


@dataclass
class Line(Phrase):
    cells: list[str] = field(default_factory=list)  # its phrases, which may be a row of a table with no rules


@dataclass(frozen=True)
class Layout:
    number: int
    width: float
    height: float
    items: list[Line | Rows]
    is_unread: bool = False  # it shows something that is not text to us
    is_recognised: bool = False

    @property
    def lines(self) -> list[Line]:
        return [item for item in self.items if isinstance(item, Line)]


def layout_of(page: Page) -> Layout:
    drawn = pdfs.characters(page)
    covered = sum(image["width"] * image["height"] for image in page.images) / (page.width * page.height)
    is_scan = len(drawn) < 50 and (covered > 0.5 or len(page.curves) > 200)  # a scanner's app may add its name
    if is_scan or (drawn and not pdfs.is_legible(drawn)):
        if not ocr.is_available():
            legible = drawn if pdfs.is_legible(drawn) and covered <= 0.5 else []
            return Layout(page.page_number, page.width, page.height, [*_lines(pdfs.phrases(legible))], is_unread=True)
        picture = pdfs.picture_of(page)
        lines = _lines(ocr.recognise(picture))
        return Layout(page.page_number, picture.width, picture.height, [*lines], is_recognised=True)

    # A file that is tagged marks its headers and footers.
    drawn = [c for c in drawn if c.get("tag") != "Artifact" or 0.12 < c["top"] / page.height < 0.88]
    drawn = _without_struck(drawn, [edge for edge in page.filter(_is_rule).horizontal_edges if edge["width"] > 3])
    grids = [_Grid(table.cells) for table in page.filter(_is_rule).find_tables()]
    grids = [grid for grid in grids if len(grid.lefts) > 1]
    items: list[Line | Rows] = []
    for grid, run in groupby(drawn, key=lambda each: next((grid for grid in grids if grid.takes(each)), None)):
        if grid is None:
            items += _lines(pdfs.phrases(run))
        elif not any(item is grid.rows for item in items):
            items.append(grid.rows)
    for grid in grids:
        grid.fill()
    return Layout(page.page_number, page.width, page.height, items)


def _is_rule(shape: dict[str, Any]) -> bool:
    """The edges of shading are no borders: Word shades each line of a cell by itself."""
    return shape["object_type"] != "rect" or bool(shape["stroke"] or min(shape["width"], shape["height"]) < 3)


def _without_struck(drawn: list[pdfs.Character], rules: list[dict[str, Any]]) -> list[pdfs.Character]:
    """A PDF that was made with tracked changes showing has a line through what was deleted, and through no more."""
    at_height: dict[int, list[pdfs.Character]] = defaultdict(list)
    for each in drawn if rules else ():
        baseline = each["bottom"] + each["y0"] - each["matrix"][5]
        for height in range(round(baseline - 0.5 * each["size"]), round(baseline - 0.2 * each["size"]) + 1):
            at_height[height].append(each)
    struck: set[int] = set()
    for rule in rules:
        crossed = [c for c in at_height[round(rule["top"])] if rule["x0"] < (c["x0"] + c["x1"]) / 2 < rule["x1"]]
        if crossed and rule["width"] < max(c["x1"] for c in crossed) - min(c["x0"] for c in crossed) + 4:
            struck.update(map(id, crossed))
    return [each for each in drawn if id(each) not in struck]


def _lines(phrases: list[Phrase]) -> list[Line]:
    lines: list[Line] = []
    for each in phrases:
        if lines and (last := lines[-1]).is_level_with(each) and each.left > last.left:
            last.text, last.right, last.is_bold = f"{last.text} {each.text}", each.right, last.is_bold and each.is_bold
            last.cells.append(each.text)
        else:
            lines.append(Line(each.text, each.left, each.top, each.right, each.bottom, each.is_bold, [each.text]))
    return lines


class _Grid:
    """A ruled table, which takes the characters that lie in its cells."""

    def __init__(self, boxes: list[Box]) -> None:
        self.rows: Rows = []
        self.lefts, self._tops = sorted({box[0] for box in boxes}), sorted({box[1] for box in boxes})
        self._boxes = {
            (top, left): box
            for box in boxes
            for top in self._tops
            if box[1] <= top < box[3]
            for left in self.lefts
            if box[0] <= left < box[2]
        }
        self._taken: dict[Box, list[pdfs.Character]] = defaultdict(list)

    def takes(self, character: pdfs.Character) -> bool:
        x, y = (character["x0"] + character["x1"]) / 2, (character["top"] + character["bottom"]) / 2
        box = self._boxes.get(
            (self._tops[bisect_right(self._tops, y) - 1], self.lefts[bisect_right(self.lefts, x) - 1])
        )
        if box is None or not (box[0] <= x < box[2] and box[1] <= y < box[3]):
            return False
        self._taken[box].append(character)
        return True

    def fill(self) -> None:
        self.rows += [[self._cell(top, left) for left in self.lefts] for top in self._tops]

    def _cell(self, top: float, left: float) -> Cell:
        box = self._boxes.get((top, left))
        if box is None:
            return ""
        if (left, top) != box[:2]:
            return Merged.LEFT if top == box[1] else Merged.UP
        return reduce(joined, (line.text for line in _lines(pdfs.phrases(self._taken[box]))), "")
