"""A step that waits for someone's consent. Its cards are its record."""

from functools import partial

from bot.actions.approvers import Approvers
from bot.actions.cards import CardDraft, CardSender, Origin, about
from bot.chat.buttons import AGREE, REFUSE
from bot.chat.outbox import Outbox
from bot.sdk import Result, escape
from bot.store import audit
from bot.store.database import Store, Transaction
from bot.store.tables import CardRow, cards
from bot.tasks.lifecycle import Tasks
from bot.tasks.steps.base import DECLINED, Run, Trial
from bot.tasks.waking import STEP_APPROVAL


class ApprovalRunner:
    def __init__(
        self, store: Store, outbox: Outbox, card_sender: CardSender, approvers: Approvers, tasks: Tasks
    ) -> None:
        self._store = store
        self._outbox = outbox
        self._cards = card_sender
        self._approvers = approvers
        self._tasks = tasks

    def run(self, run: Run) -> Result | None:
        sent = self._store.where(CardRow, about(STEP_APPROVAL, run.row.id), cards.c.id > run.notes.get("heard", 0))
        if any(card.status is None for card in sent):
            return None
        asked = self._approvers.find(run.step.approval, run.caller.person)
        names = {person.login: person.name for person, _ in asked}
        if sent:
            run.notes["heard"] = sent[-1].id
            answered = next((card for card in sent if card.answer), None)
            if answered is None:
                return Result.failure("expired", "到期还没有人审批。")
            name = names.get(answered.holder)
            if answered.answer == REFUSE.key:
                return Result.failure(DECLINED, f"{escape(name or '审批人')}拒绝了。")
            if name:  # the consent of someone who has lost the role does not count
                return Result(f"{escape(name)}已同意。", {"by": name})
        seconds = run.step.hours * 3600 if run.step.hours else self._cards.patience
        fields = [("申请人", run.caller.person.name), *map(tuple, run.input["fields"])]
        title = f"请审批：{run.step.title or run.task.title}"
        draft = CardDraft(STEP_APPROVAL, run.row.id, title, fields, [AGREE, REFUSE], seconds, reminds=True)
        run.effects += [partial(self._cards.put, draft=draft, to=address, origin=Origin()) for _, address in asked]
        return None

    def rehearse(self, run: Trial) -> tuple[Result, str]:
        names = [person.name for person, _ in self._approvers.find(run.step.approval, run.caller.person)]
        return Result(
            f"{escape(names[0])}已同意。", {"by": names[0]}
        ), f"会请{escape('、'.join(names))}审批，这里假定同意"

    def pressed(self, tx: Transaction, card: CardRow, key: str, origin: Origin) -> None:
        self._cards.decide(tx, card, key, origin)
        outcome, reply = ("agreed", "已同意，任务继续。") if key == AGREE.key else ("refused", "已拒绝。")
        audit.record(
            tx,
            card.holder,
            "approval",
            STEP_APPROVAL,
            {"title": card.title, **dict(card.fields)},
            outcome,
            turn_id=origin.turn_id,
        )
        self._outbox.post(tx, self._outbox.text(card.chat, reply, origin.route), origin.turn_id)
        self._tasks.waker.wake(tx, card.ref)

    def expired(self, tx: Transaction, card: CardRow, origin: Origin) -> None:
        self._cards.withdraw(tx, STEP_APPROVAL, card.ref, "已过期")
        self._tasks.waker.wake(tx, card.ref)
