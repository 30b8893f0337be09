"""The confirm card, drawn by code from its action row, and the typed form of its buttons."""

import math
import re
import secrets
import unicodedata

from adapters.im.base import Button, Card
from bot.store.database import Row

CONFIRM, CANCEL = Button("confirm", "确认"), Button("cancel", "取消")

_DIGITS, _LETTERS = "23456789", "ABCDEFGHJKMNPQRSTUVWXYZ"  # none that looks like another
_KEYS = {button.label: button.key for button in (CONFIRM, CANCEL)}
_TYPED = re.compile(rf"\s*({'|'.join(_KEYS)})[\s:]*([{_DIGITS}][{_LETTERS}][{_DIGITS}][{_LETTERS}])[\s。.!]*")


def new_code() -> str:
    """Digits and letters alternate, so that no word, year or order number reads as a code."""
    return "".join(secrets.choice(alphabet) for alphabet in (_DIGITS, _LETTERS) * 2)


def typed_press(text: str) -> tuple[str, str] | None:
    """The button's key and the code, if `text` is a button's label and a code, and nothing else."""
    typed = _TYPED.fullmatch(unicodedata.normalize("NFKC", text).upper()) if len(text) < 32 else None
    return (_KEYS[typed[1]], typed[2]) if typed else None


def open_card(action: Row) -> Card:
    minutes = math.ceil(round(action.expires_at - action.created_at) / 60)
    return Card(action.card_id, action.title, action.fields, f"{minutes} 分钟内有效", action.code, [CONFIRM, CANCEL])


def settled_card(action: Row, status: str) -> Card:
    return Card(action.card_id, action.title, action.fields, status=status)
