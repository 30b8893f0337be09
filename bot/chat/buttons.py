"""The buttons that a card may have, and their typed form: a button's label and the card's code."""

import re
import secrets
import unicodedata

from adapters.im.base import Button

CONFIRM, CANCEL = Button("confirm", "确认"), Button("cancel", "取消")
AGREE, REFUSE = Button("agree", "同意"), Button("refuse", "拒绝")
RETRY, SKIP = Button("retry", "重试"), Button("skip", "跳过")
BUTTONS = {button.key: button for button in (CONFIRM, CANCEL, AGREE, REFUSE, RETRY, SKIP)}

_DIGITS, _LETTERS = "23456789", "ABCDEFGHJKMNPQRSTUVWXYZ"  # none that looks like another
_KEYS = {button.label: button.key for button in BUTTONS.values()}
_TYPED = re.compile(rf"\s*({'|'.join(_KEYS)})[\s:]*([{_DIGITS}][{_LETTERS}][{_DIGITS}][{_LETTERS}])[\s。.!]*")


def new_id() -> str:
    return f"xb_{secrets.token_hex(12)}"


def new_code() -> str:
    """Digits and letters alternate, so that no word, year or order number reads as a code."""
    return "".join(secrets.choice(alphabet) for alphabet in (_DIGITS, _LETTERS) * 2)


def typed_press(text: str) -> tuple[str, str] | None:
    """The button's key and the code, if `text` is a button's label and a code, and nothing else."""
    typed = _TYPED.fullmatch(unicodedata.normalize("NFKC", text).upper()) if len(text) < 32 else None
    return (_KEYS[typed[1]], typed[2]) if typed else None


def typed_forms(keys: list[str], code: str) -> str:
    return "或".join(f"“{BUTTONS[key].label} {code}”" for key in keys)
