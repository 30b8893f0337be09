"""Markdown as models write it, cut into sections that the parser reads rightly and in bounded time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from egress.document import Code

_TAG = r"(?:seed:)?(?:think(?:ing)?|thoughts?|reasoning)>"
# In a table's row, in code or after a backslash, the tag is only being spoken of.
_THINKING = re.compile(
    rf"^ *+\|.*\| *+\r?$|`[^`\n]*+`|\\<|(?P<thought><{_TAG}(?s:.*?)(?:</{_TAG}|\Z))|(?P<closing></{_TAG})",
    re.MULTILINE | re.IGNORECASE,
)
# Controls, marks that hide or reorder text, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x1f\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_FENCE = re.compile(r"( *+)(`{3,}+|~{3,}+)([\w+#. -]*+)$")
_ITEM = re.compile(r"( *+)([-*+]|[0-9]{1,9}[.)]) ++(?=\S)")
_STANDS_ALONE = re.compile(r"#{1,6} | {0,3}([-*_])(?: {0,2}\1){2,}+ *+$")  # a heading or a rule
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]++$")
_CELL = re.compile(r"((?:\\.?|[^|\\])*+)\|")
_CELL_WITH_CODE = re.compile(r"((?:\\.?|`[^`]*+`|[^|\\])*+)\|")
_QUOTE_MARKS = re.compile(r"^(?: {0,3}>)++")
_NESTING = r"(?:[-*+] |\d{1,9}\. |>)"
_TOO_DEEP = re.compile(rf"^(?: *+{_NESTING}){{3}} *+\d*+(?=[-*+.] |>)|^(?: *+{_NESTING})*+ *+\d{{10,}}+(?=\. )")
_DEEPEST_LIST = 6
_WIDEST_TABLE = 200  # columns
_SECTION_LINES = 100  # the parser's time grows with the square of this


@dataclass(frozen=True)
class Cells:
    """A table whose cells are still Markdown. The first row is its header."""

    rows: list[list[str]]


def without_reasoning(text: str) -> str:
    """Drops `<think>` blocks and their like, also when a server lost the opening or the closing tag."""
    kept: list[str] = []
    start = 0
    for found in _THINKING.finditer(text):
        if found["thought"]:
            kept.append(text[start : found.start()])
        elif found["closing"]:
            kept = []
        else:
            continue
        start = found.end()
    return "".join(kept) + text[start:]


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def sections(text: str) -> Iterator[str | Code | Cells]:
    """Prose ready for the parser, and the fenced code and tables between it. An unclosed fence runs to the end."""
    lines = without_reasoning(printable(text)).expandtabs(4).splitlines()
    start = at = 0
    while at < len(lines):
        if found := _fenced(lines, at) or _table(lines, at):
            yield from _prose(lines[start:at])
            section, at = found
            if section:
                yield section
            start = at
        else:
            at += 1
    yield from _prose(lines[start:])


def _fenced(lines: list[str], at: int) -> tuple[Code | None, int] | None:
    """The code that opens at this line, and the line after it."""
    opening = _FENCE.match(lines[at])
    if not opening:
        return None
    indent, fence, _ = opening.groups()
    end = at + 1
    while end < len(lines) and not (lines[end].strip().startswith(fence) and not lines[end].strip().strip(fence[0])):
        end += 1
    code = "\n".join(line.removeprefix(indent) for line in lines[at + 1 : end]).strip("\n")
    return Code(code) if code.strip() else None, end + 1


def _table(lines: list[str], at: int) -> tuple[Cells, int] | None:
    """Python-Markdown's tables drop surplus cells, and need a blank line above and a rule of the exact width."""
    if "|" not in lines[at] or at + 1 == len(lines) or not _TABLE_RULE.match(lines[at + 1]):
        return None
    header = _cells(lines[at], _CELL)
    if not 0 < len(header) <= _WIDEST_TABLE:
        return None
    rows, width, end = [header], len(header), at + 2
    while end < len(lines) and "|" in lines[end]:
        cells = _cells(lines[end], _CELL)
        if len(cells) > width:
            cells = _cells(lines[end], _CELL_WITH_CODE)
        rows.append([*cells[: width - 1], "|".join(cells[width - 1 :])] if len(cells) > width else cells)
        end += 1
    return Cells([[cell.strip() for cell in row] for row in rows]), end


def _cells(row: str, cell: re.Pattern[str]) -> list[str]:
    cells = cell.findall(row.strip().removeprefix("|") + " |")
    return cells if cells[-1].strip() else cells[:-1]


def _prose(lines: list[str]) -> Iterator[str]:
    """Python-Markdown wants blank lines around lists, and four spaces for each level of one."""
    out: list[str] = []
    levels: list[tuple[int, bool]] = []  # each open list's indent, and whether it is numbered
    typed = shown = 0  # the last outermost item's number, and the one that the parser will give it
    for line in lines:
        if levels and not line.strip():  # the parser reads a list best without blank lines
            continue
        item = None if _STANDS_ALONE.match(line) else _ITEM.match(line)
        continues = bool(line.strip()) and (line.startswith(" ") or (not item and bool(out and out[-1])))
        if len(out) >= _SECTION_LINES * (3 if continues else 1):
            yield "\n".join(out)
            out, levels = [], []
        if item:
            indent, numbered = len(item[1]), item[2][0].isdigit()
            closed = None
            while levels and levels[-1][0] >= indent - 1:
                closed = levels.pop()
            opens = closed is None or closed[1] != numbered
            if not levels and numbered:
                number = int(item[2][:-1])
                if not opens and number not in (typed, shown + 1):  # 2 and 5 of a longer list must not become 2 and 3
                    yield "\n".join(out)
                    out, opens = [], True
                typed, shown = number, number if opens else shown + 1
            if not levels and opens:
                out.append("")
            levels.append((indent, numbered))
            marker = item[2].replace(")", ".")
            out.append(_shallow(f"{'    ' * (min(len(levels), _DEEPEST_LIST) - 1)}{marker} {line[item.end() :]}"))
        elif _STANDS_ALONE.match(line):
            levels = []
            out += ["", line, ""]
        elif not line.strip():
            out.append("")
        elif levels and line.startswith("  "):  # more of the item above
            out.append(_shallow("    " * min(len(levels), _DEEPEST_LIST) + line.lstrip()))
        else:
            if levels:  # models end a list without a blank line
                levels = []
                out.append("")
            out.append(_shallow(_QUOTE_MARKS.sub(">", line.lstrip(" "))))
    yield "\n".join(out)


def _shallow(line: str) -> str:
    """Escapes the marker that would open a fourth list or quote on one line, or number an item absurdly."""
    return _TOO_DEEP.sub(r"\g<0>\\", line)
