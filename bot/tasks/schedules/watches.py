"""A list that someone has asked us to watch. Each new row comes as a card whose buttons act on it."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from adapters.access import read_only
from adapters.errors import UnavailableError
from bot.actions.ledger import Ledger
from bot.chat.buttons import BUTTONS
from bot.chat.messenger import Address
from bot.chat.outbox import Outbox
from bot.config.approvals import QuietHours
from bot.sdk import Person, Preview, Ref, Result, SkillError, escape
from bot.skills.calls import ASKER, Caller, Proposal
from bot.skills.context import CallContext
from bot.skills.gate import Gate
from bot.skills.results import Deferred
from bot.store.database import Transaction
from bot.store.tasks import Schedule, schedules
from bot.tasks.owners import Owners
from bot.tasks.schedules.book import Schedules
from bot.tasks.schedules.timing import Timing

WATCH = "watch"

_TIMING = Timing(cron="*/2 * * * *", label="有新的就发")
_MOST_PAGES, _MOST_CARDS = 20, 5

Watch = Mapping[str, Any]
"""`title`, `noun`, the `skill` that lists with its `args`, and `choices`: for each button's key, a write whose
`parameter` takes a row."""


class Watches:
    def __init__(
        self, book: Schedules, gate: Gate, ledger: Ledger, outbox: Outbox, owners: Owners, quiet: QuietHours
    ) -> None:
        self._schedules = book
        self._gate = gate
        self._ledger = ledger
        self._outbox = outbox
        self._owners = owners
        self._quiet = quiet

    @read_only
    def card(self, ctx: CallContext, watch: Watch, dm: Mapping[str, Any] | None) -> Preview:
        if any(row.title == watch["title"] and row.kind == WATCH for row in self._schedules.of(ctx.asker.login)):
            raise SkillError(f"{watch['title']}已经开着了。")
        quiet = f"{self._quiet.start:%H:%M} 至 {self._quiet.end:%H:%M}，过后补发"
        fields = [("内容", f"有{watch['noun']}时，私聊发卡片给我"), ("免打扰", quiet)]
        return Preview(f"开启{watch['title']}？", fields, {"dm": dm or asdict(self._owners.dm_for(ctx, lasting=True))})

    def create(self, ctx: CallContext, watch: Watch, dm: Mapping[str, Any]) -> Result:
        rows = self._rows(watch, ctx.asker)
        content = {**watch, "seen": None if rows is None else [row.id for row in rows]}
        return Deferred(
            f"已开启{watch['title']}。不需要了就说“关闭{watch['title']}”。",
            change=lambda tx: self._schedules.add(
                tx, WATCH, watch["title"], _TIMING, content, ctx.asker.login, Address.stored(dm)
            ),
        )

    def _rows(self, watch: Watch, person: Person) -> list[Ref] | None:
        """From every page, or an old row would look new as it moved up. None if the list cannot be had now."""
        rows: list[Ref] = []
        for page in range(1, _MOST_PAGES + 1):
            result = self._gate.call(
                watch["skill"], {**watch["args"], "page": page}, Caller(person, ASKER, audited=False, retries=False)
            ).result
            if result is None or not result.success:
                return None
            rows += result.rows or []
            if not result.rows or len(rows) >= result.data["total"]:
                break
        return rows

    def firing(self, row: Schedule, late_for: float | None) -> Callable[[Transaction], object]:
        watch, dm = row.content, Address.stored(row.dm)
        try:
            person = None if self._quiet.seconds_left(self._schedules.now()) else self._owners.person(row.owner, row.dm)
        except UnavailableError:
            person = None
        if person is None or (rows := self._rows(watch, person)) is None:
            return lambda tx: None
        new = [] if watch["seen"] is None else [ref for ref in rows if ref.id not in watch["seen"]]
        offers = {
            ref: choices
            for ref in new[:_MOST_CARDS]
            if (choices := self._choices(watch, Caller(person, ASKER, rows=[ref])))
        }
        lines = [f"- {escape(ref.label)}" for ref in new if ref not in offers]
        listed = (
            self._outbox.text(dm.chat, "\n".join([f"你有 {len(lines)} 条{watch['noun']}：", "", *lines]), {})
            if lines
            else []
        )

        def change(tx: Transaction) -> None:
            tx.update(schedules, row.id, content={**watch, "seen": [ref.id for ref in rows]})
            for choices in offers.values():
                buttons = {BUTTONS[key]: proposal for key, proposal in choices.items()}
                self._ledger.offer(tx, buttons, dm, f"你有一条{watch['noun']}", _fields(list(choices.values())))
            self._outbox.post(tx, listed, None)

        return change

    def _choices(self, watch: Watch, caller: Caller) -> dict[str, Proposal]:
        calls = {
            key: self._gate.call(skill, {watch["parameter"]: "第1条"}, caller)
            for key, skill in watch["choices"].items()
        }
        return {key: call.proposal for key, call in calls.items() if call.proposal}


def _fields(proposals: list[Proposal]) -> list[tuple[str, str]]:
    """Where the buttons' writes differ, each one's value, in the order of the buttons."""
    shown = [dict(proposal.preview.fields) for proposal in proposals]
    labels = dict.fromkeys(label for fields in shown for label in fields)
    return [
        (label, " / ".join(dict.fromkeys(fields[label] for fields in shown if label in fields))) for label in labels
    ]
