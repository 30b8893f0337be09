"""A card as WeCom's `template_card`. Clients may clip text past the advised lengths, so those are our limits."""

from typing import Any

from adapters.im.base import Card

_ROWS, _TITLE, _LABEL, _VALUE = 6, 36, 5, 30


def fits(card: Card) -> bool:
    rows_fit = all(len(label) <= _LABEL and len(value) <= _VALUE and "\n" not in value for label, value in card.fields)
    return rows_fit and len(card.fields) <= _ROWS and len(card.title) <= _TITLE


def template(card: Card) -> dict[str, Any]:
    content = {
        "card_type": "button_interaction",
        "task_id": card.id,
        "main_title": {"title": card.title[:_TITLE], "desc": card.note},
        "horizontal_content_list": [{"keyname": label, "value": value} for label, value in card.fields],
        "button_list": [
            {"text": button.label, "key": button.key, "style": 2 if index else 1}
            for index, button in enumerate(card.buttons)
        ],
    }
    if card.code:
        content["sub_title_text"] = f"也可以回复“{card.buttons[0].label} {card.code}”"
    return content
