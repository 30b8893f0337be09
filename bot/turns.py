"""One message, from its inbox row to its outbox rows. A turn only reads and proposes, so it may run twice."""

import re
import time
from dataclasses import dataclass

import structlog

from adapters.errors import UnavailableError
from adapters.im.base import Chat, Event
from bot import cards
from bot.actions.ledger import Ledger
from bot.agent.agent import Agent
from bot.agent.answer import Answer
from bot.identity import Identity, TurnedAwayError
from bot.inbox import TURN, Inbox
from bot.jobs import Job, Queue
from bot.memory import Memory
from bot.outbox import Outbox
from bot.sdk import Person, escape
from bot.skills.context import Caller

log = structlog.get_logger()

LONGEST_MESSAGE = 4000

_START_OVER = re.compile(r"\W*新对话\W*")
_BARE_CONFIRMATION = re.compile(r"\W*(?:确认|确定|取消|同意|好的?|是的?|可以|ok|yes)\W*", re.IGNORECASE)
_SORRY = "抱歉，这条消息我没能处理，请换个说法再试一次。"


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


class Turns:
    def __init__(
        self,
        queue: Queue,
        inbox: Inbox,
        outbox: Outbox,
        identity: Identity,
        memory: Memory,
        agent: Agent,
        ledger: Ledger,
        seconds: float,
    ) -> None:
        self._inbox = inbox
        self._outbox = outbox
        self._identity = identity
        self._memory = memory
        self._agent = agent
        self._ledger = ledger
        self._seconds = seconds
        queue.handlers[TURN] = self._handle

    def _handle(self, job: Job) -> None:
        event = self._inbox.event(job.ref)
        turn = Turn(job.ref, event, self._identity.user_key(event.chat.channel, event.user_id))
        with structlog.contextvars.bound_contextvars(turn=turn.id):
            # After three crashes it apologises instead, so that one message cannot block its conversation.
            reply = Reply(Answer(_SORRY), event.chat) if job.keeps_crashing else self._reply(turn)
            self._commit(job, turn, reply)

    def _reply(self, turn: Turn) -> Reply:
        try:
            person = self._identity.by_key(turn.user_key)
            text = self._housekeeping(turn, person)
            if not text:
                return self._answer(turn, person)
        except TurnedAwayError as refusal:
            text = str(refusal)
        except UnavailableError as error:
            log.warning("cannot identify the sender", error=str(error))
            text = "员工信息暂时查不到，请稍后再试。"
        except Exception:
            log.exception("turn failed")
            text = _SORRY
        return Reply(Answer(text), turn.event.chat)

    def _housekeeping(self, turn: Turn, person: Person) -> str | None:
        """The reply to a message that is no question."""
        event, text = turn.event, turn.event.text.strip()
        if event.kind == "unsupported":
            return "这种消息我还看不懂，请发文字给我。"
        if not text:
            return "我在。想查什么？发送“帮助”可以看到我会做的事。"
        if len(text) > LONGEST_MESSAGE:
            return f"这条消息太长了，请缩短到 {LONGEST_MESSAGE} 字以内。"
        if _START_OVER.fullmatch(text):
            self._memory.clear(event.chat, person)
            return "好的，之前聊的内容已经清空。"
        if _BARE_CONFIRMATION.fullmatch(text) and (code := self._ledger.waiting_code(turn.user_key, event.chat)):
            return (
                f"还没有执行。请点卡片上的按钮，或者回复“{cards.CONFIRM.label} {code}”或“{cards.CANCEL.label} {code}”。"
            )
        return None

    def _answer(self, turn: Turn, person: Person) -> Reply:
        chat, question = turn.event.chat, turn.event.text.strip()
        slots = self._memory.load(chat, person, turn.id)
        caller = Caller(person, chat.is_group, time.monotonic() + self._seconds, turn.id, slots.rows, slots.subject)
        answer = self._agent.answer(question, caller, slots)
        if chat.is_group and (answer.private or self._inbox.holds_outsiders(chat)):
            # The answer moves to the DM, and so does the memory of it.
            chat = Chat(chat.channel, turn.event.user_id)
            slots = self._memory.load(chat, person, turn.id)
        if answer.memorable:
            for call in answer.calls:
                if not answer.proposal or call.proposal:  # a turn that ends in a card shows no list
                    slots.note_call(call.skill, call.args, call.result)
            shown = f"（已发出确认卡片：{answer.proposal.preview.title}）" if answer.proposal else answer.text
            slots.note_exchange(turn.id, question, shown)
            self._memory.save(chat, person, slots)
        return Reply(answer, chat, person)

    def _commit(self, job: Job, turn: Turn, reply: Reply) -> None:
        event, answer = turn.event, reply.answer
        route = event.route if reply.chat == event.chat else {}
        messages = self._outbox.text(reply.chat, answer.text, route)
        if not messages and not answer.proposal:
            messages = self._outbox.text(reply.chat, _SORRY, route)
        if reply.asker and reply.chat != event.chat:
            pointer = f"{escape(reply.asker.name)}，这个不方便在群里说，我私聊发给你。"
            messages += self._outbox.text(event.chat, pointer, event.route)
        with job.finish() as tx:
            self._outbox.post(tx, messages, turn.id)
            if answer.proposal and reply.asker:
                self._ledger.propose(tx, answer.proposal, reply.asker, turn.user_key, reply.chat, route, turn.id)
            self._inbox.close(tx, turn.id, answer.summary())
        log.info("answered", channel=event.chat.channel, skills=[call.skill for call in answer.calls])
