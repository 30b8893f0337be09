"""A sample invoice as XML: 数电, the older kind, or a ticket's XBRL."""

from collections.abc import Mapping
from decimal import Decimal
from xml.sax.saxutils import escape

from demo.invoices.sample import Sample

FUEL = Decimal("20.00")  # the part of an air ticket's amount that is its fuel surcharge


def xml(sample: Sample) -> bytes:
    if sample.kind in ("railway", "air"):
        prefix, fields = ("rai", _railway(sample)) if sample.kind == "railway" else ("atr", _air(sample))
        body = elements({f"{prefix}:{tag}": value for tag, value in fields.items()})
        text = f'<xbrl xmlns="http://www.xbrl.org/2003/instance" xmlns:{prefix}="urn:example:{prefix}">{body}</xbrl>'
    else:
        text = elements({"eInvoice": _older(sample)} if sample.code else {"EInvoice": _digital(sample)})
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}'.encode()


def elements(tree: Mapping[str, object]) -> str:
    return "".join(
        f"<{tag}>{elements(value) if isinstance(value, Mapping) else escape(str(value))}</{tag}>"
        for tag, value in tree.items()
    )


def _digital(sample: Sample) -> dict[str, object]:
    labels = {
        "InIssuType": {"LabelCode": "N" if sample.reverses else "Y"},
        "GeneralOrSpecialVAT": {"LabelCode": "01" if sample.kind == "special" else "02"},
    }
    return {
        "Header": {"EIid": sample.number, "InherentLabel": labels},
        "EInvoiceData": {
            "SellerInformation": {"SellerIdNum": sample.seller_tax_id, "SellerName": sample.seller},
            "BuyerInformation": {"BuyerIdNum": sample.buyer_tax_id, "BuyerName": sample.buyer},
            "BasicInformation": {
                "TotalAmWithoutTax": sample.amount,
                "TotalTaxAm": sample.tax,
                "TotalTax-includedAmount": sample.total,
                "TotalTax-includedAmountInChinese": sample.total_in_words,
            },
            "IssuItemInformation": {"ItemName": sample.item, "Amount": sample.amount, "ComTaxAm": sample.tax},
            "RedEInvoice": {"OriginalInvoiceCode": sample.reverses},
        },
        "TaxSupervisionInfo": {"InvoiceNumber": sample.number, "IssueTime": f"{sample.issued} 09:30:00"},
    }


def _older(sample: Sample) -> dict[str, object]:
    return {
        "InvoiceCode": sample.code,
        "InvoiceNo": sample.printed_number,
        "IssueDate": f"{sample.issued:%Y年%m月%d日}",
        "Buyer": {"BuyerName": sample.buyer, "BuyerTaxID": sample.buyer_tax_id},
        "Seller": {"SellerName": sample.seller, "SellerTaxID": sample.seller_tax_id},
        "TaxExclusiveTotalAmount": sample.amount,
        "TaxTotalAmount": sample.tax,
        "TaxInclusiveTotalAmount": sample.total,
        "GraphCode": sample.qr,
    }


def _railway(sample: Sample) -> dict[str, object]:
    return {
        "ElectronicInvoiceRailwayETicketNumber": sample.number,
        "DateOfIssue": sample.issued,
        "IssueParty": sample.seller,
        "Name": sample.traveller,
        "TravelDate": sample.issued,
        "Fare": sample.total,
        "TotalAmountExcludingTax": sample.amount,
        "TaxAmount": sample.tax,
        "NameOfPurchaser": sample.buyer,
        "UnifiedSocialCreditCodeOfPurchaser": sample.buyer_tax_id,
    }


def _air(sample: Sample) -> dict[str, object]:
    return {
        "ElectronicInvoiceAirTransportReceiptNumber": sample.number,
        "IssueDate": sample.issued,
        "NameOfSeller": sample.seller,
        "PassengerName": sample.traveller,
        "CarrierDate": sample.issued,
        "Fare": sample.amount - FUEL,
        "FuelSurcharge": FUEL,
        "VatTaxAmount": sample.tax,
        "CivilAviationDevelopmentFund": sample.fund,
        "OtherTaxes": "0.00",
        "TotalAmount": sample.total,
        "NameOfPurchaser": sample.buyer,
        "UnifiedSocialCreditCodeOfPurchaser": sample.buyer_tax_id,
    }
