"""A card as WeCom's `template_card`. Clients may clip text past the advised lengths, so those are our limits."""

from typing import Any, NamedTuple

from adapters.im.base import Card
from egress.im import inert


class Lengths(NamedTuple):
    title: int
    value: int


APP, BOT = Lengths(title=36, value=30), Lengths(title=26, value=26)

_ROWS, _LABEL = 6, 5


def fits(card: Card, lengths: Lengths) -> bool:
    rows = (len(label) <= _LABEL and len(value) <= lengths.value and "\n" not in value for label, value in card.fields)
    return all(rows) and len(card.fields) <= _ROWS and len(card.title) <= lengths.title


def template(card: Card, lengths: Lengths) -> dict[str, Any]:
    buttons = [
        {"text": button.label, "key": button.key, "style": 2 if index or card.is_question else 1}
        for index, button in enumerate(card.buttons)
    ]
    content = {"card_type": "button_interaction", **_face(card, card.note, lengths), "button_list": buttons}
    if card.code:
        content["sub_title_text"] = f"也可以回复“{card.buttons[0].label} {card.code}”"
    return content


def notice(card: Card) -> dict[str, Any]:
    """A smart bot's card without its buttons. This type must lead somewhere."""
    action = {"type": 1, "url": "https://work.weixin.qq.com"}
    return {"card_type": "text_notice", **_face(card, card.status, BOT), "card_action": action}


def as_text(card: Card) -> str:
    return "\n\n".join([f"**{inert(card.title)}**", *_rows(card), _how(card, "请 @我 回复")])


def as_plain_text(card: Card) -> str:
    return "\n".join([inert(card.title), *_rows(card), _how(card, "请回复")])


def _rows(card: Card) -> list[str]:
    return [f"{inert(label)}：{inert(value)}" for label, value in card.fields]


def _how(card: Card, please_reply: str) -> str:
    if card.is_question:
        return f"{please_reply}序号。"
    typed = "或".join(f"“{button.label} {card.code}”" for button in card.buttons)
    return f"{card.note}，{please_reply}{typed}。"


def _face(card: Card, note: str, lengths: Lengths) -> dict[str, Any]:
    return {
        "task_id": card.id,
        "main_title": {"title": card.title[: lengths.title], "desc": note},
        "horizontal_content_list": [{"keyname": label, "value": value} for label, value in card.fields],
    }
