"""An invoice's figures, dates and numbers from their text. What is not plainly one gives nothing."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from decimal import Decimal

from adapters.files.invoices.model import Kind
from adapters.files.printed import ordinary

CAPITALS = "零壹贰叁肆伍陆柒捌玖拾佰仟万亿圆元角分整正"

_MONEY = re.compile(r"(-?)(?:¥|CNY)?(-?)((?:\d{1,13}|\d{1,3}(?:,\d{3}){1,4})?(?:\.\d{1,2})?)(?:(?<=\.\d\d)0+)?元?")
_DAY = re.compile(r"(20\d\d)(?:[-/.年](\d\d?)[-/.月](\d\d?)|(\d\d)(\d\d))")
_UNITS = {"拾": Decimal(10), "佰": Decimal(100), "仟": Decimal(1000), "角": Decimal("0.1"), "分": Decimal("0.01")}
_CENT = Decimal("0.01")
_REVERSES = re.compile(r"(?:被红冲蓝字[^:\d]{0,8}号码|对应正数发票代码:?\d+(?:发票)?号码):?(\d{20}|\d{8})")
_KINDS = {
    "铁路电子客票": Kind.RAILWAY,
    "航空运输电子客票": Kind.AIR,
    "专用发票": Kind.SPECIAL,
    "普通发票": Kind.ORDINARY,
}


def folded(text: str) -> str:
    """Without spaces, and in ordinary characters. Some invoices' fonts draw ¥ for ´."""
    return "".join(unicodedata.normalize("NFKC", ordinary(text).replace("´", "¥")).replace("−", "-").split())


def money(text: str) -> Decimal | None:
    found = _MONEY.fullmatch(folded(text))
    if not found or not found[3]:
        return None
    return Decimal((found[1] or found[2]) + found[3].replace(",", "")).quantize(_CENT)


def tax(text: str) -> Decimal | None:
    """An exempt invoice prints asterisks."""
    return money("0" if re.fullmatch(r"¥?\*+|免税|不征税", folded(text)) else text)


def in_words(text: str) -> Decimal | None:
    """壹拾圆零柒角整 as 10.70."""
    found = re.fullmatch(
        rf"[^\u4e00-\u9fff]?(?:人民币)?(\(?负数?\)?)?([{CAPITALS}]{{1,40}}[圆元角分整正])", folded(text)
    )
    if not found:
        return None
    closed = group = digit = Decimal(0)  # what 万, 亿 or 圆 has ended; what stands since; the last digit
    for char in found[2]:
        if char in CAPITALS[:10]:
            digit = Decimal(CAPITALS.index(char))
        elif char in _UNITS:
            group, digit = group + (digit or (char == "拾")) * _UNITS[char], Decimal(0)
        elif char in "万亿圆元":
            part, group, digit = group + digit, Decimal(0), Decimal(0)
            closed = (closed + part) * 10**8 if char == "亿" else closed + part * (10**4 if char == "万" else 1)
    return None if closed >= 10**13 else ((closed + group) * (-1 if found[1] else 1)).quantize(_CENT)


def day(text: str) -> date | None:
    """A time may follow it."""
    if found := _DAY.match(folded(re.sub(r"\s\d\d?:.*", "", text))):
        with suppress(ValueError):
            return date(*(int(part) for part in found.groups() if part))
    return None


def number(text: str) -> str:
    return _whole(r"[0-9]{20}|[0-9]{8}", text)


def code(text: str) -> str:
    return _whole(r"[0-9]{12}|[0-9]{10}", text)


def tax_id(text: str) -> str:
    return _whole(r"[0-9A-Z]{15,20}", text.upper())


def _whole(pattern: str, text: str) -> str:
    return folded(text) if re.fullmatch(pattern, folded(text)) else ""


def name(text: str) -> str:
    return re.sub(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])", "", " ".join(ordinary(text).split()))[:100]


def reversed_number(remark: str) -> str:
    found = _REVERSES.search(folded(remark))
    return found[1] if found else ""


def kind(title: str) -> Kind | None:
    text = folded(title)
    return next((each for words, each in _KINDS.items() if words in text), None)


def added(*parts: Decimal | None) -> Decimal | None:
    """Their sum, if every one was read."""
    return None if None in parts else sum(filter(None, parts), Decimal("0.00"))
