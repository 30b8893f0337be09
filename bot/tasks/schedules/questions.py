"""Turns a question into calls that can be made again and again, with no model and nobody there to ask."""

import re
from typing import Any

from bot.agent.answer import Answer, Question
from bot.agent.slots import Slots
from bot.agent.toolbox import CHECKED
from bot.chat.quotas import Quotas
from bot.sdk import SkillError, escape
from bot.skills.arguments import DATE_FORMATS, INVALID
from bot.skills.calls import Audience, Call, Caller
from bot.skills.context import CallContext
from bot.skills.gate import Gate
from bot.skills.results import plain
from bot.tasks.definition import WorkflowSkill
from bot.turns.answering import Answerer

NOT_SCHEDULED = "not_scheduled"

_MOST_CALLS = 5
_ONLY_A_REMINDER = "只要到点提醒的话，可以说“每天9点提醒我去看邮件”。"
_THE_LAST_ANSWER = re.compile(
    "它|一[份下次]|(?:(?:刚才|上面)的?|[这那][个份张些]?)+(?:结果|列?表|表格|名单|清单|数据)?|结果"
)


def stored(call: Call) -> dict[str, Any]:
    """With its periods as said, so that 昨天 moves with each run."""
    return {"skill": call.skill, "args": {name: value for name, value in call.given.items() if value not in (None, "")}}


class Questions:
    def __init__(self, answerer: Answerer, quotas: Quotas, gate: Gate) -> None:
        self._answerer = answerer
        self._quotas = quotas
        self._gate = gate
        self._catalog = gate.catalog

    def calls(self, ctx: CallContext, question: str, for_others: bool = False) -> list[Call]:
        """The calls that answer all of it, each made once. Raises SkillError if any part would be left out."""
        answers = self._answers(ctx, question, for_others)
        calls = [call for answer in answers for call in answer.calls]
        if calls and isinstance(skill := self._catalog.skills.get(calls[-1].skill), WorkflowSkill):
            if skill.writes or skill.workflow.run_as:
                raise SkillError(f"“{escape(skill.manifest.title)}”要定时运行，请联系管理员。", NOT_SCHEDULED)
            if len(answers) > 1 or (len(calls) > 1 and not answers[0].model_calls):
                raise SkillError(f"“{escape(skill.manifest.title)}”是一个多步任务，请单独设置。", NOT_SCHEDULED)
            return calls[-1:]
        for answer in answers:
            for call in answer.calls[-1:] if answer.model_calls else answer.calls:  # a model may mend a failure
                if (called := self._catalog.skills.get(call.skill)) and called.writes:
                    raise SkillError(f"定时推送只能查询，写操作需要每次确认。{_ONLY_A_REMINDER}", NOT_SCHEDULED)
                if call.result and not call.result.success:
                    ctx.saw_private |= call.private
                    raise SkillError(call.result.message, NOT_SCHEDULED)
        if not answers or not all(any(map(self._stands_alone, answer.calls)) for answer in answers):
            advice = f"请换成能直接问我的说法，比如“我的待办”。{_ONLY_A_REMINDER}"
            raise SkillError(f"我不知道“{escape(question[:60])}”要查什么。{advice}", INVALID)
        if len(calls := [call for call in calls if self._stands_alone(call)]) > _MOST_CALLS:
            raise SkillError(f"一次最多 {_MOST_CALLS} 项查询，请分开设置。", NOT_SCHEDULED)
        for call in calls:
            self._check_dates(call, question)
        return calls

    def title(self, question: str, calls: list[Call]) -> str:
        """这个 would say nothing in a list of schedules."""
        return self.said(stored(calls[0])) if _THE_LAST_ANSWER.fullmatch(question) else question

    def said(self, call: dict[str, Any]) -> str:
        """A stored call, for a card."""
        manifest = self._catalog.skills[call["skill"]].manifest
        filters = "，".join(f"{manifest.label(name)} {plain(value)}" for name, value in call["args"].items())
        return manifest.title + (f"（{filters}）" if filters else "")

    def _answers(self, ctx: CallContext, question: str, for_others: bool) -> list[Answer]:
        # With no conversation to lean on, as it will be at each firing. At this depth a write is refused,
        # and since nobody can be asked, no word of the question may be ignored.
        caller = Caller(
            ctx.asker,
            Audience(for_others or ctx.in_group),  # a failure is shown where it was asked
            deadline=ctx.caller.deadline,
            turn_id=ctx.caller.turn_id,
            audited=ctx.caller.audited,
            depth=1,
        )
        if _THE_LAST_ANSWER.fullmatch(question):
            ctx.used_conversation = True
            last = [call for call in ctx.caller.earlier[-1:] if call.skill]
            return [Answer(calls=[self._gate.call(call.skill, call.given, caller)]) for call in last]
        refusal = self._quotas.model_refusal(ctx.asker)
        for parts in _readings(question):
            answers = [self._answerer.answer(Question(part), caller, Slots(), refusal) for part in parts]
            if all(map(_is_whole, answers)):
                return answers
        return []

    def _check_dates(self, call: Call, question: str) -> None:
        """A model that works 昨天 out would have every run report the same day."""
        for name, schema in self._catalog.skills[call.skill].manifest.properties.items():
            year = re.search(r"\d{4}", str(call.given.get(name))) if schema.get("format") in DATE_FORMATS else None
            if year and year[0] not in question:
                raise SkillError("这样每次发的都会是同一天的数据。请把日期说成“昨天”“上周”或“本月”。", NOT_SCHEDULED)

    def _stands_alone(self, call: Call) -> bool:
        """A calculation or a file is made of figures that the next run will not have."""
        if not call.result or not call.result.success or call.result.files or call.result.unsure:
            return False
        return not any(schema.get(CHECKED) for schema in self._catalog.skills[call.skill].manifest.properties.values())


def _readings(question: str) -> list[list[str]]:
    """As it stands; 库存报表 as 库存; and as several questions."""
    bare = re.sub("(?<=.)的?(?:报表|报告|[日周月]报|汇总)$", "", question)
    parts = re.split("[、和]|以及|还有", bare)
    return [[question]] + [[bare]] * (bare != question) + [parts] * (1 < len(parts) <= _MOST_CALLS)


def _is_whole(answer: Answer) -> bool:
    return bool(answer.calls) and answer.route != "partial"
