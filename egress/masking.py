"""Hiding the middle of id-card and bank numbers, and of nothing that only looks like one."""

import re

_NUMBER = re.compile(
    r"(?<![0-9A-Za-z])(?<![0-9]\.)"
    r"(?:\d{4}([ -])\d{4}\1\d{4}\1\d{4}(?:\1\d{1,3})?|\d{6}([ -])\d{8}\2\d{3}[\dXx]|\d{17}[Xx]|\d{12,25})"
    r"(?![0-9A-Za-z]|\.[0-9])"
)
_PROVINCE = "(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])"
_ID_CARD = re.compile(_PROVINCE + r"\d{4}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{3}[\dXx]")
_UNIONPAY = re.compile(r"62\d{14,17}")
_OTHER_CARD = re.compile(r"(?:35|4\d|5[1-5]|60|95)\d{14}(?:\d{3})?")
_LABEL = re.compile(
    r"(?P<personal>身份证|证件|银行卡|卡号|[账帐][号户]|工资卡|信用卡)|单号|订单|单据|流水|发票|合同|物料|批次|条码|快递|运单"
)
_LABEL_REACH = 12  # characters before the number
_CLAUSE_END = re.compile(r"[，。；,;\n]|\d{4}")
_SHOWN = 4  # digits at each end


def masked(text: str, label: str = "") -> str:
    """As long as `text`. `label` names what it holds, as a column's heading does."""

    def hide(match: re.Match[str]) -> str:
        number = match[0]
        before = _CLAUSE_END.split(text[max(0, match.start() - _LABEL_REACH) : match.start()])[-1]
        if not _is_personal(re.sub("[ -]", "", number), f"{label[-_LABEL_REACH:]} {before}"):
            return number
        return number[:_SHOWN] + re.sub(r"\d", "*", number[_SHOWN:-_SHOWN]) + number[-_SHOWN:]

    return _NUMBER.sub(hide, text)


def _is_personal(digits: str, context: str) -> bool:
    """The nearest label decides, and the number's shape where there is none. No label saves a true id-card number."""
    labels = list(_LABEL.finditer(context))
    if _ID_CARD.fullmatch(digits) and (not labels or _passes_id_check(digits)):
        return True
    if labels:
        return bool(labels[-1]["personal"])
    return bool(_UNIONPAY.fullmatch(digits) or (_OTHER_CARD.fullmatch(digits) and _passes_luhn(digits)))


def _passes_id_check(digits: str) -> bool:
    """ISO 7064 MOD 11-2."""
    values = [10 if digit in "Xx" else int(digit) for digit in reversed(digits)]
    return sum(value << place for place, value in enumerate(values)) % 11 == 1


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) << place % 2, 10)) for place, digit in enumerate(reversed(digits))) % 10 == 0
