"""Cuts a document's blocks into passages that are small enough to be an answer."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from adapters.files.documents.blocks import TITLE, Block, Heading, Page, Sheet, Table, Text
from adapters.files.documents.model import Document, Passage
from adapters.files.documents.outline import DIVISIONS, Outline, marker
from adapters.files.documents.rows import Row, rows_of
from adapters.files.problems import Problem

LONGEST_PASSAGE = 400  # characters

_LONGEST_HEADING, _LONGEST_LEAD_IN, _SHORT_ITEM = 30, 120, 60
_IS_PROSE = re.compile(r"[。；;，,！!]|[:：].|\.$|\d ?(?:[万千]?元|天|%)")
_ENDS_A_THOUGHT = re.compile(r"[。！!.][”’\"）)]?$")
_QUESTION = re.compile(r"(?:问题?|Q) ?\d* ?[:：]|[^。]*[？?]$")
_CLAUSE_NAME = re.compile(r" ?(?:【[^】]{1,20}】|[(（][^()（）\d]{2,12}[)）])")
_BREAKS = (r"(?<=[。！？])(?![”’）])|(?<=[.!?] )|(?<=\n)", r"(?<=[；;])", r"(?<=[，、 ])")  # the best first


def cut(blocks: Iterable[Block]) -> Document:
    listed = list(blocks)
    content = [block for block in listed if isinstance(block, Heading | Text | Table)]
    title = _title(content)
    following = dict(zip(map(id, content), content[1:], strict=False))
    cutter = _Cutter()
    for block in listed:
        if block is not title:
            cutter.add(block, following.get(id(block)))
    cutter.close(depth=0)
    gaps = list(dict.fromkeys(block for block in listed if isinstance(block, Problem)))
    name = title.text if title else ""
    return Document(cutter.passages or ([Passage((), name)] if name else []), gaps, name)


def _title(content: list[Heading | Text | Table]) -> Heading | Text | None:
    """The first line, if it stands before the first chapter or is a heading above all the others."""
    first = content[0] if content else None
    if first is None or isinstance(first, Table) or marker(first.text)[0]:
        return None
    if any(not isinstance(each, Table) and marker(each.text)[0] == "chapter" for each in content[1:5]):
        return first if isinstance(first, Heading) or _could_be_heading(first.text) else None
    if isinstance(first, Text):
        return None
    levels = [block.level for block in content[1:] if isinstance(block, Heading)]
    return first if first.level == TITLE or (levels and first.level < min(levels)) else None


def _could_be_heading(line: str) -> bool:
    name = line.removeprefix(marker(line)[1]).lstrip(" :：")
    return len(name) <= _LONGEST_HEADING and "\n" not in name and not _IS_PROSE.search(name)


class _Cutter:
    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self._outline = Outline()
        self._lines: list[tuple[str, int | None]] = []  # of the passage being gathered, each with its page
        self._page: int | None = None
        self._heading_page: int | None = None
        self._sheet = ""

    def add(self, block: Block, following: Block | None) -> None:
        match block:
            case Page():
                self._page = block.number
            case Sheet():
                self.close(depth=0)
                self._sheet = block.name
            case Heading() if len(block.text) <= 2 * _LONGEST_HEADING and "。" not in block.text:
                self._enter(block.text, marker(block.text)[0], block.level)
            case Heading():  # a whole clause in a heading's style
                self._flush()
                self._text(Text(block.text), following)
            case Text():
                self._text(block, following)
            case Table():
                self._table(block)

    def close(self, depth: int) -> None:
        """Ends the headings from `depth` down. One with nothing under it is a passage, so that no text is lost."""
        self._flush()
        if len(self._outline.open) > depth and not self._outline.open[-1].is_quoted:
            *path, last = self._outline.quote()
            self.passages.append(Passage(tuple(path), last, page=self._heading_page, sheet=self._sheet))
        del self._outline.open[depth:]

    def _enter(self, text: str, kind: str, level: int | None = None) -> None:
        self.close(self._outline.depth_of(kind, level))
        self._outline.enter(" ".join(text.split()).rstrip(":："), kind, level)
        self._heading_page = self._page

    def _text(self, block: Text, following: Block | None) -> None:
        kind, number = marker(block.text)
        if self._is_heading(block, kind, following):
            self._enter(block.text, kind)
            return
        if kind == "clause":
            named = _CLAUSE_NAME.match(block.text, len(number))
            self._enter(number + (named[0] if named else ""), kind)
        elif kind and any(entry.is_typed and entry.kind == kind for entry in self._outline.open):
            self.close(self._outline.depth_of(kind, None))  # 二、 is not under 一、, though it is no heading itself
        if not self._belongs(block, is_item=block.is_item or bool(kind)):
            self._flush()
        self._lines.append((block.text, self._page))

    def _is_heading(self, block: Text, kind: str, following: Block | None) -> bool:
        if following is None or not _could_be_heading(block.text):
            return False
        if kind in DIVISIONS:
            return True
        if isinstance(following, Heading) or (
            isinstance(following, Text) and kind and marker(following.text)[0] == kind
        ):
            return False
        if kind == "clause":
            return not block.text.endswith(("：", ":"))
        if block.stands_out:
            return True
        is_listed = bool(self._lines) and (self._has_lead_in() or marker(self._lines[-1][0])[0] == kind)
        return kind not in ("", "•", "(1)") and not is_listed and not block.text.endswith(("：", ":"))

    def _has_lead_in(self) -> bool:
        return self._lines[0][0].endswith(("：", ":"))

    def _belongs(self, block: Text, is_item: bool) -> bool:
        """Whether this line is part of the passage being gathered."""
        if not self._lines or _QUESTION.match(block.text):
            return False
        if block.continues:
            return True
        (first, _), (last, page) = self._lines[0], self._lines[-1]
        if block.text.endswith(("：", ":")) and not (is_item and self._has_lead_in() and not marker(first)[0]):
            return False
        if is_item and self._has_lead_in():
            return not marker(first)[0] or marker(first)[0] != marker(block.text)[0]
        if is_item and len(block.text) <= _SHORT_ITEM and len(last) <= _SHORT_ITEM:
            return True
        return page == self._page and not _ENDS_A_THOUGHT.search(last) and (is_item or not marker(last)[0])

    def _flush(self) -> None:
        """A list that is too long for one passage repeats its lead-in in each."""
        if not self._lines:
            return
        is_led = len(self._lines) > 1 and self._has_lead_in() and len(self._lines[0][0]) <= _LONGEST_LEAD_IN
        lead = self._lines[0][0] + "\n" if is_led else ""
        room, path = LONGEST_PASSAGE - len(lead), self._outline.quote()
        texts: list[tuple[str, int | None]] = []
        for line, page in self._lines[is_led:]:
            for piece in _pieces(line, room):
                if texts and len(texts[-1][0]) + len(piece) < room:
                    texts[-1] = (f"{texts[-1][0]}\n{piece}", texts[-1][1])
                else:
                    texts.append((piece, page if texts else self._lines[0][1]))
        self.passages += [Passage(path, lead + text, page=page, sheet=self._sheet) for text, page in texts]
        self._lines = []

    def _table(self, table: Table) -> None:
        """A short line above rows, such as 单位：元 or the name of a group, becomes their last heading."""
        rows = list(rows_of(table))
        last_row = max((at for at, row in enumerate(rows) if isinstance(row, Row)), default=-1)
        captions: list[str] = []
        if last_row >= 0 and len(self._lines) <= 2 and all(_is_caption(line) for line, _ in self._lines):
            captions, self._lines = [line for line, _ in self._lines], []
        self._flush()
        group: list[str] = []
        for at, row in enumerate(rows):
            if isinstance(row, Row):
                self._row(row, [*captions, *group])
            elif _is_caption(row.text) and row.is_title:
                captions.append(row.text)
            elif _is_caption(row.text) and at < last_row and isinstance(rows[at + 1], Row):
                group = [row.text]
            else:
                for line in row.text.split("\n"):
                    self._text(Text(line), None)
                self._flush()

    def _row(self, row: Row, captions: list[str]) -> None:
        """A row that is too long is cut too, and each part begins with the row's first field."""
        path = (*self._outline.quote(), *(caption.rstrip(":：") for caption in captions))
        whole = Passage(path, "；".join(row.fields), row.header, row.cells, row.page or self._page, self._sheet)
        if len(whole.text) <= LONGEST_PASSAGE:
            self.passages.append(whole)
            return
        lead = row.fields[0] + "；" if len(row.fields[0]) <= _LONGEST_LEAD_IN else ""
        pieces = _pieces(whole.text.removeprefix(lead), LONGEST_PASSAGE - len(lead))
        self.passages += [replace(whole, text=lead + piece) for piece in pieces]


def _is_caption(line: str) -> bool:
    is_statement = _ENDS_A_THOUGHT.search(line) or line.startswith(("注", "备注", "说明")) or "\n" in line
    is_short = len(line) <= _LONGEST_HEADING and any(map(str.isalnum, line))
    return is_short and not is_statement and marker(line)[0] not in ("•", "(1)", "clause")


def _pieces(text: str, room: int) -> Iterator[str]:
    piece = ""
    for unit in _units(text, room, _BREAKS):
        if len(piece) + len(unit) > room:
            yield from filter(None, [piece.strip()])
            piece = ""
        piece += unit
    yield from filter(None, [piece.strip()])


def _units(text: str, room: int, breaks: tuple[str, ...]) -> Iterator[str]:
    if len(text) <= room:
        yield text
    elif breaks:
        for part in re.split(breaks[0], text):
            yield from _units(part, room, breaks[1:])
    else:
        yield from (text[at : at + room] for at in range(0, len(text), room))
