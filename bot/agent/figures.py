"""The figures in a text, in Arabic or Chinese numerals, and whether another text bears them out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from bot.language import numerals

_NARROW = {code: code - 0xFEE0 for code in map(ord, "０１２３４５６７８９％．")} | dict.fromkeys(map(ord, "*\\"))
_HAN = "零〇一二两三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟"
_SMALL = r"(?:\d{1,2}|[一二两三四五六七八九十]{1,3})"
_MEASURES = "小时|分钟|公斤|[个条件人位名元块天日秒周年笔张份台套次项只箱吨斤克米种家单间岁倍成颗批款步级]"
_TOKEN = re.compile(
    rf"""
    (?P<position>[第前]\s*{_SMALL}\s*[条个项页行步名位季]|^[ \t]*\d{{1,2}}(?:[.)][ ]|、)|Q[1-4](?!\d)|[一二三四1-4]季度
        |(?:周|星期|礼拜)[一二三四五六])
    |(?P<code>[A-Za-z]{{1,12}}-?\d+)
    |(?P<year>(?:19|20)\d\d)(?:\s*年\s*|[-/](?=\d\d?(?!\d)))
        (?:(?P<of_year>\d\d?(?=\s*月)|(?<=[-/])\d\d?)(?:(?:\s*月\s*|[-/])(?P<of_date>\d\d?)(?:\s*[日号]|(?<=[-/]\d)(?!\d)|(?<=[-/]\d\d))|\s*月)?)?
    |(?P<month>{_SMALL})\s*月(?:\s*(?P<of_month>{_SMALL})\s*[日号])?
    |(?P<mm>0\d|1[0-2])-(?P<dd>[0-3]\d)(?![\d-])
    |(?P<day>\d\d?)\s*[日号]
    |(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)
    |(?P<oclock>\d\d?|(?<=[午晚上晨]){_SMALL})\s*点(?:(?P<past>半|{_SMALL}(?=分))分?)?
    |(?P<arabic>(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+)?)\s?(?P<scale>[百千]?[万亿]|千(?![克米瓦])|百|[kKwW](?![A-Za-z]))?
        (?P<percent>%)?
    |(?P<per_hundred>百分之)?(?P<han>[{_HAN}]+(?:点[{_HAN}]+)?)(?P<measure>[多余来]?(?:{_MEASURES}))?
    """,
    re.VERBOSE | re.MULTILINE,
)
# 一 is mostly an article, as in 这是一条请假申请. After these words it is a count.
_COUNTS_ONE = re.compile("(?:只有|仅有?|共有?|剩下?|你有|[额存量数][为是有]?)$")
# As people say amounts, with the values that a reply or a sum would write for them.
_SPOKEN = {f"一(?:{_MEASURES})": "1", "半[天个年小]": "0.5"}
_AND_A_HALF = re.compile(rf"({_SMALL})\s*[天个年]半")
_DISCOUNT = re.compile(r"([1-9一二三四五六七八九])\.?([1-9一二三四五六七八九])?\s*折")
_LONGEST_NUMBER = 28  # digits that Decimal holds exactly; a longer run is a code


@dataclass(frozen=True)
class Figure:
    """An amount, or else facts about a date, a time or a code. One with neither is vague, as 上千件 is."""

    written: str
    value: Decimal | None = None
    facts: frozenset[str] = frozenset()
    step: Decimal = Decimal(0)  # how far it may have been rounded
    name: str = ""  # what it would be if its numeral ended a name, as in 张三

    @property
    def is_a_percentage(self) -> bool:
        return self.written.endswith("%") or self.written.startswith("百分之")


class Evidence:
    """The figures that may be repeated."""

    def __init__(self) -> None:
        self._values: set[Decimal] = set()
        self._shares: set[Decimal] = set()  # 0.13 for 13%
        self._facts: set[str] = set()
        self._text = ""
        self._unread: list[str] = []  # until a figure has to be borne out, which many replies never need

    def add(self, text: str) -> None:
        self._unread.append(text)

    def add_spoken(self, text: str) -> None:
        """A person's words, in which 一天 is a count, 八折 a factor and 下午两点 on the hour."""
        self.add(text)
        self._values |= {Decimal(value) for said, value in _SPOKEN.items() if re.search(said, text)}
        self._values |= {(numerals.whole(whole) or 0) + Decimal("0.5") for whole in _AND_A_HALF.findall(text)}
        for digits in _DISCOUNT.findall(text):
            share = Decimal("0." + "".join(str(numerals.whole(digit)) for digit in digits if digit))
            self._values |= {share, share * 10, share * 100}  # 0.85, 8.5 折, 85 折
        hours = [fact for figure in figures(text) if len(figure.facts) == 1 for fact in figure.facts]
        self._facts |= {f"time {fact.removeprefix('hour ')}:0" for fact in hours if fact.startswith("hour ")}

    def add_dates(self, text: str) -> None:
        self._facts |= {fact for figure in figures(text) for fact in figure.facts if not fact.startswith("code")}

    def lacks(self, text: str) -> list[str]:
        """The figures in `text` that nothing here bears out, as they were written."""
        return list(dict.fromkeys(figure.written for figure in figures(text) if not self._bears_out(figure)))

    def _read(self, text: str) -> None:
        self._text += "\n" + text
        for figure in figures(text):
            self._facts |= figure.facts
            if figure.value is not None:
                self._values.add(figure.value)
                if figure.is_a_percentage:
                    self._shares.add(figure.value / 100)
        self._values |= {Decimal(digits) for digits in re.findall(r"(?<=[A-Za-z])[0-9]{4,}", text)}  # PO20251101

    def _bears_out(self, figure: Figure) -> bool:
        while self._unread:
            self._read(self._unread.pop(0))
        if figure.facts:
            return figure.facts <= self._facts or self._is_a_column_of_a_date(figure)
        if figure.name and figure.name in self._text:
            return True
        if figure.value is None:
            return figure.written in self._text
        if (figure.value / 100 if figure.is_a_percentage else figure.value) in self._shares:
            return True
        scales = [1, 100] if figure.is_a_percentage else [1]  # the result may hold 0.25
        return any(abs(known * scale - figure.value) * 2 <= figure.step for known in self._values for scale in scales)

    def _is_a_column_of_a_date(self, figure: Figure) -> bool:
        """A result may give a year or a month as a plain number."""
        parts = [re.fullmatch(r"(?:year|month) (\d+)", fact) for fact in figure.facts - self._facts]
        return all(part and Decimal(part[1]) in self._values for part in parts)


def figures(text: str) -> Iterator[Figure]:
    text = text.translate(_NARROW)
    for token in _TOKEN.finditer(text):
        before = text[max(0, token.start() - 3) : token.start()]
        if token["arabic"]:
            yield _arabic(token, before)
        elif token["han"]:
            if figure := _chinese(token, before):
                yield figure
        elif not token["position"]:
            yield Figure(token[0].strip(), facts=frozenset(_facts(token)))


def _arabic(token: re.Match[str], before: str) -> Figure:
    digits = token["arabic"].replace(",", "")
    if len(digits) > _LONGEST_NUMBER:
        return Figure(digits, facts=frozenset({f"code {digits}"}))
    scale = numerals.whole(f"1{token['scale'] or ''}") or 1
    return _amount(token[0].strip(), Decimal(digits), scale, before)


def _chinese(token: re.Match[str], before: str) -> Figure | None:
    numeral, counted = token["han"], bool(token["measure"] or token["per_hundred"])
    value = numerals.parse("一百" if token["per_hundred"] and numeral == "百" else numeral)
    if numeral == "一" and not token["per_hundred"] and not _COUNTS_ONE.search(before):
        return None
    if not counted and (value is None or len(numeral) == 1 or before.endswith("双")):  # 千万别, 十分, 双十一
        return None
    if value is None:
        return Figure(token[0])
    if len(numeral) == 1:
        return Figure(token[0], Decimal(value), name=before[-1] + numeral if before.strip()[-1:].isalpha() else "")
    scale = {"万": 10**4, "亿": 10**8}.get(numeral[-1], 1)
    return _amount(token[0], Decimal(str(value)) / scale, scale, before)


def _amount(written: str, number: Decimal, scale: int, before: str) -> Figure:
    """12.3万 may stand for 123,456. 1万 may not stand for 14,000, unless it says 约."""
    _, digits, exponent = number.as_tuple()
    may_be_rounded = len(digits) > 1 or before.rstrip().endswith(("约", "近", "大概"))
    return Figure(written, number * scale, step=Decimal(scale).scaleb(int(exponent)) if may_be_rounded else Decimal(0))


def _facts(token: re.Match[str]) -> Iterator[str]:
    def number(*groups: str) -> int | None:
        written = next(filter(None, map(token.group, groups)), None)
        return None if written is None else 30 if written == "半" else numerals.whole(written)

    if token["code"]:
        yield f"code {token['code'].upper()}"
    year, month, day = number("year"), number("of_year", "month", "mm"), number("of_date", "of_month", "dd", "day")
    hour, minute = number("hour", "oclock"), number("minute", "past")
    for kind, value in (("year", year), ("month", month), ("day", day)):
        if value is not None:
            yield f"{kind} {value}"
    if month is not None and day is not None:
        yield f"date {month}-{day}"
    if hour is not None:
        yield f"hour {hour % 12}"
        if minute is not None:
            yield f"time {hour % 12}:{minute}"
