"""Invoices for a visitor to claim, who has none made out to the demo company."""

import secrets
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from demo.invoices.sample import Sample
from demo.invoices.xmls import xml


def of_a_trip(traveller: str, today: date) -> dict[str, bytes]:
    """By file name. The numbers are new each time, since an invoice can be claimed only once."""
    hotel = Sample(issued=today - timedelta(days=2), amount=Decimal("400.00"), tax=Decimal("24.00"))
    train = replace(hotel, kind="railway", seller="示例铁路有限公司", traveller=traveller)
    train = replace(train, amount=Decimal("100.00"), tax=Decimal("9.00"))
    samples = {"住宿发票.xml": hotel, "火车票.xml": train}
    return {name: xml(replace(each, number=f"26{secrets.randbelow(10**18):018}")) for name, each in samples.items()}
