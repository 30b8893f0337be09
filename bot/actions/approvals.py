"""A confirmed write that the rules hold back, on its way through its approvers."""

import time
from collections.abc import Sequence

from adapters.errors import UnavailableError
from bot import audit, logs
from bot.actions.approvers import Approvers
from bot.actions.asking import Ask, Origin
from bot.actions.ledger import APPROVAL, APPROVING, Ledger, State, in_full, proposal_of
from bot.cards import AGREE, CANCEL, REFUSE, typed_forms
from bot.config.approvals import Who
from bot.identity import Identity, TurnedAwayError
from bot.inbox import chat_of
from bot.jobs import Job, Queue
from bot.messenger import Address
from bot.outbox import Outbox
from bot.sdk import Person, SkillError, escape
from bot.skills.gate import Proposal
from bot.store.database import Row, Store, Transaction
from bot.store.tables import actions, cards

_DIRECTORY_RETRY_S = 30

Asked = list[tuple[Person, Address]]


class Approvals:
    """The first action on a card keeps the record: an entry for each level that was asked, and who agreed to it."""

    def __init__(
        self, store: Store, queue: Queue, outbox: Outbox, ledger: Ledger, approvers: Approvers, identity: Identity
    ) -> None:
        self._store = store
        self._queue = queue
        self._outbox = outbox
        self._ledger = ledger
        self._asking = ledger.asking
        self._rules = ledger.rules
        self._approvers = approvers
        self._identity = identity
        queue.handlers[APPROVAL] = self._advance
        self._asking.topics[APPROVING] = self

    def vet(self, proposals: Sequence[Proposal], requester: Person) -> list[Asked]:
        """Who would be asked at each level. Raises SkillError, so that a write that is blocked gets no card."""
        return [self._approvers.find(who, requester) for who in self._rules.levels(proposals)]

    def pressed(self, tx: Transaction, card: Row, key: str, origin: Origin) -> None:
        self._asking.decide(tx, card, key, origin)
        if not (waiting := self._waiting(tx, card.ref)):
            return
        first, (*earlier, level) = waiting[0], waiting[0].approvals
        for action in waiting:
            outcome = "agreed" if key == AGREE.key else "refused"
            audit.record(
                tx,
                card.holder,
                "approval",
                action.skill,
                action.args,
                outcome,
                turn_id=origin.turn_id,
                action_id=action.id,
            )
        if key == AGREE.key:
            tx.update(actions, first.id, approvals=[*earlier, level | {"by": card.holder}])
            self._queue.add(tx, APPROVAL, first.id)
        else:
            refusal = f"没有执行：{escape(level['names'][card.holder])}拒绝了“{escape(first.title)}”。"
            self._ledger.settle_all(tx, waiting, State.CANCELLED, refusal, by=card.holder)
        thanks = "已同意" if key == AGREE.key else "已拒绝"
        self._outbox.post(
            tx, self._outbox.text(chat_of(card), f"{thanks}，我会告诉申请人。", origin.route), origin.turn_id
        )

    def expired(self, tx: Transaction, card: Row, origin: Origin) -> None:
        if waiting := self._waiting(tx, card.ref):
            late = f"没有执行：“{escape(waiting[0].title)}”到期还没有人审批。需要的话请重新发起。"
            self._ledger.settle_all(tx, waiting, State.EXPIRED, late)

    def _waiting(self, tx: Transaction, first_id: int) -> Sequence[Row]:
        first = tx.execute(actions.select().where(actions.c.id == first_id).with_for_update()).one()
        return self._ledger.on_card(tx, first.card_id, State.AWAITING)

    def _advance(self, job: Job) -> None:
        """Rules and approvers are read afresh, so the consent of someone who has lost the role does not count."""
        first = self._store.get(actions, job.ref)
        logs.of_turn(first.turn_id)
        sharing = actions.select().where(actions.c.card_id == first.card_id, actions.c.choice == first.choice)
        proposals = [proposal_of(action) for action in self._store.rows(sharing.order_by(actions.c.id))]
        try:
            if job.keeps_crashing:
                raise SkillError("小办内部出错了，请联系管理员。")
            requester = self._identity.by_key(first.user_key)
            unmet = self._first_unmet(self._rules.levels(proposals), requester, first)
        except (SkillError, TurnedAwayError, UnavailableError) as error:
            if isinstance(error, UnavailableError) and time.time() < first.created_at + self._asking.patience:
                with job.retry(_DIRECTORY_RETRY_S):
                    return
            reason = "员工信息一直查不到。" if isinstance(error, UnavailableError) else error
            with job.finish() as tx:
                self._ledger.settle_all(tx, self._waiting(tx, first.id), State.FAILED, f"没有执行：{reason}")
            return
        with job.finish() as tx:
            if not (waiting := self._waiting(tx, first.id)):
                return
            if unmet:
                self._ask(tx, waiting, requester, *unmet)
            else:
                self._ledger.release(tx, waiting)
                agreed = [level["names"][level["by"]] for level in first.approvals if level["by"]]
                self._tell(tx, first, f"{escape('、'.join(agreed))}已同意，正在办理。" if agreed else "")

    def _first_unmet(self, levels: list[Who], requester: Person, first: Row) -> tuple[Who, Asked] | None:
        for who in levels:
            asked = self._approvers.find(who, requester)
            agreed = {level["by"] for level in first.approvals if level["who"] == who.model_dump()}
            if not any(person.login in agreed for person, _ in asked):
                return who, asked
        return None

    def _ask(self, tx: Transaction, waiting: Sequence[Row], requester: Person, who: Who, asked: Asked) -> None:
        first, names = waiting[0], {person.login: person.name for person, _ in asked}
        title, fields = in_full([proposal_of(action).preview for action in waiting])
        applicant = requester.name + (f"（{requester.department}）" if requester.department else "")
        question = f"请审批：{title.rstrip('？')}"
        ask = Ask(
            APPROVING,
            first.id,
            question,
            [("申请人", applicant), *fields],
            [AGREE, REFUSE],
            self._asking.patience,
            reminds=True,
        )
        for _, address in asked:
            self._asking.put(tx, ask, address, Origin())
        tx.update(
            actions, first.id, approvals=[*first.approvals, {"who": who.model_dump(), "names": names, "by": None}]
        )
        own_card = cards.c.card_id == first.card_id
        self._asking.close(tx, own_card & cards.c.status.is_(None), "等待审批", Origin(first.turn_id, first.route))
        own = tx.execute(cards.select().where(own_card)).one()
        way_back = f"想撤回可以回复{typed_forms([CANCEL.key], own.code)}。" if CANCEL.key in own.buttons else ""
        self._tell(tx, first, f"已交给{escape('、'.join(names.values()))}审批，有结果我会告诉你。{way_back}")
        # The way to answer the press lasts minutes, and an approval may take days.
        lasting = {name: value for name, value in first.route.items() if name == "user"}
        tx.execute(actions.update().where(actions.c.card_id == first.card_id).values(route=lasting))

    def _tell(self, tx: Transaction, action: Row, message: str) -> None:
        self._outbox.post(tx, self._outbox.text(chat_of(action), message, action.route), action.turn_id)
