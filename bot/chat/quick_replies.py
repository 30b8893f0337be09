"""A question's options as buttons. A press only says the option's words, so it can confirm nothing."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

import egress
from adapters.im.base import Button, Card, Event
from bot.store.database import Reader
from bot.store.tables import CARD, InboxMessage, OutboxMessage, inbox, outbox
from egress.compose import escape
from egress.im import inert
from egress.masking import masked

_ID_PREFIX = "xq_"
_LONGEST_QUESTION, _MOST_OPTIONS, _LONGEST_LABEL = 36, 6, 10  # WeCom's limits; a channel may have tighter ones
_MOVES_ON = ("text", "file", "forward")  # the kinds of message after which another question may be open

_GONE = "这个问题已经过去了，请直接告诉我要办什么。"
_NOT_YOURS = "这是在问别人。你要办什么，直接告诉我就行。"


def card_for(question: str, options: Sequence[str], note: str) -> Card | None:
    """None if a card could not show it all, or if an option's words would not say which was pressed.

    `question` is Markdown.
    """
    title = "".join(egress.render(question, egress.RENDERERS["mail"])).strip()
    fits = 0 < len(title) <= _LONGEST_QUESTION and 0 < len(set(options)) == len(options) <= _MOST_OPTIONS
    if not fits or not all(map(_is_plain, [title, *options])):
        return None
    fields = [(str(number), option) for number, option in enumerate(options, start=1)]
    buttons = [Button(number, _label(number, option)) for number, option in fields]
    return Card(_ID_PREFIX + secrets.token_hex(12), title, fields, note, buttons=buttons)


def is_pressed(event: Event) -> bool:
    return event.kind == "press" and event.card_id.startswith(_ID_PREFIX)


def as_message(store: Reader, press: Event, presser: str) -> Event:
    """The press as the message that it stands for. It counts only from who was asked, and only as their next one."""
    refused = replace(press, kind="unsupported", card_id="")
    ours = (outbox.c.card_id == press.card_id, outbox.c.kind == CARD, outbox.c.channel == press.chat.channel)
    sent = store.find(OutboxMessage, *ours)
    asked = sent and store.find(InboxMessage, inbox.c.id == sent.turn_id)
    if not sent or not asked or not (words := dict(sent.content["fields"]).get(press.text)):
        return replace(refused, text=_GONE)
    asker = {asked.user_key, asked.account}  # they differ where the platform encrypts ids
    if presser not in asker:
        return replace(refused, text=_NOT_YOURS)
    since = (inbox.c.user_key.in_(asker), inbox.c.id > asked.id, inbox.c.kind.in_(_MOVES_ON))
    if store.first(sa.select(inbox.c.id).where(*since).limit(1)):
        return replace(refused, text=f"这个问题已经过去了。还要“{escape(words)}”的话，请直接告诉我。")
    return replace(press, kind="text", text=words, card_id="", chat=sent.chat)  # DingTalk does not say which chat


def _is_plain(line: str) -> bool:
    """What has a link or must be masked goes as text, where the output rules apply."""
    return "\n" not in line and inert(masked(line)) == line


def _label(number: str, option: str) -> str:
    return option if len(option) <= _LONGEST_LABEL else f"{number}. {option}"[: _LONGEST_LABEL - 1] + "…"
