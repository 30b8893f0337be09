"""A card in DingTalk's two forms: an interactive card, and an action card whose buttons type the code."""

import json
from urllib.parse import quote

from adapters.im.base import Card
from adapters.im.dingtalk.api import DIALECT
from egress.im import inert
from egress.split import size

MOST_BUTTONS = 5  # an action card's limit; the interactive template states none

_VARIABLE_BYTES = 1000


def fits(card: Card) -> bool:
    return size(markdown(card)) <= _VARIABLE_BYTES and not any("\n" in value for _, value in card.fields)


def markdown(card: Card) -> str:
    lines = [f"**{inert(label)}**：{inert(value)}" for label, value in card.fields]
    if card.status:
        lines.append(f"**{card.status}**")
    elif card.is_question:
        lines.append(card.note)
    else:
        lines.append(f"{card.note}，也可以回复“{card.buttons[0].label} {card.code}”")
    return "\n\n".join(lines)


def variables(card: Card) -> dict[str, str]:
    """The `cardParamMap` of the built-in Markdown-and-buttons template. Every value must be a string."""
    buttons = [
        {"text": button.label, "id": button.key, "color": _colour(card, index), "request": True}
        for index, button in enumerate(card.buttons)
    ]
    return {
        "title": card.title,
        "markdown": markdown(card),
        "sys_full_json_obj": json.dumps({"msgButtons": buttons}, ensure_ascii=False),
    }


def _colour(card: Card, index: int) -> str:
    return "gray" if index and not card.is_question else "blue"


def action_text(card: Card) -> str:
    return f"### {inert(card.title)}\n\n" + markdown(card).replace("\n\n", DIALECT.line_break)


def action_buttons(card: Card) -> list[tuple[str, str]]:
    """Each button's label, and a link that makes the presser's own client send the typed form."""
    return [
        (button.label, "dtmd://dingtalkclient/sendMessage?content=" + quote(f"{button.label} {card.code}"))
        for button in card.buttons
    ]
