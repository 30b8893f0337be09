"""What a sample invoice says."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

_QR_KINDS = {"special": "31", "ordinary": "32", "older": "10", "railway": "51", "air": "61"}
_PLACES = "分角圆拾佰仟万拾佰仟亿"


@dataclass(frozen=True)
class Sample:
    """With negative figures and `reverses`, it is a red-letter invoice."""

    kind: Literal["special", "ordinary", "older", "railway", "air"] = "ordinary"
    number: str = "26000000000000000001"  # an older invoice uses its last eight digits
    issued: date = date(2026, 1, 5)
    seller: str = "示例酒店（上海）有限公司"
    seller_tax_id: str = "91310000MA0000002X"
    buyer: str = "示例科技有限公司"
    buyer_tax_id: str = "91310000MA0000001X"
    item: str = "*住宿服务*住宿费"
    amount: Decimal = Decimal("1000.00")
    tax: Decimal = Decimal("60.00")
    stated_total: Decimal | None = None  # for one that does not add up
    traveller: str = "张三"
    reverses: str = ""

    @property
    def code(self) -> str:
        return "000000000001" if self.kind == "older" else ""

    @property
    def printed_number(self) -> str:
        return self.number[-8:] if self.code else self.number

    @property
    def fund(self) -> Decimal:
        """民航发展基金, which is not taxed."""
        return Decimal("50.00" if self.kind == "air" else 0)

    @property
    def total(self) -> Decimal:
        return self.amount + self.tax + self.fund if self.stated_total is None else self.stated_total

    @property
    def total_in_words(self) -> str:
        digits = reversed(str(int(abs(self.total) * 100)))
        words = "".join(
            reversed(["零壹贰叁肆伍陆柒捌玖"[int(d)] + place for d, place in zip(digits, _PLACES, strict=False)])
        )
        words = re.sub("零+", "零", re.sub("零[分角拾佰仟]", "零", words))
        words = re.sub("零([圆万])", r"\1", words).replace("亿万", "亿").rstrip("零") or "零圆"
        return ("（负数）" if self.total < 0 else "") + words + ("" if words.endswith("分") else "整")

    @property
    def remark(self) -> str:
        return f"被红冲蓝字数电发票号码：{self.reverses}" if self.reverses else ""

    @property
    def qr(self) -> str:
        figure, check = (self.amount, "0" * 19 + "1") if self.code else (self.total, "")
        text = f"01,{_QR_KINDS[self.kind]},{self.code},{self.printed_number},{figure:.2f},{self.issued:%Y%m%d},{check},"
        crc = 0
        for byte in text.encode():
            crc ^= byte << 8
            for _ in range(8):
                crc = (crc << 1 ^ (0x8005 if crc & 0x8000 else 0)) & 0xFFFF
        return f"{text}{crc:04X}"
