"""Giving a task or a step its next job."""

from bot.actions.cards import CardSender
from bot.jobs.queue import Job, Queue
from bot.store.database import Transaction
from bot.store.tasks import StepRow, TaskState, steps

ADVANCE, STEP, ALARM, ANNOUNCE = "task", "step", "step_alarm", "task_end"  # kinds of job
STEP_APPROVAL, STEP_REVIEW = "step_approval", "step_review"  # topics of cards, whose `ref` is the step


class Waker:
    def __init__(self, queue: Queue, card_sender: CardSender) -> None:
        self._queue = queue
        self._cards = card_sender

    def advance(self, tx: Transaction, task_id: int) -> None:
        self._queue.add(tx, ADVANCE, task_id, lane=(str(task_id),))

    def wake(self, tx: Transaction, step_id: int, delay: float = 0) -> None:
        """The step looks again at what it waits for. An alarm waits outside the step's lane, which it would block."""
        if delay > 0:
            self._queue.add(tx, ALARM, step_id, delay=delay)
        else:
            self._queue.add(tx, STEP, step_id, lane=(str(step_id),))

    def resume(self, tx: Transaction, step_id: int) -> None:
        """Like `wake`, and a step under review runs again."""
        if tx.update(steps, step_id, steps.c.state == TaskState.REVIEW, state=TaskState.RUNNING):
            self._cards.withdraw(tx, STEP_REVIEW, step_id, "已处理")
            self.advance(tx, tx.get(StepRow, step_id).task_id)
        self.wake(tx, step_id)

    def ring(self, job: Job) -> None:
        with job.finish() as tx:
            self.wake(tx, job.ref)
