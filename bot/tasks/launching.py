"""The connection `workflows`, through which a task is started from a chat.

Each operation takes the skill's `ctx`, so the person that it acts for never comes from an argument.
"""

import json
from typing import Any

import sqlalchemy as sa

from adapters.access import read_only
from bot.chat.messenger import Address
from bot.sdk import Preview, Result, SkillError, escape
from bot.skills.catalog import Catalog
from bot.skills.context import CallContext
from bot.skills.manifest import ADMIN
from bot.skills.results import Deferred, card_fields
from bot.store.database import Store, digest
from bot.store.tasks import LIVE, tasks
from bot.tasks.checking import plan_of
from bot.tasks.definition import Plan, WorkflowSkill
from bot.tasks.lifecycle import Tasks
from bot.tasks.notices import Notices
from bot.tasks.outline import Outline
from bot.tasks.owners import Owners
from bot.tasks.planning import Planner
from bot.tasks.rehearsal import Rehearsal
from bot.tasks.triggers import inputs_for

MOST_TASKS = 20

Json = dict[str, Any]


class Launcher:
    def __init__(
        self,
        store: Store,
        catalog: Catalog,
        tasks: Tasks,
        owners: Owners,
        notices: Notices,
        planner: Planner,
        rehearsal: Rehearsal,
    ) -> None:
        self._store = store
        self._catalog = catalog
        self._tasks = tasks
        self._owners = owners
        self._notices = notices
        self._planner = planner
        self._rehearsal = rehearsal

    @read_only
    def card(self, ctx: CallContext, skill: WorkflowSkill, args: Json) -> Preview:
        plan, owner = plan_of(skill, self._catalog.skills), self._owner(ctx, skill)
        self._dm(ctx, owner)
        other = [] if owner == ctx.asker.login else [("负责人", self._notices.name(owner))]
        fields = [
            *card_fields(skill.manifest, args),
            *other,
            *Outline(plan.steps, self._catalog.skills, in_full=False).fields,
        ]
        return Preview(f"开始“{skill.manifest.title}”？", fields, args, digest(json.dumps(plan.as_json()), owner))

    @read_only  # the task starts only if the result is committed, as a turn's or as a confirmed write's
    def start(self, ctx: CallContext, skill: WorkflowSkill, args: Json) -> Result:
        plan = plan_of(skill, self._catalog.skills)
        return self._started(
            ctx, skill.name, skill.manifest.title, plan, inputs_for(skill, args), self._owner(ctx, skill)
        )

    @read_only
    def rehearse(self, ctx: CallContext, name: str, args: Json) -> Result:
        skill = self._catalog.pick(name, ctx.asker)
        if not isinstance(skill, WorkflowSkill) or not skill.manifest.allows(ctx.asker.roles):
            raise SkillError(f"“{escape(skill.manifest.title)}”不是一个多步任务。", "not_found")
        if self._owner(ctx, skill) != ctx.asker.login and ADMIN not in ctx.asker.roles:
            raise SkillError("这个任务用的是别人的权限，只有本人或管理员能试运行。", "forbidden")
        ctx.saw_private = ctx.saw_hidden = True
        plan = plan_of(skill, self._catalog.skills)
        return self._rehearsal.of(skill.manifest.title, plan, inputs_for(skill, args), ctx.asker, ctx.caller.audited)

    @read_only
    def names(self, ctx: CallContext) -> dict[str, str]:
        """The workflows that the asker may use, with their titles."""
        return {info.name: info.title for info in ctx.skills() if self._catalog.skills[info.name].starts_task}

    @read_only
    def draft(self, ctx: CallContext, goal: str) -> Json:
        self._dm(ctx, ctx.asker.login)
        title, plan = self._planner.draft(goal, ctx.caller)
        return {"title": title, "plan": plan.as_json()}

    @read_only
    def draft_card(self, ctx: CallContext, draft: Json) -> Preview:
        fields = Outline(self._checked(ctx, draft).steps, self._catalog.skills, in_full=True).fields
        return Preview("按这个计划开始？", [("任务", draft["title"]), *fields], {"draft": draft})

    def start_draft(self, ctx: CallContext, draft: Json) -> Result:
        return self._started(ctx, "plan", draft["title"], Plan.model_validate(draft["plan"]), {}, ctx.asker.login)

    def _checked(self, ctx: CallContext, draft: Json) -> Plan:
        try:
            return self._planner.checked(draft["plan"], ctx.asker)
        except ValueError:
            raise SkillError("计划里有你现在不能用的功能，请重新发起。", "forbidden") from None

    def _owner(self, ctx: CallContext, skill: WorkflowSkill) -> str:
        run_as = skill.workflow.run_as
        return ctx.asker.login if run_as.lower() in ("", ctx.asker.login.lower()) else run_as

    def _dm(self, ctx: CallContext, owner: str) -> Address | None:
        """Raises SkillError if the task could not be started."""
        if ctx.caller.depth:
            raise SkillError("多步任务不能由其他功能代为启动。", "forbidden")
        live = sa.select(tasks.c.id).where(tasks.c.starter == ctx.asker.login, tasks.c.state.in_(LIVE))
        if len(self._store.rows(live)) >= MOST_TASKS:
            raise SkillError(f"你已经有 {MOST_TASKS} 个任务在进行，请先取消用不到的。", "too_many")
        return self._owners.dm_for(ctx, lasting=False) if owner == ctx.asker.login else None

    def _started(self, ctx: CallContext, name: str, title: str, plan: Plan, inputs: Json, owner: str) -> Result:
        dm, cause = self._dm(ctx, owner), {"starter": ctx.asker.login, "turn_id": ctx.caller.turn_id}
        where = (
            f"进展会发给{escape(self._notices.name(owner))}"
            if dm is None
            else "结果会私聊发给你"
            if ctx.in_group
            else "有结果我会告诉你"
        )
        return Deferred(
            f"已开始“{escape(title)}”，{where}。",
            change=lambda tx: self._tasks.start(tx, name, title, plan, inputs, owner, dm, **cause),
        )
