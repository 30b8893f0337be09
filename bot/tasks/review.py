"""A step that cannot go on by itself, until someone says to retry it, skip it or cancel its task."""

from adapters.im.base import Button
from bot.actions.cards import CardDraft, CardSender, Fields, Origin
from bot.chat.buttons import CANCEL, RETRY, SKIP
from bot.chat.outbox import Outbox
from bot.config import logs
from bot.jobs.queue import Job, Queue
from bot.sdk import Markdown, escape
from bot.skills.catalog import Catalog
from bot.skills.results import plain
from bot.store import audit
from bot.store.database import Store, Transaction
from bot.store.tables import ActionState, CardRow
from bot.store.tasks import StepRow, Task, TaskState, steps
from bot.tasks.definition import step_from
from bot.tasks.lifecycle import Tasks
from bot.tasks.notices import Notices
from bot.tasks.outline import name_of
from bot.tasks.waking import STEP_REVIEW
from bot.tasks.walk import on_a_card

BAD_REFERENCE = "bad_reference"
CALL_FOR_REVIEW = "step_review"

_TITLE = "有个任务需要处理"
_LONGEST_CONTEXT = 300
_WITHHELD = "含个人数据，请在控制台查看"
_QUOTE_NOTHING = ("unavailable", "timeout", "busy", "internal_error", "not_configured", "expired")
_REPLIES = {RETRY.key: "好的，再试一次。", SKIP.key: "已跳过这一步，任务继续。", CANCEL.key: "已取消这个任务。"}


def choices(step: StepRow) -> list[Button]:
    """A write that may have happened is never sent again, and a reference would meet the same values."""
    return (
        [SKIP, CANCEL] if step.output["error_code"] in (ActionState.UNKNOWN, BAD_REFERENCE) else [RETRY, SKIP, CANCEL]
    )


def _context(step: StepRow, reason: str, is_owner: bool) -> Fields:
    """The person on duty need not have the owner's rights, and an error may quote the values that it met."""
    given, shown = plain(step.input.get("args") or step.input.get("each") or ""), on_a_card(Markdown(reason))
    if is_owner or not set(step.taint) - {step.definition.get("skill")}:
        return [("参数", given), ("原因", shown)]
    return [
        ("参数", given and _WITHHELD),
        ("原因", shown if step.output["error_code"] in _QUOTE_NOTHING else _WITHHELD),
    ]


class Reviews:
    def __init__(
        self,
        store: Store,
        queue: Queue,
        outbox: Outbox,
        card_sender: CardSender,
        tasks: Tasks,
        notices: Notices,
        catalog: Catalog,
    ) -> None:
        self._store = store
        self._queue = queue
        self._outbox = outbox
        self._cards = card_sender
        self._tasks = tasks
        self._notices = notices
        self._catalog = catalog

    def open(self, tx: Transaction, step: StepRow) -> None:
        tx.update(steps, step.id, state=TaskState.REVIEW)
        self._tasks.waker.advance(tx, step.task_id)
        self._queue.add(tx, CALL_FOR_REVIEW, step.id)

    def decide(self, tx: Transaction, step_id: int, key: str, by: str) -> bool:
        """Whether the step was still under review, with that choice."""
        step = tx.find(StepRow, steps.c.id == step_id, lock=True)
        if step is None or step.state != TaskState.REVIEW or key not in [button.key for button in choices(step)]:
            return False
        task = tx.get(Task, step.task_id)
        audit.record(tx, by, "review", task.name, {"task": task.id, "step": step.path}, key)
        if key == CANCEL.key:
            return self._tasks.end(tx, task, TaskState.CANCELLED, "值班人取消了它。", by)
        if key == SKIP.key:
            return self._tasks.end_step(tx, step, TaskState.SKIPPED)
        tx.update(steps, step.id, notes=step.notes | {"tries": 0, "repaired": False})
        self._tasks.waker.resume(tx, step.id)
        return True

    def may_answer(self, card: CardRow) -> bool:
        """Not once they have left, or are no longer on duty. Raises UnavailableError."""
        step = self._store.find(StepRow, steps.c.id == card.ref)
        return step is None or self._notices.is_in_charge(card.holder, self._store.get(Task, step.task_id))

    def pressed(self, tx: Transaction, card: CardRow, key: str, origin: Origin) -> None:
        self._cards.decide(tx, card, key, origin)
        reply = _REPLIES[key] if self.decide(tx, card.ref, key, card.holder) else "这一步已经处理过了。"
        self._outbox.post(tx, self._outbox.text(card.chat, reply, origin.route), origin.turn_id)

    def expired(self, tx: Transaction, card: CardRow, origin: Origin) -> None:
        """The step stays in the console's list."""
        self._cards.withdraw(tx, STEP_REVIEW, card.ref, "已过期")

    def call_for_review(self, job: Job) -> None:
        step = self._store.get(StepRow, job.ref)
        task = self._store.get(Task, step.task_id)
        logs.of_turn(task.turn_id)
        name = name_of(step_from(step.definition), self._catalog.skills)
        reason = step.output["message"] if step.output else ""
        owner = None if job.keeps_crashing else self._notices.owner_of(task)
        on_duty = [] if job.keeps_crashing else self._notices.on_duty() or ([owner] if owner else [])
        about = [("任务", task.title), ("负责人", self._notices.name(task.owner)), ("步骤", name)]
        with job.finish() as tx:
            if not self._tasks.hold(tx, task.id) or not tx.update(
                steps, step.id, steps.c.state == TaskState.REVIEW, state=TaskState.REVIEW
            ):
                return
            for address in on_duty:
                fields = [*about, *_context(step, reason, is_owner=address.login.lower() == task.owner.lower())]
                fields = [(label, value[:_LONGEST_CONTEXT]) for label, value in fields if value]
                draft = CardDraft(
                    STEP_REVIEW, step.id, _TITLE, fields, choices(step), self._cards.patience, reminds=True
                )
                self._cards.put(tx, draft, address, Origin())
            if owner and owner.login not in [address.login for address in on_duty]:
                stuck = f"任务“{escape(task.title)}”停在“{escape(name)}”：{reason}\n\n已经通知值班人处理。"
                self._outbox.post(tx, self._outbox.text(owner.chat, stuck, {}), task.turn_id)
