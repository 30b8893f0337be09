"""The buttons that a card may have, and their typed form: a button's label and the card's code."""

import re
import secrets
import unicodedata
from typing import NamedTuple

from adapters.im.base import Button

CONFIRM, CANCEL = Button("confirm", "确认"), Button("cancel", "取消")
AGREE, REFUSE = Button("agree", "同意"), Button("refuse", "拒绝")
RETRY, SKIP = Button("retry", "重试"), Button("skip", "跳过")
BUTTONS = {button.key: button for button in (CONFIRM, CANCEL, AGREE, REFUSE, RETRY, SKIP)}

_DIGITS, _LETTERS = "23456789", "ABCDEFGHJKMNPQRSTUVWXYZ"  # none that looks like another
_KEYS = {button.label: button.key for button in BUTTONS.values()}
_PRESS_LENGTH = 32
_TYPED = re.compile(rf"\s*({'|'.join(_KEYS)})[\s:]*([{_DIGITS}][{_LETTERS}][{_DIGITS}][{_LETTERS}])(?![0-9A-Z])")
_LEAD_IN = re.compile(r"(?:理由|原因|意见|备注)(?:是[:：]?|[:：\s]|$)|因为")
_DOUBT = re.compile(r"[?？吗么呢]\W*$|^(?:是什么|是啥|怎么|会怎)")
_PAUSES = " \t\n\u3000。.!！,，;；:："


class TypedPress(NamedTuple):
    key: str
    code: str
    remark: str = ""


def new_id() -> str:
    return f"xb_{secrets.token_hex(12)}"


def new_code() -> str:
    """Digits and letters alternate, so that no word, year or order number reads as a code."""
    return "".join(secrets.choice(alphabet) for alphabet in (_DIGITS, _LETTERS) * 2)


def typed_press(text: str) -> TypedPress | None:
    """The press, if `text` is a button's label and a code.

    A reason may follow 拒绝. A comment may follow 同意 only after a word such as 意见:
    同意 7K2Q 才怪 is no consent.
    """
    start = "".join(unicodedata.normalize("NFKC", char).upper()[:1] for char in text[:_PRESS_LENGTH])
    if not (typed := _TYPED.match(start)):
        return None
    key, rest = _KEYS[typed[1]], text[typed.end() :].strip(_PAUSES)
    lead_in = _LEAD_IN.match(rest)
    takes_it = key in (AGREE.key, REFUSE.key) if lead_in else key == REFUSE.key and not _DOUBT.search(rest)
    if rest and not takes_it:
        return None
    return TypedPress(key, typed[2], rest[lead_in.end() if lead_in else 0 :].strip(_PAUSES))


def typed_forms(keys: list[str], code: str) -> str:
    return "或".join(f"“{BUTTONS[key].label} {code}”" for key in keys)


def with_a_reason(code: str) -> str:
    return f"“{REFUSE.label} {code} 理由”"
