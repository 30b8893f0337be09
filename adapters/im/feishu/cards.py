"""A card with buttons, in Feishu's card JSON 2.0."""

from adapters.im.base import Button, Card, Chat
from egress import feishu
from egress.document import Line, Paragraph, Span
from egress.feishu import Element
from egress.im import inert
from egress.split import size

_FIELD_BYTES = 5000  # which fit a request however they are escaped


def fits(card: Card) -> bool:
    """A line break in a value could pass for another field."""
    return size("".join(_text(_fields(card)))) <= _FIELD_BYTES and not any("\n" in value for _, value in card.fields)


def drawn(card: Card, chat: Chat) -> Element:
    elements = [*map(feishu.markdown, _text(_fields(card)) + _text([_last_line(card)]))]
    if card.buttons:
        columns = [
            {"tag": "column", "width": "auto", "elements": [_button(button, card, chat, is_first=not index)]}
            for index, button in enumerate(card.buttons)
        ]
        elements.append({"tag": "column_set", "flex_mode": "flow", "columns": columns})
    title = inert(card.title)
    header = {"title": {"tag": "plain_text", "content": title}, "template": "grey" if card.status else "blue"}
    return feishu.frame(elements, title) | ({"header": header} if title else {})


def _fields(card: Card) -> list[Line]:
    return [[Span(label, bold=True), Span(f"：{value}")] for label, value in card.fields]


def _last_line(card: Card) -> Line:
    if card.status:
        return [Span(card.status, bold=True)]
    typed = f"也可以回复“{card.buttons[0].label} {card.code}”" if card.code and card.buttons else ""
    return [Span("，".join(filter(None, [card.note, typed])))]


def _text(lines: list[Line]) -> list[str]:
    return feishu.prose([Paragraph(lines)])


def _button(button: Button, card: Card, chat: Chat, is_first: bool) -> Element:
    value = {"card": card.id, "key": button.key, "group": chat.id if chat.is_group else ""}
    return {
        "tag": "button",
        "type": "primary" if is_first and not card.is_question else "default",
        "text": {"tag": "plain_text", "content": button.label},
        "behaviors": [{"type": "callback", "value": value}],
    }
