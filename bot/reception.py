"""Where every verified callback comes in, by HTTP or over a long connection: stored first, then acknowledged."""

from dataclasses import replace

import structlog

from adapters.errors import RemoteError
from adapters.im.base import Card, Channel, Event, Receipt, Response
from bot import progress
from bot.actions.presses import card_once_pressed
from bot.app import Bot
from bot.identity import TurnedAwayError
from bot.sdk import escape
from bot.streams import Streams

log = structlog.get_logger()

_EXAMPLES = 4


class Reception:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._streams = Streams(bot.store, bot.queue, bot.inbox, bot.cache)

    def take(self, channel: Channel, receipt: Receipt, body: bytes = b"") -> str:
        """The acknowledgement. `body` is what a loose signature came with."""
        event, response = receipt.event, Response()
        if event:
            turn_id = self._bot.inbox.accept(event, receipt.signature, body)
            try:
                if event.kind == "visit":
                    response = self._welcome(turn_id, is_passive=receipt.respond is not None)
                elif event.kind == "press" and receipt.respond:
                    response = Response(card=self._pressed_card(channel, event))
            except RemoteError as error:  # the event is stored, and these are courtesies
                log.warning("acknowledged without a response", kind=event.kind, error=str(error))
        if receipt.poll:
            response = self._streams.answer(channel.name, receipt.poll)
        return receipt.respond(response) if receipt.respond else receipt.body

    def progress(self, channel: Channel, event_id: str) -> str:
        turn = self._bot.inbox.find(channel.name, event_id)
        return progress.read(self._bot.cache, turn.event_key) if turn and turn.answered_at is None else ""

    def _pressed_card(self, channel: Channel, press: Event) -> Card | None:
        press = replace(press, user_id=channel.plain_user_id(press.user_id))
        card = card_once_pressed(self._bot.store, press, self._bot.identity.user_key(channel.name, press.user_id))
        return card and self._bot.outbox.as_shown(press.chat, card)

    def _welcome(self, turn_id: int, is_passive: bool) -> Response:
        bot = self._bot
        visit = bot.inbox.event(turn_id)
        user_key = bot.identity.user_key(visit.chat.channel, visit.user_id)
        lines = self._welcome_lines(user_key) if bot.inbox.is_first(turn_id, user_key) else []
        if is_passive:
            return Response("\n".join(lines))
        if lines and not bot.outbox.has_answered(turn_id):
            messages = bot.outbox.text(visit.chat, "\n".join(map(escape, lines)), visit.route)
            with bot.store.transaction() as tx:
                bot.outbox.post(tx, messages, turn_id)
        return Response()

    def _welcome_lines(self, user_key: str) -> list[str]:
        try:
            person = self._bot.identity.by_key(user_key)
        except TurnedAwayError:
            return []  # they are told why when they ask something
        skills = {skill.name: skill for skill in self._bot.gate.usable_by(person) if skill.manifest.plain_examples}
        preferred = [skills[name] for name in self._bot.config.chats.welcome_skills if name in skills]
        shown = preferred or [skill for skill in skills.values() if not skill.writes][:_EXAMPLES]
        return [
            f"{person.name}，你好，我是{self._bot.config.chats.bot_names[0]}。" + ("可以这样问我：" if shown else ""),
            *(f"· {skill.manifest.plain_examples[0]}" for skill in shown),
            "发送“帮助”可以看到我会做的全部事情。",
        ]
