"""A step that calls a skill. A write is an action like any other, and the step waits for its end."""

from dataclasses import replace

from bot.actions.cards import Origin
from bot.actions.ledger import ENDINGS, Ledger
from bot.actions.wording import in_full
from bot.sdk import Result, SkillError, escape
from bot.skills.arguments import INVALID
from bot.skills.calls import Proposal
from bot.skills.catalog import Skill
from bot.skills.gate import CHANGED, CONFLICT, Gate
from bot.store.database import Store
from bot.store.tables import Action, ActionState
from bot.store.tasks import READ_BY_OTHERS
from bot.tasks.references import Unknown
from bot.tasks.steps.base import Run, Trial, call_skill
from bot.tasks.steps.consent import Consents
from bot.tasks.steps.model import StepModel
from bot.tasks.walk import HIDDEN, Json


class SkillRunner:
    def __init__(self, store: Store, gate: Gate, ledger: Ledger, model: StepModel, consents: Consents) -> None:
        self._store = store
        self._gate = gate
        self._ledger = ledger
        self._model = model
        self._consents = consents

    def run(self, run: Run) -> Result | None:
        result, place = self._attempt(run)
        if result and not result.success and self._repair(run, result, place):
            result, _ = self._attempt(run)
        return result

    def rehearse(self, run: Trial) -> tuple[Result, str]:
        if self._skill(run).writes:  # no card follows, so the audit log must not say that one was proposed
            run.caller = replace(run.caller, audited=False)
        found = [self._call(run, args) for args in self._arguments(run)]
        if result := next((each for each in found if isinstance(each, Result)), None):
            return result, f"已查询\n{result.notice}".strip() if result.success else result.message
        proposals = [each for each in found if isinstance(each, Proposal)]
        if not proposals:
            return Result("", []), "没有要办理的"
        self._gate.vet(proposals, run.caller.person)
        _, fields = in_full([proposal.preview for proposal in proposals])
        levels = "、".join(who.label for who in self._ledger.rules.levels(proposals, run.caller.person.login))
        lead = "会发出确认卡片" + (f"，并需要{escape(levels)}审批" if levels else "")
        said = "\n".join([f"{lead}：", "", *(f"- {escape(label)}：{escape(value)}" for label, value in fields)])
        return Result("（实际运行时的结果）", Unknown("（实际运行时的值）")), said

    def _skill(self, run: Trial) -> Skill:
        if run.step.skill not in self._gate.catalog.skills:
            raise SkillError(f"{escape(run.step.skill)} 这项功能已经不存在了。", "not_configured")
        return self._gate.catalog.pick(run.step.skill, run.caller.person)

    def _arguments(self, run: Trial) -> list[Json]:
        """For each call that the step makes. A repair's take the place of those that it was given."""
        given = run.input["each"] if "each" in run.input else [run.input["args"]]
        return [run.notes.get("args", {}).get(str(place), args) for place, args in enumerate(given)]

    def _call(self, run: Trial, args: Json) -> Result | Proposal:
        call = call_skill(self._gate, self._skill(run).name, args, run.caller, run.input)
        run.inherit(call)
        if call.left_out or len(call.proposals) > 1:  # a place in the step's list holds one write
            return Result.failure(INVALID, "任务里的一次调用只能办一项，请逐项列出。")
        return call.result or call.proposals[0]

    def _attempt(self, run: Run) -> tuple[Result | None, int]:
        """With a failure, the place of the call that failed."""
        wanted = self._arguments(run)
        made = self._store.where(Action, step_id=run.row.id)
        latest = {action.place: action for action in made}
        if any(action.state not in ENDINGS for action in made):
            return None, 0
        unheard = [a for a in made if a.state != ActionState.DONE and a.id > run.notes.get("heard", 0)]
        for action in [*(action for action in made if action.state == ActionState.UNKNOWN), *unheard][:1]:
            run.notes["heard"] = made[-1].id  # so that a further run makes a new card
            return _result(action), action.place

        proposals = {}
        for place, args in enumerate(wanted):
            if place not in latest or latest[place].state != ActionState.DONE:
                if isinstance(found := self._call(run, args), Result):
                    return found, place
                proposals[place] = found
        if proposals:
            return self._propose(run, proposals), 0
        done = [_result(latest[place]) for place in range(len(wanted))]
        together = Result("\n\n".join(result.message for result in done), [result.data for result in done])
        return together if "each" in run.input else done[0], 0

    def _propose(self, run: Run, proposals: dict[int, Proposal]) -> Result | None:
        """Gives a failure if an approver who was asked again did not agree."""
        self._gate.vet(list(proposals.values()), run.caller.person)
        consent = self._consents.check(run, [proposal.preview for proposal in proposals.values()])
        if consent is None or not consent.success:
            return consent
        run.notes[READ_BY_OTHERS] = run.caller.audience.is_group
        about = [("任务", run.task.title), *run.notice_fields()]
        owner, origin = replace(run.owner, login=run.caller.person.login), Origin(run.task.turn_id)
        run.effects.append(
            lambda tx: self._ledger.propose_for_step(tx, run.row.id, proposals, owner, origin, about, consent.data)
        )
        return None

    def _repair(self, run: Run, failure: Result, place: int) -> bool:
        """Once for a step. Whether there is now something else to try."""
        is_stale = failure.error_code in (CONFLICT, CHANGED)  # a new card, which shows how things stand, mends that
        if run.notes.get("repaired") or not run.step.repair or not (is_stale or failure.remedy == "repairable"):
            return False
        run.notes["repaired"] = True
        if is_stale:
            return True
        args = self._arguments(run)[place]
        mended = None if HIDDEN in run.taint else self._model.mend(run, self._skill(run), args, failure)
        if mended is None or mended == args:
            return False
        run.notes["args"] = run.notes.get("args", {}) | {str(place): mended}
        return True


def _result(action: Action) -> Result:
    kept = action.result
    message = kept["message"] or f"“{escape(action.title)}”{ENDINGS[action.state]}。"
    return Result(message, kept["data"] if kept["success"] else None, kept["success"], kept["error_code"])
