"""PDF files. A PDF holds only marks on pages, so paragraphs, headings and page headers are told by their look."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from adapters.files import ocr, pdfs
from adapters.files.documents.blocks import Block, Heading, Page, Table, Text
from adapters.files.documents.outline import DIVISIONS, marker
from adapters.files.documents.pdf_pages import Layout, Line, Rows, layout_of
from adapters.files.printed import joined
from adapters.files.problems import Problem

MOST_PAGES = 500

_COMPARED_PAGES = 10  # at a time, so that a reader who wants only the beginning does not wait for the rest
_PAGE_NUMBER = re.compile(
    r"[-—–]*(?:第|page)?#页?(?:[/,，]?(?:共|of)?#页?)?[-—–]*|共#页[,，]?第#页|[ivx]+|file://.*|https?://.*#/#"
)
_CONTENTS = re.compile(r".*[.…·]{6} ?\d+|目 *录")
_ENDS = ("。", "！", "？", "：", "；", ".", ":", "?", "!")


def read(content: bytes) -> Iterator[Block]:
    flow, margins, sizes = _Flow(), Counter[tuple[str, int]](), Counter[float]()
    unread: list[int] = []
    damaged: list[int] = []
    with pdfs.pages_of(content, MOST_PAGES) as pages:
        for start in range(0, len(pages), _COMPARED_PAGES):
            layouts = []
            for page in pages[start : start + _COMPARED_PAGES]:
                try:
                    layouts.append(layout_of(page))
                except MemoryError:
                    raise
                except Exception:  # the parser raises whatever it happens to meet
                    damaged.append(page.page_number)
                page.close()
            for layout in layouts:
                margins.update({_mark(line, layout) for line in layout.lines if _is_in_margin(line, layout, 0.09)})
                for line in [] if layout.is_recognised else layout.lines:
                    sizes[round(line.size, 1)] += len(line.text)
            unread += [layout.number for layout in layouts if layout.is_unread]
            for layout in layouts:
                body = [item for item in layout.items if not _is_furniture(item, layout, margins)]
                flow.add(replace(layout, items=body), max(sizes, key=sizes.__getitem__, default=0))
            yield from flow.finished()
    yield from flow.blocks
    yield from _gaps(unread, damaged)


def _mark(line: Line, layout: Layout) -> tuple[str, int]:
    """What a page's header shares with the next page's. A sentence or a row must keep its figures to be the same."""
    is_content = line.text.endswith(_ENDS) or len(line.cells) > 3 or marker(line.text)[0] in (*DIVISIONS, "clause")
    text = line.text if is_content else re.sub(r"\d+", "#", line.text)
    return text.replace(" ", "").lower(), round(50 * line.middle / layout.height)


def _is_in_margin(line: Line, layout: Layout, share: float) -> bool:
    return not share < line.middle / layout.height < 1 - share


def _is_furniture(item: Line | Rows, layout: Layout, margins: Counter[tuple[str, int]]) -> bool:
    if not isinstance(item, Line):
        return False
    mark = _mark(item, layout)
    is_number = _is_in_margin(item, layout, 0.14) and _PAGE_NUMBER.fullmatch(mark[0])
    return bool(is_number or margins[mark] > 1 or _CONTENTS.fullmatch(item.text))


class _Flow:
    """Joins lines into paragraphs, and both those and tables across the ends of pages."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._last: Line | None = None  # the line before, if it ran to the right edge
        self._page = 0

    def finished(self) -> list[Block]:
        """All but the last block, which the next page may go on with."""
        done, self.blocks = self.blocks[:-1], self.blocks[-1:]
        return done

    def add(self, layout: Layout, body_size: float) -> None:
        lines = layout.lines
        for at, item in enumerate(_with_unruled_tables(layout.items)):
            if isinstance(item, Line):
                self._line(item, layout, body_size)
                edge = max(line.right for line in lines if abs(line.left - item.left) < 5 * item.size)
                slack = item.size * (5 if item.text[-1].isascii() else 2)  # a whole word may not have fitted
                is_full = item.right > edge - slack and edge - item.left > 0.3 * layout.width
                self._last = item if is_full and not _columns(item) else None
            elif any(isinstance(cell, str) and cell for row in item for cell in row):
                self._table(item, layout.number, is_first=at == 0)
                self._last = None

    def _line(self, line: Line, layout: Layout, body_size: float) -> None:
        before = self.blocks[-1] if self.blocks else None
        if isinstance(before, Text | Heading) and self._last and _goes_on(self._last, line, layout.is_recognised):
            self.blocks[-1] = replace(before, text=joined(before.text, line.text))
        elif line.size > 1.12 * body_size and not layout.is_recognised:
            self._append(Heading(max(1, 72 - round(line.size)), line.text), layout.number)
        else:
            self._append(Text(line.text, stands_out=line.is_bold), layout.number)

    def _table(self, rows: Rows, page: int, is_first: bool) -> None:
        before = self.blocks[-1] if self.blocks else None
        if is_first and isinstance(before, Table) and len(before.rows[-1]) == len(rows[0]):
            before.rows.extend(rows)
            before.pages.extend([page] * len(rows))
        else:
            self._append(Table(rows, pages=[page] * len(rows)), page)

    def _append(self, block: Block, page: int) -> None:
        self.blocks += [block] if page == self._page else [Page(page), block]
        self._page = page


def _goes_on(last: Line, line: Line, is_rough: bool) -> bool:
    """Whether a line continues one that ran to the right edge. Recognised text has only rough sizes."""
    if abs(last.size - line.size) > (0.5 if is_rough else 0.1) * last.size or line.top - last.bottom > 1.6 * last.size:
        return False
    kind = marker(line.text)[0]
    if last.text.endswith(_ENDS):
        return not kind and line.left < last.left + last.size and line.top - last.bottom < last.size
    return kind in ("", "1.1", "1.1.1") or (kind == "clause" and " " not in line.text[:9])


def _with_unruled_tables(items: list[Line | Rows]) -> Iterator[Line | Rows]:
    """Three or more lines that wide gaps divide alike are a table."""
    for columns, alike in groupby(items, key=_columns):
        run = list(alike)
        if columns and len(run) > 2:
            yield [[*line.cells] for line in run if isinstance(line, Line)]
        else:
            yield from run


def _columns(item: Line | Rows) -> int:
    """Into how many cells wide gaps divide a line. Prose has none, though a gap may follow a clause's number."""
    if not isinstance(item, Line) or len(item.cells) == 1 or (len(item.cells) == 2 and marker(item.cells[0])[0]):
        return 0
    return len(item.cells)


def _gaps(unread: list[int], damaged: list[int]) -> Iterator[Problem]:
    if unread:
        yield Problem(
            f"these pages are scans, or their text cannot be copied: {_listed(unread)}",
            "split it, since there was no time to recognise them"
            if ocr.is_installed()
            else "use the file that it was made from, or run pip install '.[ocr]' in the project's folder",
            f"第 {_listed(unread)} 页是扫描件或图片，读不出文字，请换成 Word 原稿或能复制文字的 PDF",
        )
    if damaged:
        yield Problem(
            f"these pages are damaged: {_listed(damaged)}",
            "export it again",
            f"第 {_listed(damaged)} 页已损坏，请重新导出",
        )


def _listed(pages: list[int]) -> str:
    """1-3, 7"""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), key=lambda each: each[1] - each[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
