"""An invoice's QR code, which names neither party nor the tax."""

from adapters.files.invoices import values
from adapters.files.invoices.model import Invoice, Kind, Source

_WITH_TAX = {"31": Kind.SPECIAL, "32": Kind.ORDINARY, "51": Kind.RAILWAY, "61": Kind.AIR}
_BEFORE_TAX = {"01": Kind.SPECIAL, "04": Kind.ORDINARY, "10": Kind.ORDINARY}


def from_qr(text: str) -> Invoice | None:
    """Its checksum is not tested, since issuers compute it differently. Of an unknown kind, the figure is left out."""
    parts = [part.strip() for part in text.split(",")]
    if len(parts) < 6 or parts[0] != "01" or not values.number(parts[3]):
        return None
    _, kind, code, number, figure, issued = parts[:6]
    return Invoice(
        Source.QR,
        kind=(_WITH_TAX | _BEFORE_TAX).get(kind),
        number=values.number(number),
        code=values.code(code),
        issued=values.day(issued),
        amount=values.money(figure) if kind in _BEFORE_TAX else None,
        total=values.money(figure) if kind in _WITH_TAX else None,
    )
