"""Invoices whose fields are named: 数电 XML, older XML, the XBRL of tickets, and an OFD's tags and metadata."""

from collections.abc import Iterable
from dataclasses import replace
from xml.etree.ElementTree import Element

from adapters.files.archives import parse_xml
from adapters.files.invoices import values
from adapters.files.invoices.model import Invoice, Kind, Source, combined
from adapters.files.invoices.qr import from_qr
from adapters.files.text import decoded

_RAILWAY, _AIR = "ElectronicInvoiceRailwayETicketNumber", "ElectronicInvoiceAirTransportReceiptNumber"
_NUMBER = ("InvoiceNumber", "EIid", "InvoiceNo", "NumberOfInvoice", _RAILWAY, _AIR, "发票号码")
_AMOUNT = ("TotalAmWithoutTax", "TaxExclusiveTotalAmount", "TotalAmountExcludingTax", "合计金额")
_TAX = ("TotalTaxAm", "TaxTotalAmount", "TotalTaxAmount", "合计税额")
_TOTAL = ("TotalTax-includedAmount", "TaxInclusiveTotalAmount", "TaxIncludedAmountInFigures")
_BUYER_ID = ("BuyerIdNum", "BuyerTaxID", "UnifiedSocialCreditCodeOfPurchaser", "购买方纳税人识别号")
_ROOTS = ("EInvoice", "eInvoice", "xbrl")


def from_xml(content: bytes) -> list[Invoice]:
    """An export may wrap several invoices in a root of its own."""
    root = parse_xml((decoded(content) or "").strip())
    wrapped = [each for each in root.iter() if each.tag in _ROOTS] if root.tag not in _ROOTS else []
    return [invoice for each in wrapped or [root] if (invoice := _from_element(each)).number]


def _from_element(root: Element) -> Invoice:
    invoice = from_fields(((each.tag, each.text or "") for each in root.iter()), Source.XML)
    kind = {"01": Kind.SPECIAL, "02": Kind.ORDINARY}.get(root.findtext(".//GeneralOrSpecialVAT/LabelCode", "").strip())
    return replace(
        invoice,
        kind=invoice.kind or kind,
        is_marked_red=root.findtext(".//InIssuType/LabelCode", "").strip() == "N",
        reverses=values.number(root.findtext(".//RedEInvoice/OriginalInvoiceCode", "")) or invoice.reverses,
    )


def from_fields(fields: Iterable[tuple[str, str]], source: Source) -> Invoice:
    texts: dict[str, list[str]] = {}
    for tag, text in fields:
        if text.strip():
            texts.setdefault(tag, []).append(text.strip())

    def first(*tags: str) -> str:
        return next((texts[tag][0] for tag in tags if tag in texts), "")

    invoice = Invoice(
        source,
        number=values.number(first(*_NUMBER)),
        code=values.code(first("InvoiceCode", "CodeOfInvoice", "发票代码")),
        issued=values.day(first("IssueTime", "IssueDate", "DateOfIssue", "开票日期")),
        seller=values.name(first("SellerName", "NameOfSeller", "IssueParty")),
        seller_tax_id=values.tax_id(first("SellerIdNum", "SellerTaxID", "销售方纳税人识别号")),
        buyer=values.name(first("BuyerName", "NameOfPurchaser")),
        buyer_tax_id=values.tax_id(first(*_BUYER_ID)),
        amount=values.money(first(*_AMOUNT)),
        tax=values.tax(first(*_TAX)),
        total=values.money(first(*_TOTAL)),
        total_in_words=values.in_words(first("TotalTax-includedAmountInChinese")),
        items=tuple(dict.fromkeys(map(values.name, texts.get("ItemName") or texts.get("Item", [])))),
        reverses=values.reversed_number(first("Remark", "Note")),
    )
    if _RAILWAY in texts:
        invoice = replace(
            invoice,
            kind=Kind.RAILWAY,
            tax=values.tax(first("TaxAmount")),
            total=values.money(first("Fare")),
            traveller=values.name(first("Name")),
            travel_day=values.day(first("TravelDate")),
        )
    elif _AIR in texts:
        fuel, fund, other = (
            values.money(first(tag) or "0") for tag in ("FuelSurcharge", "CivilAviationDevelopmentFund", "OtherTaxes")
        )
        invoice = replace(
            invoice,
            kind=Kind.AIR,
            amount=values.added(values.money(first("Fare")), fuel),
            tax=values.tax(first("VatTaxAmount")),
            other_charges=values.added(fund, other),
            total=values.money(first("TotalAmount")),
            traveller=values.name(first("PassengerName")),
            travel_day=values.day(first("CarrierDate")),
        )
    return combined(filter(None, [invoice, from_qr(first("GraphCode"))]))
