"""What is printed where on a sample invoice. As on real ones, the form's labels are apart from their values."""

from typing import NamedTuple

from demo.invoices.sample import Sample
from demo.invoices.xmls import FUEL

WIDTH, HEIGHT = 600, 400  # points


class Run(NamedTuple):
    x: float
    y: float  # of its baseline, from the top
    text: str
    tag: str = ""  # what an OFD calls this value
    size: float = 9


def face(sample: Sample) -> tuple[list[Run], list[Run]]:
    """The labels, and the values."""
    labels, values = {"railway": _railway, "air": _air}.get(sample.kind, _vat)(sample)
    labels += [Run(430, 40, "发票号码："), Run(430, 56, "填开日期：" if sample.kind == "air" else "开票日期：")]
    values += [
        Run(478, 40.5, sample.printed_number, "InvoiceNo"),
        Run(478, 56.5, f"{sample.issued:%Y年%m月%d日}", "IssueDate"),
        Run(40, 312, sample.remark, "Note"),
        Run(250, 385, "示例，不是真实发票"),
    ]
    return labels, [run for run in values if run.text]


def _vat(sample: Sample) -> tuple[list[Run], list[Run]]:
    title = {"special": "电子发票（增值税专用发票）", "ordinary": "电子发票（普通发票）"}.get(
        sample.kind, "增值税电子普通发票"
    )
    labels = [Run(180, 45, title, size=18), Run(60, 165, "项目名称"), Run(410, 165, "金  额"), Run(540, 165, "税  额")]
    labels += [Run(60, 265, "合"), Run(105, 265, "计"), Run(45, 285, "价税合计（大写）"), Run(410, 285, "（小写）")]
    values = [
        Run(20, 180, sample.item, "Item"),
        Run(405, 180, f"{sample.amount:.2f}"),
        Run(535, 180, f"{sample.tax:.2f}" if sample.tax else "***"),
        Run(396, 265, "￥", "TaxExclusiveTotalAmount"),
        Run(405, 265, f"{sample.amount:.2f}", "TaxExclusiveTotalAmount"),
        Run(535, 265, f"￥{sample.tax:.2f}" if sample.tax else "***", "TaxTotalAmount"),
        Run(180, 285, sample.total_in_words),
        Run(450, 285, "￥", "TaxInclusiveTotalAmount"),
        Run(459, 285, f"{sample.total:.2f}", "TaxInclusiveTotalAmount"),
    ]
    if sample.code:
        labels.append(Run(430, 24, "发票代码："))
        values.append(Run(478, 24, sample.code, "InvoiceCode"))
    parties = [
        ("Buyer", "购买方信息", sample.buyer, sample.buyer_tax_id, (32, 110)),
        ("Seller", "销售方信息", sample.seller, sample.seller_tax_id, (32, 338) if sample.code else (318, 110)),
    ]
    for party, caption, name, tax_id, (x, y) in parties:
        naming, coding = (
            ("名        称：", "纳税人识别号：") if sample.code else ("名称：", "统一社会信用代码/纳税人识别号：")
        )
        labels += [Run(x - 16, y - 10 + 10 * at, char) for at, char in enumerate(caption)]
        labels += [Run(x, y, naming), Run(x, y + 24, coding)]
        values.append(Run(x + (68 if sample.code else 28), y - 0.5, name, f"{party}Name"))
        values.append(Run(x + 9 * len(coding), y + 24.5, tax_id, f"{party}TaxID"))
    return labels, values


def _railway(sample: Sample) -> tuple[list[Run], list[Run]]:
    labels = [Run(180, 45, "电子发票（铁路电子客票）", size=18), Run(40, 190, "票价：")]
    labels += [Run(40, 280, "购买方名称："), Run(320, 280, "统一社会信用代码：")]
    values = [Run(80, 130, "上海虹桥站"), Run(280, 130, "G2"), Run(440, 130, "北京南站")]
    values += [Run(40, 165, f"{sample.issued:%Y年%m月%d日}"), Run(140, 165, "09:00开"), Run(440, 165, "二等座")]
    values += [
        Run(70, 190, f"￥{sample.total:.2f}"),
        Run(40, 230, "0000001990****0000"),
        Run(150, 230, sample.traveller),
    ]
    return labels, [*values, Run(97, 280, sample.buyer), Run(404, 280, sample.buyer_tax_id)]


def _air(sample: Sample) -> tuple[list[Run], list[Run]]:
    figures = {"票价": sample.amount - FUEL, "燃油附加费": FUEL, "增值税税额": sample.tax, "民航发展基金": sample.fund}
    columns = list(enumerate((figures | {"其他税费": 0, "合计": sample.total}).items()))
    labels = [Run(110, 45, "电子发票（航空运输电子客票行程单）", size=17), Run(40, 115, "旅客姓名")]
    labels += [Run(40 + 90 * at, 190, heading) for at, (heading, _) in columns]
    labels += [
        Run(40, 255, "填开单位："),
        Run(40, 280, "购买方名称："),
        Run(300, 280, "统一社会信用代码/纳税人识别号："),
    ]
    values = [Run(40 + 90 * at, 206, f"CNY {figure:.2f}") for at, (_, figure) in columns]
    values += [Run(40, 131, sample.traveller), Run(88, 255, sample.seller), Run(97, 280, sample.buyer)]
    return labels, [*values, Run(445, 280, sample.buyer_tax_id)]
