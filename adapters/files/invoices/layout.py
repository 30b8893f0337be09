"""Invoices from text on a page. Labels and values are drawn apart, in any order, so they are paired by position."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from adapters.files.invoices import values
from adapters.files.invoices.model import Invoice, Kind, Source
from adapters.files.printed import Phrase

_MONEY = r"-?¥?-?[\d,]+\.\d\d"
_DAY = r"20\d\d[年/-]\d\d?[月/-]\d\d?"
_NUMBER = r"(?<![电字数原正])发票号码:?(\d{20}|\d{8})(?!\d)"  # not the one that a remark speaks of
_ISSUED = rf"(?:开票|填开)日期:?({_DAY})"
_NAME = r"(?:^|(?<=^[购买销售方信息]))名称:"  # a character of the upright caption beside it may run into it
_TAX_ID = r"(?:统一社会信用代码/?)?纳税人识别号:?|统一社会信用代码:"
_NEAR = 7  # how far a value may stand from its label, in characters


@dataclass(frozen=True)
class _Line:
    """A phrase and those to its right, as one text with no spaces."""

    phrases: list[Phrase]
    texts: list[str]

    @property
    def first(self) -> Phrase:
        return self.phrases[0]


@dataclass(frozen=True)
class _Label:
    line: _Line
    found: re.Match[str]

    @property
    def value(self) -> str:
        """What follows it, as written, up to the end of a phrase."""
        skip, before = self.found.end(), self.line.first
        for phrase, text in zip(self.line.phrases, self.line.texts, strict=True):
            if skip < len(text):
                if not skip and phrase.left - before.right > _NEAR * before.size:
                    break
                start = next(at for at in range(len(phrase.text) + 1) if len(values.folded(phrase.text[:at])) >= skip)
                value = re.split(r"[销售方]? ?名 *称 *[:：]|统一社会|纳税人识", phrase.text[start:])[0].strip()
                return value if len(value) > 1 and not re.search("[:：]", value) else ""
            skip, before = skip - len(text), phrase
        return ""


class _Page:
    def __init__(self, phrases: list[Phrase]) -> None:
        self.phrases = sorted(phrases, key=lambda phrase: phrase.middle)
        texts = {id(phrase): values.folded(phrase.text) for phrase in phrases}
        middles = [phrase.middle for phrase in self.phrases]
        self._lines = []
        for phrase in self.phrases:
            band = self.phrases[bisect_left(middles, phrase.top - 1) : bisect_left(middles, phrase.bottom + 1)]
            after = [each for each in band if each.left > phrase.left and each.is_level_with(phrase)]
            line = [phrase, *sorted(after, key=lambda each: each.left)[:30]]
            self._lines.append(_Line(line, [texts[id(each)] for each in line]))

    def labels(self, pattern: str) -> Iterator[_Label]:
        """From the top down, each match that begins in the first phrase of a line."""
        for line in self._lines:
            if (found := re.search(pattern, "".join(line.texts))) and found.start() < len(line.texts[0]):
                yield _Label(line, found)

    def text(self, pattern: str, group: int = 1) -> str:
        return next((label.found[group] or "" for label in self.labels(pattern)), "")

    def value(self, pattern: str) -> str:
        return next((label.value for label in self.labels(pattern)), "")

    def under(self, heading: str) -> str:
        """What stands in the column of this heading, on the next line."""
        for head in (phrase for phrase in self.phrases if values.folded(phrase.text) == heading):
            for each in self.phrases:
                if (
                    0.6 < (each.middle - head.middle) / head.size < 3
                    and each.left < head.right
                    and each.right > head.left
                ):
                    return each.text
        return ""


def from_layout(phrases: list[Phrase], source: Source) -> list[Invoice]:
    """People print two invoices on a sheet. One above the other, they are read; side by side, they are left."""
    page = _Page(phrases)
    numbers = [label.line.first for label in page.labels(_NUMBER)]
    if len(numbers) < 2 or len(list(page.labels(_ISSUED))) < 2:
        pages = [page]
    elif any(lower.top - upper.top < 10 * upper.size for upper, lower in pairwise(numbers)):
        pages = []
    else:
        cuts = [float("-inf"), *(each.top - 3 * each.size for each in numbers[1:]), float("inf")]
        pages = [_Page([each for each in phrases if top <= each.middle < end]) for top, end in pairwise(cuts)]
    return [_invoice(each, source) for each in pages]


def _invoice(page: _Page, source: Source) -> Invoice:
    sums = rf"(?<!税)合计({_MONEY})({_MONEY}|¥?\*+)?"
    invoice = Invoice(
        source,
        kind=values.kind(page.text(r"(铁路电子客票|航空运输电子客票|专用发票|普通发票)")),
        number=page.text(_NUMBER),
        code=page.text(r"(?<![电字数原正])发票代码:?(\d{12}|\d{10})(?!\d)"),
        issued=values.day(page.text(_ISSUED)),
        amount=values.money(page.text(sums)),
        tax=values.tax(page.text(sums, 2)),
        total=values.money(page.text(rf"小写\)?:?({_MONEY})")),
        total_in_words=values.in_words(
            page.text(rf"大写\)?[^(负\u4e00-\u9fff]{{0,2}}((?:\(负数\)|负)?[{values.CAPITALS}]+)")
        ),
        items=tuple(dict.fromkeys(values.name(each.line.first.text) for each in page.labels(r"^\*[\u4e00-\u9fff]+\*"))),
        reverses=values.reversed_number(page.text(r"((?:被红冲|对应正数).*)")),
    )
    if invoice.kind is Kind.RAILWAY:
        invoice = replace(
            invoice,
            total=values.money(page.text(rf"(?:票价|退票费|改签费):?({_MONEY})")),
            traveller=values.name(page.value(r"\d{6,10}\*{4,8}\d{3}[\dX]")),
            travel_day=values.day(page.text(rf"({_DAY})日\d\d:\d\d开")),
        )
    elif invoice.kind is Kind.AIR:
        invoice = _with_air_figures(invoice, page)
    return _with_parties(invoice, page)


def _with_air_figures(invoice: Invoice, page: _Page) -> Invoice:
    def figure(heading: str) -> Decimal | None:
        return values.money(page.under(heading))

    return replace(
        invoice,
        amount=values.added(figure("票价"), figure("燃油附加费")),
        tax=figure("增值税税额"),
        other_charges=values.added(figure("民航发展基金"), figure("其他税费")),
        total=figure("合计"),
        traveller=values.name(page.under("旅客姓名")),
    )


def _with_parties(invoice: Invoice, page: _Page) -> Invoice:
    """Both parties' label is 名称. The buyer is on the left or, on older invoices, above."""
    names, ids = list(page.labels(_NAME)), list(page.labels(_TAX_ID))
    if len(names) != 2:
        return replace(
            invoice,
            buyer=values.name(page.value("购买方名称:")),
            buyer_tax_id=values.tax_id(ids[0].value)
            if len(ids) == 1 and invoice.kind in (Kind.RAILWAY, Kind.AIR)
            else "",
            seller=values.name(page.value("(?:销售方名称|填开单位):")),
        )
    if abs(names[0].line.first.middle - names[1].line.first.middle) < 2 * names[0].line.first.size:
        names.sort(key=lambda label: label.line.first.left)

    def id_under(label: _Label) -> str:
        name = label.line.first
        near = (each for each in ids if abs(each.line.first.left - name.left) < 4 * name.size)
        return next(
            (values.tax_id(each.value) for each in near if 0 < each.line.first.top - name.top < 5 * name.size), ""
        )

    buyer, seller = names
    return replace(
        invoice,
        buyer=values.name(buyer.value),
        buyer_tax_id=id_under(buyer),
        seller=values.name(seller.value),
        seller_tax_id=id_under(seller),
    )
