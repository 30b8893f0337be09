"""Labels and display values as a person gives them, turned into what E9 stores."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from html import escape as as_html
from typing import Any

from bot.sdk import Context, FieldKind, FormField, NeedsInput, SkillError, escape
from skills.e9.shared import browsers, forms, names
from skills.e9.shared.forms import Field
from skills.e9.shared.sql import Row

_MOST_OPTIONS = 8
_INVALID = "invalid_arguments"
_TICKS = dict.fromkeys(["是", "要", "需要", "true", "1"], "1") | dict.fromkeys(
    ["否", "不", "不需要", "false", "0"], "0"
)
_UNIT = re.compile(r"^[¥￥]|\s*(?:元|块|天|小时|[个份台件次人])$")
_KINDS: dict[str, FieldKind] = {
    "文本": "text",
    "多行文本": "memo",
    "勾选": "tick",
    "选择": "choice",
    "日期": "date",
    "时间": "time",
    "日期时间": "datetime",
    "人员": "person",
    "部门": "department",
}
_WITH_COMMAS = 5  # the `type` of an amount that is stored as text


@dataclass(frozen=True)
class Entry:
    field: Field
    shown: str
    stored: str | None  # None where only E9's own page can enter it
    exact: str = ""  # words that give this value whenever they are read, where `shown` does not
    automatic: bool = False  # as E9's page would fill it in


def field_named(label: str, fields: Sequence[Field]) -> Field | None:
    """The field with this label, or else the only one whose label holds it."""
    found = [field for field in fields if field.label == label] or [field for field in fields if label in field.label]
    return found[0] if len(found) == 1 else None


def described(field: Field, options: list[forms.Option], required: bool, automatic: bool) -> FormField:
    """The field as the reader of sentences needs it."""
    names = tuple(option.name for option in options if not option.retired)
    several = field.kind == 2 if field.control == forms.CHOICE else field.kind in browsers.MULTIPLE
    kind = "number" if field.is_number else _KINDS.get(field.type_name, "other")
    return FormField(field.label, kind, names, required, several, automatic)


def entries(
    ctx: Context,
    given: Mapping[str, Any],
    fields: Sequence[Field],
    options: dict[int, list[forms.Option]],
    asks: bool = False,
) -> list[Entry]:
    """In the form's order. What is given as empty is skipped. If it `asks`, a wrong value is asked for again."""
    found: dict[Field, Entry] = {}
    for label, value in given.items():
        if not (field := field_named(label, fields)):
            raise SkillError(f"表单里没有可以填写的“{escape(label)}”，{_on_offer(fields)}", _INVALID)
        if text := as_words(value):
            try:
                found[field] = _entry(ctx, field, text, options.get(field.id, []), asks)
            except ValueError as error:
                problem = f"{escape(field.label)}“{escape(text[:60])}”：{escape(error)}。"
                raise (
                    NeedsInput(problem, "text", label=field.label) if asks else SkillError(problem, _INVALID)
                ) from None
    return [found[field] for field in fields if field in found]


def as_words(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return "、".join(str(part).strip() for part in parts if part is not None)


def _entry(ctx: Context, field: Field, text: str, options: list[forms.Option], asks: bool) -> Entry:
    """Raises ValueError with a reason for the person."""
    if field.source not in (browsers.PEOPLE, browsers.DEPARTMENTS):
        return Entry(field, *_converted(ctx, field, text, options))
    said = _several(text, field.kind in browsers.MULTIPLE)
    if field.source == browsers.PEOPLE and asks:
        if unknown := [name for name in said if not names.people(ctx, name)[0]]:
            raise ValueError(f"没有找到叫“{unknown[0]}”的在职同事，是哪位")
        ask_who(ctx, said, field.label, "text", field.label)
    found = [(_person if field.source == browsers.PEOPLE else _department)(ctx, name) for name in said]
    return Entry(field, *_joined([each[:2] for each in found]), exact="、".join(each[2] for each in found))


def ask_who(ctx: Context, said: list[str], role: str, parameter: str, label: str = "") -> None:
    """Raises NeedsInput for a name that fits several. An option names everyone, since it replaces the whole value."""
    for place, name in enumerate(said):
        found, certain = names.people(ctx, name)
        if len(found) > 1 or (found and not certain):
            options = ["、".join([*said[:place], _in_full(each), *said[place + 1 :]]) for each in found[:_MOST_OPTIONS]]
            raise NeedsInput(f"{escape(role)}“{escape(name)}”是哪一位？", parameter, options, label)


def _in_full(person: Row) -> str:
    return "的".join(filter(None, (person["departmentname"], person["lastname"])))


def _on_offer(fields: Sequence[Field]) -> str:
    return f"可以填的有：{escape('、'.join(field.label for field in fields) or '无')}。"


def _converted(ctx: Context, field: Field, text: str, options: list[forms.Option]) -> tuple[str, str | None]:
    """What is shown, and what is stored."""
    if field.is_number:
        return _number(field, text)
    if field.control in (forms.LINE, forms.MEMO):
        return text, _text(field, text)
    if field.control == forms.TICK:
        if text.lower() not in _TICKS:
            raise ValueError("只能填是或否")
        return "是" if _TICKS[text.lower()] == "1" else "否", _TICKS[text.lower()]
    if field.control == forms.CHOICE:
        return _choice(field, text, {option.name: option.value for option in options if not option.retired})
    if field.control == forms.BROWSER and field.kind in (forms.DATE, forms.TIME):
        literal = _day(ctx, text) if field.kind == forms.DATE else _clock(text)
        return literal, literal
    return text, None


def _text(field: Field, text: str) -> str:
    if field.control == forms.MEMO:  # E9 shows it as HTML
        return as_html(text, quote=False).replace("\n", "<br>")
    if (size := re.search(r"\((\d+)\)", field.stored_as)) and len(text) > int(size[1]):
        raise ValueError(f"最多 {size[1]} 个字")
    return text


def _number(field: Field, text: str) -> tuple[str, str]:
    digits = _UNIT.sub("", unicodedata.normalize("NFKC", text)).replace(",", "")
    scale = 10_000 if digits.endswith("万") else 1
    if forms.number(digits := digits.removesuffix("万")) is None:
        raise ValueError("请填数字")
    amount = (Decimal(digits) * scale).normalize()
    declared = re.search(r",\s*(\d+)\)", field.stored_as)
    places = 0 if field.kind == 2 else int(declared[1]) if declared else 2
    if -int(amount.as_tuple().exponent) > places:
        raise ValueError(f"最多 {places} 位小数" if places else "请填整数")
    return f"{amount:,f}", f"{amount:,.2f}" if field.kind == _WITH_COMMAS else f"{amount:f}"


def _choice(field: Field, text: str, values: dict[str, str]) -> tuple[str, str]:
    chosen = []
    for word in [text] if text in values else _several(text, field.kind == 2):
        fitting = [word] if word in values else [name for name in values if word.casefold() in name.casefold()]
        if len(fitting) != 1:
            raise ValueError(f"只能选 {'、'.join(values)}")
        chosen.append((fitting[0], values[fitting[0]]))
    return _joined(chosen)


def _day(ctx: Context, text: str) -> str:
    try:
        return ctx.day(text).isoformat()
    except SkillError:
        raise ValueError("请写成“明天”“下周一”或“11月3日”这样的一天") from None


def _clock(text: str) -> str:
    parts = re.fullmatch(r"([01]?[0-9]|2[0-3])[:点]([0-5][0-9])?", unicodedata.normalize("NFKC", text))
    if not parts:
        raise ValueError("请写成 14:30 这样的时间")
    return f"{int(parts[1]):02}:{parts[2] or '00'}"


def _person(ctx: Context, name: str) -> tuple[str, str, str]:
    return colleague(ctx, names.person(ctx, name), name)


def colleague(ctx: Context, person: Row, name: str = "") -> tuple[str, str, str]:
    """What is shown, what is stored, and words that always mean this person, as 我领导 does not. `name` was said."""
    exact = name if name == person["lastname"] else person["loginid"] or person["workcode"] or _in_full(person)
    where = person["id"] != ctx.asker.employee_id and person["departmentname"]
    return person["lastname"] + (f"（{where}）" if where else ""), str(person["id"]), exact


def _department(ctx: Context, name: str) -> tuple[str, str, str]:
    unit = names.department(ctx, name)
    if not unit.key.startswith("d"):
        raise ValueError("请填一个具体的部门")
    return unit.name, unit.key.removeprefix("d"), name if unit.name in name else unit.name


def _several(text: str, allowed: bool) -> list[str]:
    parts = [part.strip() for part in re.split("[、,，;；]", text) if part.strip()]
    if len(parts) > 1 and not allowed:
        raise ValueError("只能填一个")
    return parts


def _joined(chosen: list[tuple[str, str]]) -> tuple[str, str]:
    shown = {stored: name for name, stored in chosen}
    return "、".join(shown.values()), ",".join(shown)
