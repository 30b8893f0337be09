"""Folding a conversation's older exchanges into a summary, as a job of its own, so that no reply waits for it."""

import structlog

from adapters.errors import RemoteError
from adapters.model import Model
from bot.agent import prompting
from bot.agent.slots import Slots
from bot.config import logs
from bot.jobs.queue import Job, Queue
from bot.store.database import Transaction
from bot.turns.memory import Memory
from bot.turns.traces import Traces
from prompts import prompt

log = structlog.get_logger()

SUMMARISE = "summarise"

_MOST_PAIRS, _PAIRS_LEFT = 5, 2
_LONGEST_SUMMARY = 200
_SECONDS = 30


class Summaries:
    def __init__(self, queue: Queue, memory: Memory, traces: Traces, model: Model | None) -> None:
        self._queue = queue
        self._memory = memory
        self._traces = traces
        self._model = model

    def order(self, tx: Transaction, turn_id: int, conversation: str, slots: Slots) -> None:
        if len(slots.history_pairs) > _MOST_PAIRS:
            self._queue.add(tx, SUMMARISE, turn_id, lane=(conversation,))

    def run(self, job: Job) -> None:
        logs.of_turn(job.ref)
        if self._model and not job.keeps_crashing and (trace := self._traces.get(job.ref)):
            try:
                self._summarise(self._model, trace.conversation)
            except RemoteError as error:  # the exchanges stay, and the next turn orders it again
                log.warning("history was not summarised", error=str(error))
        with job.finish():
            pass

    def _summarise(self, model: Model, conversation: str) -> None:
        slots = self._memory.stored(conversation)
        if slots is None or len(slots.history_pairs) <= _MOST_PAIRS:
            return
        older = slots.history_pairs[:-_PAIRS_LEFT]
        history = {"summary": slots.summary, "history": [prompting.exchange(pair, 250) for pair in older]}
        if text := model.ask(prompt("summary", longest=_LONGEST_SUMMARY, data=prompting.as_data(history)), _SECONDS):
            self._memory.save_summary(conversation, slots.began, text[:_LONGEST_SUMMARY], older[-1]["turn"])
