"""What OCR or a vision model saw in a picture, kept only as far as something else bears it out."""

from collections.abc import Mapping
from dataclasses import replace

from adapters.files.invoices import values
from adapters.files.invoices.model import Invoice, Source, combined, distinct


def from_labels(seen: Mapping[str, object]) -> Invoice:
    """From a model's copy of the printed values, by their Chinese labels."""

    def text(label: str) -> str:
        return str(value) if isinstance(value := seen.get(label), str | int | float) else ""

    return Invoice(
        Source.PICTURE,
        kind=values.kind(text("票种")),
        number=values.number(text("发票号码")),
        code=values.code(text("发票代码")),
        issued=values.day(text("开票日期")),
        seller=values.name(text("销售方")),
        buyer=values.name(text("购买方")),
        amount=values.money(text("金额")),
        tax=values.tax(text("税额")),
        total=values.money(text("价税合计")),
        total_in_words=values.in_words(text("大写")),
        items=tuple(filter(None, [values.name(text("项目"))])),
        reverses=values.reversed_number(text("备注")),
    )


def reconciled(codes: list[Invoice], printed: list[Invoice]) -> list[Invoice]:
    """The invoices on one page or picture, from its QR codes and from its text."""
    if len(codes) == len(printed) == 1 and not _is_another(printed[0], codes[0]):
        return [combined([*codes, _corroborated(printed[0], codes)])]
    found = [each for each in printed if each.number and (each.issued or each.total is not None)]
    if len(codes) >= len(found):  # a recognised number that no code has is a misreading, and no further invoice
        found = [each for each in found if each.source is not Source.PICTURE or each.key in {c.key for c in codes}]
    return distinct([*codes, *(_corroborated(each, codes) for each in found)])


def _is_another(printed: Invoice, code: Invoice) -> bool:
    """A photo may show one invoice's code and the next one's text. A digit or two apart is a misreading."""
    differing = sum(ours != theirs for ours, theirs in zip(printed.number, code.number, strict=False))
    return printed.source is Source.PICTURE and differing > 2


def _corroborated(invoice: Invoice, codes: list[Invoice]) -> Invoice:
    """A recognised figure is kept only if another bears it out: the sum, the total in words, or the QR code."""
    if invoice.source is not Source.PICTURE:
        return invoice
    code = next((each for each in codes if each.key == invoice.key or len(codes) == 1), Invoice(Source.QR))
    total = invoice.total if code.total is None else code.total
    added = values.added(invoice.amount, invoice.tax, *filter(None, [invoice.other_charges]))
    if total is not None and added == total and code.amount in (None, invoice.amount):
        return replace(invoice, total=total, total_in_words=None)
    kept = total if total == invoice.total_in_words else None
    return replace(invoice, amount=None, tax=None, other_charges=None, total=kept, total_in_words=None)
