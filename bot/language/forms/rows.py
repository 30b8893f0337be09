"""The rows of a form's detail table: 打车86元，午饭35元 is two."""

import re
from dataclasses import replace
from decimal import Decimal

from bot.language.forms import labels
from bot.language.forms.fields import FIGURES, FormField, Role
from bot.language.forms.values import Reader

Row = dict[FormField, str]

_CLAUSE_END = re.compile(r"(?<=[，；;。、])|(?<=,)(?!\d{3})|(?<=[元块\d])(?=[和及加还])")
_TOTAL = re.compile("一共|总共|共|合计|总计")
_ONE_MORE = re.compile("还有|再加|另外|加上")


def read(lines: list[str], main: Reader) -> list[Row]:
    """A row for each figure that is listed. A later line adds one, or corrects the one that it speaks of."""
    items = [[item] for item in _items(lines[0], main)]
    for line in lines[1:]:
        if _ONE_MORE.match(line):
            items += [[item] for item in _items(line, main)]
        elif len(items) > 1 and any(field and field.role is Role.AMOUNT for field, _ in labels.split(line, main.form)):
            items = [[line]]  # a new total, of which the parts are not known
        else:
            pairs = re.findall(r"(?=([^\W\d]{2}))", line)
            max(reversed(items), key=lambda item: sum(pair in item[0] for pair in pairs)).append(line)
    rows = [_row(item, main) for item in items]
    dated = {field: value for field, value in rows[0].items() if field.kind == "date"}
    return [dated | row for row in rows if _figures(row) or (_has_a_choice(row) and not _wants_figures(main))]


def total(rows: list[Row]) -> str | None:
    amounts = [Decimal(value) for row in rows for field, value in row.items() if field.role is Role.AMOUNT]
    return f"{sum(amounts, Decimal(0)).normalize():f}" if amounts else None


def _items(line: str, main: Reader) -> list[str]:
    items, held = [""], set[Role]()
    for clause in _CLAUSE_END.split(line):
        figures = _figures(_row([clause], main))
        if figures & held and _TOTAL.match(clause):
            continue
        if figures & held:
            items, held = [*items, ""], set()
        items[-1] += clause
        held |= figures
    return items


def _row(lines: list[str], main: Reader) -> Row:
    """The form's 报销金额 is the table's 金额. What has another of the form's labels is not the table's."""
    columns = main.form.columns
    table = replace(main.form, fields=columns, columns=())
    both = replace(main.form, fields=[*main.form.fields, *columns])
    reader = Reader(table, main.now, main.looks, main.colleagues)
    for number, line in enumerate(lines):
        parts = [
            (field if field is None or field in columns else table.first(field.role), text)
            for field, text in labels.split(line, both)
            if field is None or field in columns or field.role in FIGURES
        ]
        reader.read_parts(parts, is_later=number > 0)
    return reader.completed()


def _figures(row: Row) -> set[Role]:
    return {field.role for field in row} & set(FIGURES)


def _has_a_choice(row: Row) -> bool:
    return any(field.kind == "choice" for field in row)


def _wants_figures(main: Reader) -> bool:
    return any(field.role in FIGURES for field in main.form.columns)
