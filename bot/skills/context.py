"""The `ctx` that a handler is given."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, tzinfo
from typing import Any, Protocol, TypeVar

from adapters.access import is_read_only
from adapters.errors import RefusedError, UnavailableError
from bot.jobs.deadline import within
from bot.language import dates
from bot.sdk import File, Person, Ref, Result, SentInvoice, SkillError, SkillInfo, escape
from bot.skills import arguments, references
from bot.skills.calls import Call, Caller
from bot.skills.catalog import Skill
from bot.skills.connections import Connections
from bot.skills.hooks import Hook, call_hook

_Days = TypeVar("_Days", date, dates.Period)

_DEEPEST_CALL = 4


@dataclass(frozen=True)
class Services:
    """What the wiring offers to skills."""

    connections: Connections
    options: Mapping[str, dict[str, Any]]
    timezone: tzinfo
    attachment: Callable[[int], File | None]  # the file that goes with a turn
    invoices: Callable[[int, Person], list[SentInvoice]]


class NestedCalls(Protocol):
    """The gate, as a running skill needs it."""

    def call(self, name: str, args: dict[str, Any], caller: Caller) -> Call: ...

    def usable_by(self, person: Person) -> list[Skill]: ...


class CallContext:
    def __init__(
        self, gate: NestedCalls, services: Services, caller: Caller, precondition: Any = None, key: str | None = None
    ) -> None:
        self.asker = caller.person
        self.in_group = caller.audience.is_group
        self.now = datetime.now(services.timezone)
        self.precondition = precondition
        self.idempotency_key = key
        self.may_write = self.may_have_written = False
        self.used_conversation = False
        self.saw_private = self.saw_hidden = False
        self._gate = gate
        self._services = services
        self.caller = caller
        self._connections: Mapping[str, Any] = {}
        self._looks: dates.Looks = "back"

    def seconds_left(self) -> float:
        return self.caller.deadline - time.monotonic()

    def invoke(self, skill: Skill, hook: Hook, args: dict[str, Any]) -> Any:
        self._connections = self._services.connections.seen_by(skill.built_in)
        self._looks = arguments.looks({"format": "date"}, skill.writes)
        outcome = within(min(skill.manifest.timeout, self.seconds_left()), lambda: call_hook(hook, args, ctx=self))
        self.saw_private |= isinstance(outcome, Result) and outcome.private
        return outcome

    def connection(self, name: str) -> Any:
        if name not in self._connections:
            raise SkillError(f"管理员还没有配置 {escape(name)} 连接。", "not_configured")
        return _Guarded(self._connections[name], self)

    def call(self, skill: str, /, **args: Any) -> Result:
        if self.caller.depth >= _DEEPEST_CALL:
            raise RecursionError(f"skills call each other more than {_DEEPEST_CALL} deep")
        call = self._gate.call(skill, args, replace(self.caller, depth=self.caller.depth + 1))
        self.used_conversation |= bool(self.caller.rows or self.caller.subject or self.caller.earlier)
        self._inherit([call])
        assert call.result is not None  # a nested call is never a write
        return call.result

    def recall(self, kind: str, phrase: str) -> Ref | None:
        found = references.resolve(kind, phrase.strip(), self.caller.rows, self.caller.subject)
        self.used_conversation |= found is not None
        return found

    def day(self, phrase: str) -> date:
        return self._read_date(dates.day, phrase)

    def period(self, phrase: str) -> dates.Period:
        return self._read_date(dates.period, phrase)

    def _read_date(self, read: Callable[[str, date, dates.Looks], _Days], phrase: str) -> _Days:
        try:
            return read(phrase, self.now.date(), self._looks)
        except dates.PhraseError as error:
            raise SkillError(f"“{escape(phrase[:60])}”：{error}。", arguments.INVALID) from None

    def attachment(self) -> File | None:
        self.used_conversation = True
        return self._services.attachment(self.caller.turn_id) if self.caller.turn_id else None

    def invoices(self) -> list[SentInvoice]:
        self.used_conversation = True
        return self._services.invoices(self.caller.turn_id, self.asker) if self.caller.turn_id else []

    def results(self) -> list[Result]:
        self.used_conversation = True
        self._inherit(self.caller.earlier)
        made = ((call.result, (call.skill, call.args)) for call in self.caller.earlier)
        return [replace(result, origin=origin) for result, origin in made if result and result.success]

    def options(self, pack: str) -> dict[str, Any]:
        return self._services.options.get(pack, {})

    def skills(self) -> list[SkillInfo]:
        return [
            SkillInfo(
                skill.name, skill.manifest.title, skill.manifest.plain_examples, skill.writes, skill.manifest.topic
            )
            for skill in self._gate.usable_by(self.asker)
        ]

    def _inherit(self, calls: Sequence[Call]) -> None:
        self.saw_private |= any(call.private for call in calls)
        self.saw_hidden |= any(call.hidden for call in calls)


class _Guarded:
    """A connection whose writing operations are closed outside a confirmed write, and watched inside one."""

    def __init__(self, connection: Any, context: CallContext) -> None:
        self._connection = connection
        self._context = context

    def __getattr__(self, name: str) -> Callable[..., Any]:
        operation: Callable[..., Any] = getattr(self._connection, name)
        context = self._context
        if is_read_only(operation):
            return operation

        def write(*args: Any, **options: Any) -> Any:
            if not context.may_write:
                raise PermissionError(f"{name} is not read-only, so only a confirmed write may call it")
            before, context.may_have_written = context.may_have_written, True
            try:
                return operation(*args, **options)
            except (RefusedError, UnavailableError):
                context.may_have_written = before
                raise

        return write
