"""`filter:` is for a system that takes its conditions as SQL text. Values enter it only as literals written here."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bot.sdk import SkillError, containing, escape
from bot.skills import templates

LIKE = "_like"

# Engines differ on backslashes, and SQL Server can narrow these quotes to the one that ends a literal.
_UNSAFE = re.compile(r"[\\\x00-\x1f\x7f\u02b9\u02bc\u02c8\u2018\u2019\u2032\uff07]")


def check(conditions: Sequence[str]) -> None:
    """Raises ValueError for a slot inside quotes, which would let its value out, and for a rule that could be lost."""
    for condition in conditions:
        named = templates.names(condition)
        if len({name.startswith("asker.") for name in named - {"today"}}) > 1:
            raise ValueError("http: filter would leave out a rule on the asker with an absent argument. Split the two")
        for quoted in re.findall(r"""'[^']*'?|"[^"]*"?""", condition):
            if inside := templates.names(quoted):
                raise ValueError(f"http: filter has {{{min(inside)}}} inside quotes. Write it bare: it gets its own")


def joined(conditions: Sequence[str], values: Mapping[str, Any]) -> str:
    """The conditions whose arguments were all given, joined by AND."""
    kept = []
    for condition in conditions:
        literals = {name: _literal_for(name, values) for name in templates.names(condition)}
        if all(literals.values()):
            kept.append(f"({templates.text(condition, literals)})")
    return " AND ".join(kept)


def _literal_for(name: str, values: Mapping[str, Any]) -> str:
    if name.endswith(LIKE) and name not in values:
        text = values.get(name.removesuffix(LIKE))
        if text in (None, ""):
            return ""
        pattern = containing(str(text))
        return _literal(pattern) + (" ESCAPE '!'" if "!" in pattern else "")
    if name in templates.ABOUT_THE_CALL or name == templates.ASKERS_ID:  # a rule on the asker is never left out
        return _literal(values[name] or "")
    return "" if values.get(name) in (None, "", []) else _literal(values[name])


def _literal(value: Any) -> str:
    match value:
        case list():
            return f"({', '.join(map(_literal, value))})"
        case bool():
            return str(int(value))
        case int() | float():
            return f"({value})" if value < 0 else str(value)  # after a minus, -1 would begin a comment
    if unsafe := _UNSAFE.search(text := str(value)):
        raise SkillError(f"查询条件里不能有{escape(repr(unsafe[0]))}这个字符，请去掉再试。", "invalid_arguments")
    return "'" + text.replace("'", "''") + "'"
