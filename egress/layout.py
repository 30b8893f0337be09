"""Lists and tables as plain lines that read well on a phone, for the channels that have neither."""

from egress.document import Item, Line, Span, Table, text_of

RULE = "————————"

_INDENT = "\u3000"  # clients drop leading ASCII spaces
_LONGEST_LABEL = 30


def item_lines(item: Item) -> list[Line]:
    indent = _INDENT * item.depth
    marker = "• " if item.number is None else f"{item.number}. "
    first, *rest = item.lines
    return [[Span(indent + marker), *first], *([Span(indent + _INDENT), *line] for line in rest)]


def table_entries(table: Table) -> list[list[Line]]:
    """An entry for each row: its first cell as a bold title, the others labelled on the line below."""
    labels = [text_of(cell) for cell in table.header]
    short = [label if len(label) <= _LONGEST_LABEL else label[:_LONGEST_LABEL] + "…" for label in labels]
    entries = [_entry(short, row) for row in table.rows]
    if not entries or short != labels:
        entries.insert(0, [_joined(table.header)])  # the labels alone would lose part of the header
    return entries


def _entry(labels: list[str], row: list[Line]) -> list[Line]:
    cells = list(zip(labels, row, strict=False))
    title: Line = []
    if labels[0] in ("#", "序号") and len(cells) > 1 and (number := cells.pop(0)[1]):
        title = [*number, Span(". ")]
    label, cell = cells.pop(0)
    # In a numbered list a name speaks for itself. A bare figure does not.
    title += cell if not cell or (title and any(map(str.isalpha, text_of(cell)))) else _labelled(label, cell)
    details = _joined([_labelled(label, cell) for label, cell in cells if cell])
    return [line for line in ([span._replace(bold=True) for span in title], details) if line]


def _labelled(label: str, cell: Line) -> Line:
    return [Span(f"{label}："), *cell] if label else cell


def _joined(cells: list[Line]) -> Line:
    return [span for cell in cells if cell for span in (Span(" · "), *cell)][1:]
