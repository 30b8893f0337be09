"""The chat's side of a turn: what was asked, and where the answer may be shown."""

from collections.abc import Callable
from dataclasses import dataclass

from adapters.im.base import Chat, Event
from bot.actions.ledger import Ledger
from bot.agent.answer import Answer
from bot.inbox import Inbox
from bot.outbox import Outbox
from bot.sdk import Person, escape
from bot.store.database import Transaction

LONGEST_MESSAGE = 4000

SORRY = "抱歉，这条消息我没能处理，请换个说法再试一次。"


@dataclass(frozen=True)
class Turn:
    id: int
    event: Event
    user_key: str


@dataclass(frozen=True)
class Reply:
    answer: Answer
    chat: Chat  # where the answer may be shown
    asker: Person | None = None


class Replies:
    def __init__(self, inbox: Inbox, outbox: Outbox, ledger: Ledger) -> None:
        self._inbox = inbox
        self._outbox = outbox
        self._ledger = ledger

    def question(self, turn: Turn) -> str:
        return turn.event.text.strip()

    def instead_of_an_answer(self, turn: Turn) -> str | None:
        """The reply to a message that holds no question."""
        if turn.event.kind == "unsupported":
            return "这种消息我还看不懂，请发文字给我。"
        if not self.question(turn):
            return "我在。想查什么？发送“帮助”可以看到我会做的事。"
        if len(self.question(turn)) > LONGEST_MESSAGE:
            return f"这条消息太长了，请缩短到 {LONGEST_MESSAGE} 字以内。"
        return None

    def opened_skills(self, turn: Turn) -> frozenset[str]:
        """Private skills whose results this group may see all the same."""
        return frozenset()

    def progress(self, turn: Turn) -> Callable[[str], None]:
        """Takes the title of each skill as it starts."""
        return lambda title: None

    def destination(self, turn: Turn, answer: Answer) -> Chat:
        chat = turn.event.chat
        if chat.is_group and (answer.private or self._inbox.holds_outsiders(chat)):
            return Chat(chat.channel, turn.event.user_id)
        return chat

    def prepare(self, turn: Turn, reply: Reply) -> Callable[[Transaction], None]:
        """Renders the reply, and returns what stores it, so that no rendering holds the transaction open."""
        event, answer = turn.event, reply.answer
        route = event.route if reply.chat == event.chat else {}
        messages = self._outbox.text(reply.chat, answer.text, route)
        if not messages and not answer.proposal:
            messages = self._outbox.text(reply.chat, SORRY, route)
        if reply.asker and reply.chat != event.chat:
            pointer = f"{escape(reply.asker.name)}，这个不方便在群里说，我私聊发给你。"
            messages += self._outbox.text(event.chat, pointer, event.route)

        def store(tx: Transaction) -> None:
            self._outbox.post(tx, messages, turn.id)
            if answer.proposal and reply.asker:
                self._ledger.propose(tx, answer.proposal, reply.asker, turn.user_key, reply.chat, route, turn.id)

        return store
