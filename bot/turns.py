"""One message, from its inbox row to its outbox rows. A turn only reads and proposes, so it may run twice."""

import re
import time
from dataclasses import replace

import structlog

from adapters.errors import UnavailableError
from bot import cards
from bot.actions.ledger import Ledger
from bot.agent.agent import Agent
from bot.agent.answer import Answer
from bot.identity import Identity, TurnedAwayError
from bot.inbox import TURN, Inbox
from bot.jobs import Job, Queue
from bot.memory import Memory, Slots
from bot.replies import SORRY, Replies, Reply, Turn
from bot.sdk import Person
from bot.skills.context import Caller

log = structlog.get_logger()

_START_OVER = re.compile(r"\W*新对话\W*")
_BARE_CONFIRMATION = re.compile(r"\W*(?:确认|确定|取消|同意|好的?|是的?|可以|ok|yes)\W*", re.IGNORECASE)


class Turns:
    def __init__(
        self,
        queue: Queue,
        inbox: Inbox,
        replies: Replies,
        identity: Identity,
        memory: Memory,
        agent: Agent,
        ledger: Ledger,
        seconds: float,
    ) -> None:
        self._inbox = inbox
        self._replies = replies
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
            reply = Reply(Answer(SORRY), event.chat) if job.keeps_crashing else self._reply(turn)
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
            text = SORRY
        return Reply(Answer(text), turn.event.chat)

    def _housekeeping(self, turn: Turn, person: Person) -> str | None:
        """The reply to a message that is not for the agent."""
        event, text = turn.event, self._replies.question(turn)
        if reply := self._replies.instead_of_an_answer(turn):
            return reply
        if _START_OVER.fullmatch(text):
            self._memory.clear(event.chat, person)
            return "好的，之前聊的内容已经清空。"
        if _BARE_CONFIRMATION.fullmatch(text) and (code := self._ledger.waiting_code(turn.user_key, event.chat)):
            return (
                f"还没有执行。请点卡片上的按钮，或者回复“{cards.CONFIRM.label} {code}”或“{cards.CANCEL.label} {code}”。"
            )
        return None

    def _answer(self, turn: Turn, person: Person) -> Reply:
        question = self._replies.question(turn)
        slots = self._memory.load(turn.event.chat, person, turn.id)
        caller = Caller(
            person,
            in_group=turn.event.chat.is_group,
            deadline=time.monotonic() + self._seconds,
            turn_id=turn.id,
            rows=slots.rows,
            subject=slots.subject,
            earlier=slots.earlier,
            opened=self._replies.opened_skills(turn),
            progress=self._replies.progress(turn),
        )
        answer = self._agent.answer(question, caller, slots)
        chat = self._replies.destination(turn, answer)
        if answer.memorable:
            self._remember(turn, question, Reply(answer, chat, person), person, slots)
        return Reply(answer, chat, person)

    def _remember(self, turn: Turn, question: str, reply: Reply, person: Person, slots: Slots) -> None:
        answer, asked_in = reply.answer, turn.event.chat
        kept = slots if reply.chat == asked_in else self._memory.load(reply.chat, person, turn.id)
        table_before = kept.last_table
        for call in answer.calls:
            if not answer.proposal or call.proposal:  # a turn that ends in a card shows no list
                kept.note_call(call, answer.hidden)
        kept.note_exchange(turn.id, question, answer.remembered, from_data=bool(answer.calls))
        self._memory.save(reply.chat, person, kept)
        if kept is not slots and kept.last_table is not table_before:
            # The memory of an answer moves to the DM with it. The group learns only where the last table now is.
            self._memory.save(asked_in, person, replace(slots, last_table={"private": True}, tool_result={}))

    def _commit(self, job: Job, turn: Turn, reply: Reply) -> None:
        store_reply = self._replies.prepare(turn, reply)
        with job.finish() as tx:
            store_reply(tx)
            self._inbox.close(tx, turn.id, reply.answer.summary())
        log.info("answered", channel=turn.event.chat.channel, skills=[call.skill for call in reply.answer.calls])
