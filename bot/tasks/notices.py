"""Who hears that a task has ended, and what."""

from contextlib import suppress

from adapters.errors import UnavailableError
from bot.actions.approvers import Approvers
from bot.chat.messenger import Address
from bot.chat.outbox import Outbox, Outgoing
from bot.config import logs
from bot.config.approvals import Who
from bot.jobs.queue import Job
from bot.people.identity import TurnedAwayError
from bot.sdk import Person, escape
from bot.store.database import Store
from bot.store.tables import Action, ActionState, actions
from bot.store.tasks import Schedule, Task, TaskState, steps
from bot.tasks.owners import Owners

_ASK_AGAIN_S = 60
_ENDINGS = {TaskState.DONE: "已完成", TaskState.FAILED: "没有完成", TaskState.CANCELLED: "已取消"}


class Notices:
    def __init__(self, store: Store, outbox: Outbox, owners: Owners, approvers: Approvers, duty: Who) -> None:
        self._store = store
        self._outbox = outbox
        self._owners = owners
        self._approvers = approvers
        self._duty = duty

    def on_duty(self) -> list[Address]:
        with suppress(UnavailableError):
            return [address for _, address in self._approvers.reachable(self._duty, Person("", ""))]
        return []

    def is_in_charge(self, login: str, task: Task) -> bool:
        """Whether they are on duty, or the task's owner and still employed. Raises UnavailableError."""
        if login.lower() == task.owner.lower():
            return self.owner_of(task) is not None
        return any(person.login == login for person, _ in self._approvers.reachable(self._duty, Person("", "")))

    def owner_of(self, row: Task | Schedule) -> Address | None:
        """Of a task or a schedule. One who has left hears nothing that holds company data."""
        with suppress(TurnedAwayError):
            with suppress(UnavailableError):
                self._owners.person(row.owner, row.dm)
            return self._owners.address(row.owner, row.dm)
        return None

    def name(self, login: str) -> str:
        with suppress(TurnedAwayError, UnavailableError):
            return self._owners.person(login, None).name
        return login

    def written_by(self, task_id: int) -> str:
        """Markdown on the writes that outlast a task which ends early."""
        made = actions.select().join(steps, steps.c.id == actions.c.step_id).where(steps.c.task_id == task_id)
        count = len(self._store.rows(made.where(actions.c.state == ActionState.DONE)))
        return f"\n\n它已经办好的 {count} 项操作不会自动撤销。" if count else ""

    def announce(self, job: Job) -> None:
        task = self._store.get(Task, job.ref)
        logs.of_turn(task.turn_id)
        try:
            messages = [] if job.keeps_crashing else self._messages(task)
        except UnavailableError:  # what ended the task may also hide where its owner is
            with job.retry(_ASK_AGAIN_S):
                return
        with job.finish() as tx:
            self._outbox.post(tx, messages, task.turn_id)

    def _messages(self, task: Task) -> list[Outgoing]:
        headline, owner = f"任务“{escape(task.title)}”{_ENDINGS[task.state]}。", self.owner_of(task)
        said: list[tuple[Address | None, str]] = []
        if task.state != TaskState.DONE:
            detail = f"{headline}{task.outcome}{self.written_by(task.id)}"
            said += (
                [(owner, detail)]
                if owner
                else [
                    (address, f"{headline}负责人（{escape(task.owner)}）已经联系不上。") for address in self.on_duty()
                ]
            )
        elif task.starter == task.owner and not self._told_the_owner(task):
            said.append((owner, f"{headline}\n\n{task.outcome}"))
        if task.starter and task.starter != task.owner:  # it ran with another's rights, so its data is not theirs
            said.append((self._owners.address(task.starter, None), headline))
        return [message for to, text in said if to for message in self._outbox.text(to.chat, text, {})]

    def _told_the_owner(self, task: Task) -> bool:
        """Whether its last step was a message to them, or a write whose outcome they have heard."""
        last = self._store.first(steps.select().where(steps.c.task_id == task.id).order_by(steps.c.id.desc()).limit(1))
        if last is None or last.state != TaskState.DONE:
            return False
        wrote = self._store.find(Action, actions.c.step_id == last.id)
        return wrote is not None or (
            "deliver" in last.definition
            and not last.input["person"]
            and last.definition.get("to", {}).keys() <= {"person"}
        )
