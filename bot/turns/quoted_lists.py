"""Which list 第1条 means when the message quotes an earlier one."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bot.sdk import Ref
from bot.skills.references import MENTION

_A_PLACE = re.compile("第|最后|头")


def points_into_a_quote(message: str, quote: str) -> bool:
    """Whether the message says 第1条 or the like about something that it quotes."""
    return bool(quote and _A_PLACE.search("".join(MENTION.findall(message))))


def rows_of(quote: str, lists: Sequence[Mapping[str, Any]]) -> list[Ref]:
    """The rows that the quote shows, or none unless all the lists that it could be agree. It may be cut short."""
    quote = _letters(quote)
    labels = {_letters(row["label"]) for each in lists for row in each["rows"]} - {""}
    quoted = re.findall("|".join(map(re.escape, sorted(labels, key=len, reverse=True))), quote) if labels else []
    fitting = {
        tuple(Ref(**row) for row in each["rows"][: len(quoted)])
        for each in lists
        if _letters(each["heading"]) in quote
        and [_letters(row["label"]) for row in each["rows"][: len(quoted)]] == quoted
    }
    return list(fitting.pop()) if len(fitting) == 1 else []


def _letters(text: str) -> str:
    """What is left of a text in any platform's markup."""
    return re.sub(r"https?://\S+|[\W_]", "", text)
