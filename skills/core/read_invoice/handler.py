from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from bot.sdk import Context, Result, SentInvoice, SkillError, escape, table

_UNREAD = "没读到"
_ONLY_READ = "以上是从文件里读到的，没有验真。"


def handle(ctx: Context) -> Result:
    if not (invoices := ctx.invoices()):
        ways = "PDF、OFD、XML、它们的压缩包，或者带二维码的照片都行"
        raise SkillError(f"我还没有收到读得出的发票。请直接发给我，{ways}。", "no_invoices")
    rows = [_row(number, invoice) for number, invoice in enumerate(invoices, start=1)]
    total, claimable = _sum(invoices), [invoice for invoice in invoices if not invoice.obstacles]
    unread = sum(invoice.total is None for invoice in invoices)
    summed = f" **{total:,}** 元" + (f"（不含没读到的 {unread} 张）" if unread else "")
    heading = f"读到 {len(invoices)} 张发票，价税合计{summed if unread < len(invoices) else '没有读到'}"
    flags = "\n".join(_flags(invoices))
    which = "" if len(claimable) == len(invoices) else f"其中 {len(claimable)} 张可以报，共 {_sum(claimable):,} 元。"
    next_step = f"{which}说“报销”，我来填单。" if claimable else ""
    columns = [label for label in rows[0] if label != "问题"]
    shown = table(columns, ([_cell(row[label]) for label in columns] for row in rows))
    message = "\n\n".join(filter(None, [f"{heading}：", shown, flags, _ONLY_READ + next_step]))
    data = {"count": len(rows), "价税合计": total, "可报销": _sum(claimable), "rows": rows}
    return Result(message, data, notice="\n\n".join(filter(None, [flags, _ONLY_READ])))


def _row(number: int, invoice: SentInvoice) -> dict[str, Any]:
    return {
        "序号": number,
        "发票号码": invoice.number or None,
        "开票日期": invoice.issued,
        "销售方": invoice.seller or None,
        "购买方": invoice.buyer or None,
        "金额": invoice.amount,
        "税额": invoice.tax,
        "价税合计": invoice.total,
        "问题": "；".join([*invoice.obstacles, *invoice.notes]),
    }


def _cell(value: object) -> str:
    return _UNREAD if value is None else f"{value:,}" if isinstance(value, Decimal) else str(value)


def _sum(invoices: Iterable[SentInvoice]) -> Decimal:
    return sum((invoice.total for invoice in invoices if invoice.total), Decimal("0.00"))


def _flags(invoices: list[SentInvoice]) -> list[str]:
    """A note that several invoices share is given once."""
    lines, noted = [], dict[str, list[str]]()
    for number, invoice in enumerate(invoices, start=1):
        if invoice.obstacles:
            lines.append(f"- 第{number}张**不能报**：{escape('；'.join(invoice.obstacles))}。")
        for note in invoice.notes:
            noted.setdefault(note, []).append(str(number))
    return lines + [f"- 第{'、'.join(numbers)}张：{escape(note)}。" for note, numbers in noted.items()]
