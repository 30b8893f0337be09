"""The connection `agenda`: the tasks, schedules and cards that are running for the asker, and ending them.

Each operation takes the skill's `ctx`, so the person that it acts for never comes from an argument.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from adapters.access import read_only
from bot.actions.cards import CardSender
from bot.chat.buttons import CANCEL, typed_forms
from bot.sdk import Result, escape
from bot.skills.catalog import Catalog
from bot.skills.context import CallContext
from bot.skills.results import Deferred
from bot.store.database import Store
from bot.store.tables import Action, ActionState, CardRow, actions, cards
from bot.store.tasks import LIVE, Task, TaskState, tasks
from bot.tasks.definition import step_from
from bot.tasks.lifecycle import Tasks
from bot.tasks.notices import Notices
from bot.tasks.outline import name_of
from bot.tasks.owners import Owners
from bot.tasks.schedules.book import Schedules
from bot.tasks.schedules.timing import when
from bot.tasks.schedules.watches import WATCH

Json = dict[str, Any]


class Agenda:
    def __init__(
        self,
        store: Store,
        catalog: Catalog,
        tasks: Tasks,
        book: Schedules,
        card_sender: CardSender,
        owners: Owners,
        notices: Notices,
    ) -> None:
        self._store = store
        self._catalog = catalog
        self._tasks = tasks
        self._schedules = book
        self._cards = card_sender
        self._owners = owners
        self._notices = notices

    @read_only
    def schedules(self, ctx: CallContext) -> list[Json]:
        return [
            {
                "id": row.id,
                "title": row.title,
                "timing": row.timing["label"],
                "target": row.content.get("target", "我的私聊"),
            }
            | {"next": when(datetime.fromtimestamp(row.next_at, ctx.now.tzinfo)) if row.kind != WATCH else ""}
            for row in self._schedules.of(ctx.asker.login)
        ]

    @read_only
    def tasks(self, ctx: CallContext) -> list[Json]:
        return [
            {"id": row.id, "title": row.title, "began": when(datetime.fromtimestamp(row.created_at, ctx.now.tzinfo))}
            | {"at": self._whereabouts(row), "stuck": row.state == TaskState.REVIEW}
            for row in self._live(ctx)
        ]

    @read_only
    def cards(self, ctx: CallContext) -> list[Json]:
        """Those that wait for the asker's answer, on the platform where they ask."""
        waiting = self._cards.open_cards(self._owners.user_key_of(ctx)) if ctx.caller.turn_id else []
        return [
            {"title": card.title, "fields": card.fields, "ways": typed_forms(card.buttons, card.code)}
            for card in waiting
        ]

    @read_only
    def approvals(self, ctx: CallContext) -> list[Json]:
        """The asker's confirmed cards that wait for someone else's consent."""
        held = self._store.where(
            Action, actions.c.requester == ctx.asker.login, actions.c.state == ActionState.AWAITING
        )
        by_card = {action.card_id: action for action in held}
        here = self._owners.user_key_of(ctx) if ctx.caller.turn_id else None
        return [
            {
                "title": card.title,
                "fields": card.fields,
                "approvers": [
                    name for level in by_card[card.card_id].approvals[-1:] for name in level["names"].values()
                ],
                "way_back": typed_forms([CANCEL.key], card.code)
                if card.user_key == here and CANCEL.key in card.buttons
                else "",
            }
            for card in self._store.where(CardRow, cards.c.card_id.in_(by_card))
        ]

    def cancel_schedule(self, ctx: CallContext, schedule_id: int) -> Result:
        row = next((row for row in self._schedules.of(ctx.asker.login) if row.id == schedule_id), None)
        if row is None:
            return Result("这个定时推送已经停止了。")
        return Deferred(
            f"已停止“{escape(row.title)}”。",
            change=lambda tx: self._schedules.stop(tx, row.id, "本人取消", ctx.asker.login),
        )

    def cancel_task(self, ctx: CallContext, task_id: int) -> Result:
        row = next((row for row in self._live(ctx) if row.id == task_id), None)
        if row is None:
            return Result("这个任务已经结束了。")
        login = ctx.asker.login
        return Deferred(
            f"已取消“{escape(row.title)}”。{self._notices.written_by(row.id)}",
            change=lambda tx: self._tasks.end(
                tx, row, TaskState.CANCELLED, f"{escape(ctx.asker.name)}取消了它。", login, announce=row.owner != login
            ),
        )

    def _live(self, ctx: CallContext) -> Sequence[Task]:
        login = ctx.asker.login
        theirs = sa.or_(sa.func.lower(tasks.c.owner) == login.lower(), tasks.c.starter == login)
        return self._store.where(Task, tasks.c.state.in_(LIVE), theirs)

    def _whereabouts(self, task: Task) -> str:
        live = (step for step in self._tasks.steps_of(task.id) if step.state in LIVE)
        return "、".join(name_of(step_from(step.definition), self._catalog.skills) for step in live)
