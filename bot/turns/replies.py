"""The chat's side of a turn: what was asked, and where the answer may be shown."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import structlog

from adapters.cache import Cache
from adapters.errors import RemoteError
from adapters.im.base import Channel, Chat, Event, ReplyRoute
from bot.actions.cards import Origin
from bot.actions.ledger import Ledger
from bot.agent.answer import Answer
from bot.chat import progress
from bot.chat.attachments import Attachments
from bot.chat.inbox import Inbox
from bot.chat.messenger import Address, Messenger
from bot.chat.outbox import Outbox, Outgoing
from bot.config.chats import ChatsConfig
from bot.sdk import Person, escape
from bot.skills import results
from bot.store.database import Transaction
from bot.store.tables import ActionState, CardRow
from bot.turns import guidance

log = structlog.get_logger()

LONGEST_MESSAGE = 4000

SORRY = "抱歉，这条消息我没能处理，请换个说法再试一次。"

_TOO_LATE = "刚才那张卡片已经处理了，来不及更改。"
_GREETING = re.compile(r"\W*(?:[你您]好|在吗|hi|hello)\W*", re.IGNORECASE)
_WHICH_GROUP = re.compile(r"\W*群\s*ID\W*", re.IGNORECASE)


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
    heard: str = ""  # the question, if it was spoken: the asker must be able to tell that it was misheard


class Replies:
    def __init__(
        self,
        inbox: Inbox,
        outbox: Outbox,
        ledger: Ledger,
        messenger: Messenger,
        attachments: Attachments,
        channels: Mapping[str, Channel],
        cache: Cache,
        config: ChatsConfig,
    ) -> None:
        self._inbox = inbox
        self._outbox = outbox
        self._ledger = ledger
        self._messenger = messenger
        self._attachments = attachments
        self._channels = channels
        self._cache = cache
        self._groups = config.groups.values()

    def listened_to(self, turn: Turn) -> Turn:
        """The turn, with a voice message as its words."""
        return replace(turn, event=self._attachments.heard(turn.event))

    def heard(self, turn: Turn) -> str:
        route = turn.event.route
        return turn.event.text.strip() if route.get("media") == "voice" and "file" not in route else ""

    def forget_files(self, tx: Transaction, turn: Turn) -> None:
        self._attachments.drop_all(tx, turn.id, turn.event)

    def question(self, turn: Turn) -> str:
        """Quoting a message and adding only the bot's name asks what that message asked."""
        text = turn.event.text.strip() or turn.event.quote.strip()
        return "帮助" if _GREETING.fullmatch(text) and self._is_unwelcomed(turn) else text

    def quoted(self, turn: Turn) -> str:
        """What the question is about. Someone else may have written it, so it is data and never an instruction."""
        quote = turn.event.quote if turn.event.text.strip() else ""
        return quote or self._attachments.text_for(turn.id, turn.event)

    def instead_of_an_answer(self, turn: Turn) -> str | None:
        """The reply to a message that holds no question."""
        event, question = turn.event, self.question(turn)
        if event.kind in ("file", "forward") or "file" in event.route:
            received = self._attachments.receive(turn.id, event)
            if not (received.is_kept and event.text.strip()):
                return received.reply
        if event.kind != "text":
            return event.text or "这种消息我还看不懂，请发文字给我。"
        if not question:
            return "我在。想查什么？发送“帮助”可以看到我会做的事。"
        if len(question) > LONGEST_MESSAGE:
            return f"这条消息太长了，请缩短到 {LONGEST_MESSAGE} 字以内。"
        if event.chat.is_group and _WHICH_GROUP.fullmatch(question):
            return f"这个群的 ID 是 {escape(event.chat.id)}"
        return None

    def opened_skills(self, turn: Turn) -> frozenset[str]:
        """Private skills whose results this group may see all the same."""
        chat = turn.event.chat
        opened = frozenset(skill for group in self._groups if group.id == chat.id for skill in group.skills)
        return opened if opened and chat.is_group and not self._inbox.holds_outsiders(chat) else frozenset()

    def progress(self, turn: Turn) -> Callable[[str], None]:
        """Takes the title of each skill as it starts."""
        event, channel = turn.event, self._channels.get(turn.event.chat.channel)
        if channel is None or not channel.shows_progress:
            return lambda title: None

        def show(line: str) -> None:
            progress.note(self._cache, event.id, line)
            try:
                channel.show_progress(event.chat, line, event.route)
            except RemoteError as error:
                log.warning("progress was not shown", error=str(error))

        show(progress.THINKING)
        return lambda title: show(progress.line_for(title))

    def destination(self, turn: Turn, answer: Answer) -> Chat:
        chat, user_id = turn.event.chat, turn.event.user_id
        if chat.is_group and (answer.private or self._inbox.holds_outsiders(chat)):
            return self._messenger.direct_chat(chat.channel, user_id) or Chat(chat.channel, user_id)
        return chat

    def prepare(self, turn: Turn, reply: Reply) -> Callable[[Transaction], None]:
        """Renders the reply, and returns what stores it, so that no rendering holds the transaction open."""
        event, answer, moved = turn.event, reply.answer, reply.chat != turn.event.chat
        name = f"{escape(reply.asker.name)}，" if reply.asker else ""
        if moved and not self._reaches_the_dm(event):
            plea = self._outbox.text(event.chat, f"{name}这个不方便在群里说，请私聊我再问一次。", event.route)
            return lambda tx: self._outbox.post(tx, plea, turn.id)

        route = {} if moved else event.route
        heard = f"我听到：“{escape(reply.heard)}”\n\n" if reply.heard else ""
        messages = self._said(reply, heard + f"{answer.text}\n\n{answer.left_out}".strip("\n"), route)
        messages += self._outbox.files(reply.chat, answer.files, route)
        if not messages and not answer.proposals:
            messages = self._outbox.text(reply.chat, SORRY, route)
        if moved:
            if messages:
                messages[0] = messages[0].or_else(
                    event.chat, f"{name}私聊没能发出，请直接私聊我再问一次。", event.route
                )
            messages += self._outbox.text(event.chat, f"{name}这个不方便在群里说，我私聊发给你。", event.route)
        withdrawn = self._ledger.cards.open_since(answer.withdraws, turn.user_key) if answer.withdraws else None

        def store(tx: Transaction) -> None:
            if answer.withdraws and not (withdrawn and self._withdraw(tx, withdrawn, turn)):
                self._outbox.post(tx, self._outbox.text(reply.chat, _TOO_LATE, route), turn.id)
                return
            self._outbox.post(tx, messages, turn.id)
            if answer.proposals and reply.asker:
                asker = Address(reply.asker.login, turn.user_key, reply.chat)
                self._ledger.propose(tx, answer.proposals, asker, Origin(turn.id, route))
            for call in answer.calls:
                results.commit(tx, call.result)

        return store

    def _said(self, reply: Reply, text: str, route: ReplyRoute) -> list[Outgoing]:
        """A question goes with its options as buttons, where the chat can show them."""
        channel, card = self._channels.get(reply.chat.channel), guidance.as_card(text, reply.answer)
        if channel and card and channel.shows_question(reply.chat, card, route):
            return self._outbox.card(reply.chat, card, route)
        return self._outbox.text(reply.chat, text, route)

    def _withdraw(self, tx: Transaction, card: CardRow, turn: Turn) -> bool:
        """False if a press came first."""
        proposed = self._ledger.on_card(tx, self._ledger.cards.locked(tx, card).card_id, ActionState.PROPOSED)
        return self._ledger.settle_all(tx, proposed, ActionState.CANCELLED, "", Origin(turn.id))

    def _reaches_the_dm(self, event: Event) -> bool:
        channel = self._channels.get(event.chat.channel)
        is_local = channel is not None and channel.reads_outbox
        return is_local or self._messenger.direct_chat(event.chat.channel, event.user_id) is not None

    def _is_unwelcomed(self, turn: Turn) -> bool:
        """Where the platform does not report a visit, a first greeting is the occasion for a welcome."""
        channel = self._channels.get(turn.event.chat.channel)
        if channel is None or channel.reports_visits or channel.reads_outbox:
            return False
        return self._inbox.is_first(turn.id, turn.user_key)
