"""Numbers as people write them: 1,200, 1.5万, 三百五 and 二〇二五."""

import re
from decimal import Decimal

_DIGITS = {
    **{
        digit: value
        for script in ("零一二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖")
        for value, digit in enumerate(script)
    },
    "两": 2,
}
_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 10**3, "仟": 10**3, "k": 10**3}
_UNITS |= {"万": 10**4, "w": 10**4, "亿": 10**8}
_LONGEST = 40

_CHINESE = "".join(_DIGITS)
_ARABIC = re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?")
_DIGIT_BY_DIGIT = re.compile(f"[{_CHINESE}]+")

NUMERAL = f"[0-9{_CHINESE}十拾百佰千仟万亿]"  # a regular expression for one character of a whole number


def parse(text: str) -> int | float | None:
    """None unless the whole of `text` is one number."""
    unsigned = re.sub("^[-负+]", "", text.lower())
    value = _unsigned(unsigned) if 0 < len(unsigned) <= _LONGEST else None
    if value is None:
        return None
    value = -value if text[0] in "-负" else value
    return int(value) if value == int(value) else float(value)


def whole(text: str) -> int | None:
    value = parse(text)
    return value if isinstance(value, int) else None


def _unsigned(text: str) -> Decimal | None:
    """Splits at the largest unit: 三万五千 is 三 times 万, and 五千."""
    unit = max((char for char in text if char in _UNITS), key=_UNITS.__getitem__, default="")
    if not unit:
        return _without_units(text)
    size = _UNITS[unit]
    head, _, tail = text.partition(unit)
    times = _unsigned(head) if head else Decimal(1) if size == 10 else None
    rest = _unsigned(tail.removeprefix("零")) if tail else Decimal(0)
    if times is None or rest is None or (size < 1000 and times >= 10):
        return None
    if len(tail) == 1:  # 一万二 leaves out its last unit
        rest *= size // 10
    return times * size + rest if rest < size else None


def _without_units(text: str) -> Decimal | None:
    if _ARABIC.fullmatch(text):
        return Decimal(text.replace(",", ""))
    before, point, after = text.partition("点")
    if not all(_DIGIT_BY_DIGIT.fullmatch(part) for part in ([before, after] if point else [before])):
        return None
    if len(before) not in (1, 4):  # 三四 is "three or four"; only a year is read digit by digit
        return None
    return Decimal("".join(str(_DIGITS.get(char, ".")) for char in text))
