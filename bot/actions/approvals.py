"""A confirmed write that the rules hold back, on its way through its approvers."""

import time
from collections.abc import Sequence

from adapters.errors import UnavailableError
from bot.actions.approvers import Approvers
from bot.actions.cards import CardDraft, Origin
from bot.actions.ledger import APPROVAL, APPROVING, Ledger, proposal_of
from bot.actions.wording import in_full
from bot.chat.buttons import AGREE, CANCEL, REFUSE, typed_forms, with_a_reason
from bot.chat.messenger import Address
from bot.chat.outbox import Outbox
from bot.config import logs
from bot.config.approvals import Who
from bot.jobs.queue import Job, Queue
from bot.people.identity import Identity, TurnedAwayError
from bot.sdk import Person, SkillError, escape
from bot.store import audit
from bot.store.database import Store, Transaction
from bot.store.records import Json
from bot.store.tables import Action, ActionState, CardRow, InboxMessage, actions, cards, inbox

_DIRECTORY_RETRY_S = 30
_AWAITING = "等待审批"
_REMARK = "(remark)"  # beside a write's arguments in the audit log

Asked = list[tuple[Person, Address]]


class Approvals:
    """Asks each level of approvers in turn. A card's actions record who was asked, and who answered."""

    def __init__(
        self, store: Store, queue: Queue, outbox: Outbox, ledger: Ledger, approvers: Approvers, identity: Identity
    ) -> None:
        self._store = store
        self._queue = queue
        self._outbox = outbox
        self._ledger = ledger
        self._cards = ledger.cards
        self._rules = ledger.rules
        self._approvers = approvers
        self._identity = identity

    def pressed(self, tx: Transaction, card: CardRow, key: str, origin: Origin) -> None:
        self._cards.decide(tx, card, key, origin)
        if not (waiting := self._waiting(tx, card.ref)):
            self._reply(tx, card, "这件事已经结束了，不用再审批。", origin)
            return
        first, (*earlier, level) = waiting[0], waiting[0].approvals
        for action in waiting:
            outcome = "agreed" if key == AGREE.key else "refused"
            audit.record(
                tx,
                card.holder,
                "approval",
                action.skill,
                action.args | ({_REMARK: card.remark} if card.remark else {}),
                outcome,
                turn_id=origin.turn_id,
                action_id=action.id,
            )
        answer = {"by" if key == AGREE.key else "refused_by": card.holder, "remark": card.remark}
        _record(tx, waiting, [*earlier, level | answer])
        self._queue.add(tx, APPROVAL, first.id)
        thanks = f"{'已同意' if key == AGREE.key else '已拒绝'}，我会告诉申请人。"
        invitation = (
            f"想说明理由，可以回复{with_a_reason(card.code)}。" if key == REFUSE.key and not card.remark else ""
        )
        self._reply(tx, card, thanks + invitation, origin)

    def explained(self, tx: Transaction, card: CardRow, reason: str) -> bool:
        """Passes on a reason that was given after the button. False if that refusal did not count."""
        kept = tx.where(Action, actions.c.id == card.ref, lock=True)  # retention may have removed it
        if not kept or kept[0].approvals[-1].get("refused_by") != card.holder:
            return False
        first, (*earlier, level) = kept[0], kept[0].approvals
        if waiting := self._waiting(tx, card.ref):  # the requester has yet to hear of the refusal itself
            _record(tx, waiting, [*earlier, level | {"remark": reason}])
        else:
            name, title = escape(level["names"][card.holder]), escape(self._title(tx, first))
            self._tell(tx, first, f"{name}拒绝“{title}”的理由：{escape(reason)}")
        audit.record(tx, card.holder, "approval", first.skill, {_REMARK: reason}, "refused", action_id=first.id)
        return True

    def expired(self, tx: Transaction, card: CardRow, origin: Origin) -> None:
        if waiting := self._waiting(tx, card.ref):
            late = f"没有执行：“{escape(self._title(tx, waiting[0]))}”到期还没有人审批。需要的话请重新发起。"
            self._ledger.settle_all(tx, waiting, ActionState.EXPIRED, late)

    def _waiting(self, tx: Transaction, first_id: int) -> Sequence[Action]:
        (first,) = tx.where(Action, actions.c.id == first_id, lock=True)
        return self._ledger.on_card(tx, first.card_id, ActionState.AWAITING)

    def advance(self, job: Job) -> None:
        """Rules and approvers are read afresh, so the answer of someone who has lost the role does not count."""
        first = self._store.get(Action, job.ref)
        logs.of_turn(first.turn_id)
        sharing = self._store.where(Action, actions.c.card_id == first.card_id, actions.c.state == ActionState.AWAITING)
        proposals = [proposal_of(action) for action in sharing]
        try:
            if job.keeps_crashing:
                raise SkillError("小办内部出错了，请联系管理员。")
            requester = self._identity.by_key(first.user_key)
            refuser = self._refuser(first, requester)
            levels = [] if refuser else self._rules.levels(proposals, first.requester, first.card_id)
            unmet = self._first_unmet(levels, requester, first)
        except (SkillError, TurnedAwayError, UnavailableError) as error:
            if isinstance(error, UnavailableError) and time.time() < first.created_at + self._cards.patience:
                with job.retry(_DIRECTORY_RETRY_S):
                    return
            reason = "员工信息一直查不到。" if isinstance(error, UnavailableError) else error
            with job.finish() as tx:
                self._ledger.settle_all(tx, self._waiting(tx, first.id), ActionState.FAILED, f"没有执行：{reason}")
            return
        with job.finish() as tx:
            if not (waiting := self._waiting(tx, first.id)):
                return
            if refuser:
                refusal = f"没有执行：{escape(refuser.name)}拒绝了“{escape(self._title(tx, first))}”。"
                refusal += f"理由：{escape(remark)}" if (remark := waiting[0].approvals[-1].get("remark")) else ""
                self._ledger.settle_all(tx, waiting, ActionState.CANCELLED, refusal, by=refuser.login)
            elif unmet:
                self._ask(tx, waiting, requester, *unmet)
            else:
                self._ledger.release(tx, waiting)
                agreed = [name + (f"（{remark}）" if remark else "") for name, remark in _consents(first)]
                self._tell(tx, first, f"{escape('、'.join(agreed))}已同意，正在办理。" if agreed else "")

    def _refuser(self, first: Action, requester: Person) -> Person | None:
        if not first.approvals or not (login := first.approvals[-1].get("refused_by")):
            return None
        entitled = self._approvers.reachable(Who.model_validate(first.approvals[-1]["who"]), requester)
        return next((person for person, _ in entitled if person.login == login), None)

    def _first_unmet(self, levels: list[Who], requester: Person, first: Action) -> tuple[Who, Asked] | None:
        """Someone who fills two levels has agreed for both."""
        agreed = {level["by"] for level in first.approvals if level["who"]}
        for who in levels:
            asked = self._approvers.find(who, requester)
            if not any(person.login in agreed for person, _ in asked):
                return who, asked
        return None

    def _ask(self, tx: Transaction, waiting: Sequence[Action], requester: Person, who: Who, asked: Asked) -> None:
        first, names = waiting[0], {person.login: person.name for person, _ in asked}
        proposals = [proposal_of(action) for action in waiting]
        title, fields = in_full([proposal.preview for proposal in proposals])
        totals = self._rules.running_totals(tx, proposals, first.requester, first.card_id)
        applicant = requester.name + (f"（{requester.department}）" if requester.department else "")
        earlier = "；".join(f"{name}：{remark or AGREE.label}" for name, remark in _consents(first))
        question = f"请审批：{title.rstrip('？')}"
        draft = CardDraft(
            APPROVING,
            first.id,
            question,
            [("申请人", applicant), *fields, *totals, *([("已同意", earlier)] if earlier else [])],
            [AGREE, REFUSE],
            self._cards.patience,
            reminds=True,
        )
        for _, address in asked:
            self._cards.put(tx, draft, address, Origin())
        _record(tx, waiting, [*first.approvals, {"who": who.model_dump(), "names": names, "by": None}])
        own_card = cards.c.card_id == first.card_id
        unmarked = own_card & cards.c.status.is_(None)
        if tx.where(InboxMessage, inbox.c.id == first.turn_id, inbox.c.card_id == first.card_id):
            self._cards.close(tx, unmarked, _AWAITING, Origin(first.turn_id, first.route))
        else:  # WeCom lets a card that nobody has clicked change only once, and that is kept for the outcome
            tx.execute(cards.update().where(unmarked).values(status=_AWAITING))
        (own,) = tx.where(CardRow, own_card)
        way_back = f"想撤回可以回复{typed_forms([CANCEL.key], own.code)}。" if CANCEL.key in own.buttons else ""
        self._tell(tx, first, f"已交给{escape('、'.join(names.values()))}审批，有结果我会告诉你。{way_back}")
        # The way to answer the press lasts minutes, and an approval may take days.
        lasting = {name: value for name, value in first.route.items() if name == "user"}
        tx.execute(actions.update().where(actions.c.card_id == first.card_id).values(route=lasting))

    def _title(self, tx: Transaction, action: Action) -> str:
        (own,) = tx.where(CardRow, cards.c.card_id == action.card_id)
        return (action.title if self._ledger.is_alone(tx, action) else own.title).rstrip("？")

    def _reply(self, tx: Transaction, card: CardRow, message: str, origin: Origin) -> None:
        self._outbox.post(tx, self._outbox.text(card.chat, message, origin.route), origin.turn_id)

    def _tell(self, tx: Transaction, action: Action, message: str) -> None:
        self._outbox.post(tx, self._outbox.text(action.chat, message, action.route), action.turn_id)


def _consents(action: Action) -> list[tuple[str, str | None]]:
    """The name of each who has agreed under a rule, with their comment."""
    given = (level for level in action.approvals if level["who"] and level["by"])
    return [(level["names"][level["by"]], level.get("remark")) for level in given]


def _record(tx: Transaction, waiting: Sequence[Action], approvals: list[Json]) -> None:
    for action in waiting:
        tx.update(actions, action.id, approvals=approvals)
