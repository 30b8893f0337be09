"""Repairs to Markdown as models write it, made before the parser sees it."""

import re
from collections.abc import Iterator

from egress.document import Code

_THOUGHT = re.compile(r"(?<!\\)<think>.*?(?:</think>|\Z)", re.DOTALL)
_THOUGHT_WITHOUT_OPENING = re.compile(r"\A.*(?<!\\)</think>", re.DOTALL)
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[\w+#. -]*$")
_ITEM = re.compile(r"( *)(?:[-*+]|\d{1,9}\.) +\S")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+$")
_QUOTE_MARKS = re.compile(r"^(?: {0,3}>)+")
_DEEPEST_LIST = 6


def without_reasoning(text: str) -> str:
    """Drops `<think>` blocks, also when a server lost the opening or the closing tag."""
    return _THOUGHT_WITHOUT_OPENING.sub("", _THOUGHT.sub("", text))


def sections(text: str) -> Iterator[str | Code]:
    """Prose ready for the parser, and fenced code between it. An unclosed fence runs to the end."""
    fence = ""
    held: list[str] = []
    for line in without_reasoning(text).splitlines():
        mark = _FENCE.match(line)
        if mark and not fence:
            yield _separate_blocks(held)
            fence, held = mark[1], []
        elif fence and line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            yield Code("\n".join(held))
            fence, held = "", []
        else:
            held.append(line.expandtabs(4))
    yield Code("\n".join(held)) if fence else _separate_blocks(held)


def _separate_blocks(lines: list[str]) -> str:
    """Python-Markdown wants blank lines around lists and tables, and four spaces for each level of a list."""
    out: list[str] = []
    indents: list[int] = []
    in_table = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if in_table and "|" not in line:
            in_table = False
            out.append("")
        if not in_table and "|" in line and _TABLE_RULE.match(following):
            in_table, indents = True, []
            out += ["", line.strip()]
        elif in_table:
            out.append(line.strip())
        elif item := _ITEM.match(line):
            if not indents:
                out.append("")
            indent = len(item[1])
            while indents and indents[-1] >= indent - 1:
                indents.pop()
            indents.append(indent)
            out.append("    " * (min(len(indents), _DEEPEST_LIST) - 1) + line.lstrip())
        else:
            if line.strip() and not line.startswith(" ") and out and not out[-1].strip():
                indents = []
            out.append(_QUOTE_MARKS.sub(">", line))
    return "\n".join(out)
