"""From a person's lines to a form's values, what follows from them, and the next question."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.language.forms import questions, rows
from bot.language.forms.fields import Form, Role
from bot.language.forms.questions import Question
from bot.language.forms.values import Reader

_AFTER_THE_EVENT = "报销|补卡|补签|补登|漏打卡"
_MAKING_UP = re.compile("补[请个一交提填办]")


@dataclass(frozen=True)
class Filled:
    """Values by label, as they are displayed. Dates are ISO, and people and departments are names to look up."""

    values: dict[str, str]
    rows: list[dict[str, str]]  # of the detail table
    derived: list[str]  # the labels of values that follow from others
    missing: list[str]  # the labels of required fields with no value
    question: Question | None


def fill_form(
    text: str, form: Form, now: datetime, colleagues: Sequence[str] = (), given: Mapping[str, str] | None = None
) -> Filled:
    """A later line of `text` overrides an earlier one. `given` values count as said just after the first line.

    `colleagues` are the names of staff that stand in `text`.
    """
    is_past = form.is_about(_AFTER_THE_EVENT) or _MAKING_UP.search(text)
    reader = Reader(form, now, "back" if is_past else "forward", colleagues)
    first, *later = text.splitlines() or [""]
    stated = [f"{label}：{value}" for label, value in (given or {}).items() if value]
    reader.read_line(first)
    reader.read_parts([(form.field_called(label), value) for label, value in (given or {}).items() if value])
    for line in later:
        reader.read_line(line, is_later=True)
    values = reader.completed()
    details = rows.read([first, *stated, *later], reader) if form.columns else []
    if (amount := form.first(Role.AMOUNT)) and (total := rows.total(details)):
        values[amount] = total
    return Filled(
        values={field.label: values[field] for field in form.fields if field in values},
        rows=[{field.label: row[field] for field in form.columns if field in row} for row in details],
        derived=[field.label for field in form.fields if field in values and not reader.was_said(field)],
        missing=[field.label for field in form.missing(values)],
        question=reader.question(values),
    )


def fault_in(form: Form, values: Mapping[str, str]) -> Question | None:
    """What cannot be right in values that came some other way: a negative length, or an end before the start."""
    for field in form.having(Role.DAYS, Role.HOURS):
        if values.get(field.label, "").startswith("-"):
            return questions.about(field, form, because=f"{values[field.label]} 不对，要大于 0。")
    starts, ends = (
        {field.kind: field for field in form.having(role) if values.get(field.label)} for role in (Role.START, Role.END)
    )
    # Without dates, an earlier clock time is the next morning's.
    kinds = [kind for kind in ("datetime", "date", "time") if kind in starts and kind in ends]
    start, end = (" ".join(values[side[kind].label] for kind in kinds) for side in (starts, ends))
    if end < start and kinds != ["time"]:
        return questions.about(ends[kinds[0]], form, because=f"结束（{end}）早于开始（{start}）了。")
    return None
