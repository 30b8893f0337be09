"""An invoice as it was read. What could not be read is empty: no figure is worked out from the others."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from datetime import date
from decimal import Decimal
from enum import IntEnum, StrEnum

from adapters.files.problems import Problem

LABELS = {
    "number": "发票号码",
    "issued": "开票日期",
    "seller": "销售方",
    "buyer": "购买方",
    "amount": "金额",
    "tax": "税额",
    "total": "价税合计",
}
_MUST_AGREE = ("number", "issued", "amount", "tax", "total")


class Kind(StrEnum):
    SPECIAL = "增值税专用发票"
    ORDINARY = "普通发票"
    RAILWAY = "铁路电子客票"
    AIR = "航空运输电子客票行程单"


class Source(IntEnum):
    """Where fields come from. A lower one is believed before a higher."""

    XML = 1
    OFD = 2  # its tags and metadata
    QR = 3
    TEXT = 4  # paired with its labels by position
    PICTURE = 5  # recognised, so any character may be wrong


@dataclass(frozen=True)
class Invoice:
    source: Source  # the best that it has
    kind: Kind | None = None
    number: str = ""
    code: str = ""  # only older invoices have one
    issued: date | None = None
    seller: str = ""
    seller_tax_id: str = ""
    buyer: str = ""
    buyer_tax_id: str = ""
    amount: Decimal | None = None  # before tax
    tax: Decimal | None = None
    total: Decimal | None = None
    total_in_words: Decimal | None = None  # 大写
    other_charges: Decimal | None = None  # of an air ticket: in its total, but in neither amount nor tax
    items: tuple[str, ...] = ()  # such as *住宿服务*住宿费
    traveller: str = ""
    travel_day: date | None = None
    is_marked_red: bool = False
    reverses: str = ""  # the number of the invoice that a red-letter one cancels
    files: tuple[str, ...] = ()  # the names that it came under; inside a ZIP, 发票.zip/住宿.pdf
    conflicts: tuple[str, ...] = ()  # the labels of the fields on which its sources differ
    recognised: tuple[str, ...] = ()  # the labels of the names that only a picture gave, where a code gave the rest

    @property
    def key(self) -> str:
        """What makes it the same invoice in any format, or "" if that was not read."""
        if len(self.number) == 20:
            return self.number
        return f"{self.code}-{self.number}" if self.code and self.number else ""

    @property
    def is_red(self) -> bool:
        return self.is_marked_red or bool(self.reverses) or any(each and each < 0 for each in (self.amount, self.total))

    @property
    def missing(self) -> list[str]:
        """The Chinese labels of the main fields that could not be read."""
        unread = [label for name, label in LABELS.items() if getattr(self, name) in (None, "")]
        return ["发票代码", *unread] if self.number and not self.key else unread

    @property
    def disagreements(self) -> list[str]:
        """Sentences, in Chinese, on whatever does not agree within it."""
        doubts = [f"{label}在文件的不同地方不一致" for label in self.conflicts]
        if self.amount is not None and self.tax is not None and self.total is not None:
            added = self.amount + self.tax + (self.other_charges or 0)
            if added != self.total and (self.kind is not Kind.AIR or self.other_charges is not None):
                doubts.append(f"各项相加是 {added:,} 元，价税合计却是 {self.total:,} 元")
        if self.total is not None and self.total_in_words not in (None, self.total):
            doubts.append(f"大写是 {self.total_in_words:,} 元，小写却是 {self.total:,} 元")
        return doubts

    @property
    def doubts(self) -> list[str]:
        """Those, and what may have been misread."""
        doubts = self.disagreements
        if self.source is Source.PICTURE:
            doubts.append("内容是从图片上识别的，请核对号码和金额")
        elif self.recognised:
            doubts.append(f"{'、'.join(self.recognised)}是从图片上识别的，可能有错字")
        return doubts


@dataclass(frozen=True)
class Reading:
    invoices: list[Invoice]  # never empty, and each once
    gaps: list[Problem]  # each file of a ZIP, or page of a PDF, that gave none


def combined(readings: Iterable[Invoice]) -> Invoice:
    """One invoice from several readings of it. Each field comes from the best source that has it."""
    best, *others = sorted(readings, key=lambda reading: reading.source)
    for other in others:
        differing = [
            LABELS[name]
            for name in _MUST_AGREE
            if other.source is not Source.PICTURE and len({getattr(best, name), getattr(other, name)} - {None, ""}) > 1
        ]
        recognised = [
            LABELS[name]
            for name in ("seller", "buyer")
            if getattr(other, name) and not getattr(best, name)
            if other.source is Source.PICTURE or LABELS[name] in other.recognised
        ]
        labels = (*best.recognised, *recognised)
        best = replace(
            best,
            **{each.name: getattr(other, each.name) for each in fields(best) if _is_empty(getattr(best, each.name))},
        )
        best = replace(
            best,
            files=tuple(dict.fromkeys([*best.files, *other.files])),
            conflicts=tuple(dict.fromkeys([*best.conflicts, *other.conflicts, *differing])),
            recognised=labels,
        )
    return best


def _is_empty(value: object) -> bool:
    return not value and not isinstance(value, Decimal)  # a tax of nothing was read


def distinct(invoices: Iterable[Invoice]) -> list[Invoice]:
    """Each invoice once: sellers send the same one as XML, OFD and PDF."""
    alike: dict[str | int, list[Invoice]] = {}
    for at, invoice in enumerate(invoices):
        alike.setdefault(invoice.key or at, []).append(invoice)
    return [combined(readings) for readings in alike.values()]
