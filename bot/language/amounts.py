"""Sums of money, as a person reads them on a card."""

import re
from decimal import Decimal

_MONEY = re.compile(r"[（(]万?元[）)]|(?:金额|[单总]价|价格|费用?|预算|合计|货款)$")
_BARE = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,6})?")
_LABELLED = re.compile(r"(?<!\S)([^\s：]{1,20})：(\S+)")


def is_money(label: str) -> bool:
    return bool(_MONEY.search(label))


def grouped(label: str, value: str) -> str:
    """600000 as 600,000 and 1280.5 as 1,280.50, if the label speaks of money. No digit is lost."""
    if not (is_money(label) and _BARE.fullmatch(value)):
        return value
    whole, _, fraction = f"{Decimal(value):,f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}".removesuffix(".00")


def grouped_in(text: str) -> str:
    """The same for each 标签：数字 in a text."""
    return _LABELLED.sub(lambda found: f"{found[1]}：{grouped(found[1], found[2])}", text)
