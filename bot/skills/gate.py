"""The one gate for skill calls: scope, arguments, confirmation, limits and audit."""

import time
from dataclasses import dataclass, replace
from typing import Any

import structlog

from adapters.errors import OutcomeUnknownError, RefusedError, RemoteError, UnavailableError
from bot import audit, logs
from bot.deadline import within
from bot.sdk import Person, Preview, Result, SkillError, escape
from bot.skills import arguments, results
from bot.skills.catalog import Catalog, Skill
from bot.skills.context import CallContext, Caller, Services
from bot.skills.hooks import Hook, call_hook
from bot.store.database import Store

log = structlog.get_logger()

UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Proposal:
    """A write that has passed the gate and now needs its press."""

    skill: str
    preview: Preview


@dataclass(frozen=True)
class Call:
    """Has a result or a proposal. A private one must not be shown to a group, nor anything made from it."""

    skill: str
    args: dict[str, Any]
    result: Result | None = None
    proposal: Proposal | None = None
    private: bool = False
    hidden: bool = False  # from the model

    def as_json(self) -> dict[str, Any]:
        return {"skill": self.skill, "args": self.args, "result": self.result and self.result.as_json()}


class Gate:
    def __init__(self, catalog: Catalog, services: Services, store: Store, read_only: bool) -> None:
        self.catalog = catalog
        self._services = services
        self._store = store
        self._read_only = read_only

    def usable_by(self, person: Person) -> list[Skill]:
        skills = self.catalog.skills.values()
        return [skill for skill in skills if skill.name not in self.catalog.off and skill.manifest.allows(person.roles)]

    def call(self, name: str, args: dict[str, Any], caller: Caller) -> Call:
        """Runs a read, or proposes a write. A failure is a result, never an exception."""
        context = CallContext(self, self._services, caller)
        call = Call(name, args)
        try:
            skill = self._admit(name, caller)
            call = replace(call, private=skill.manifest.audience != "group" and name not in caller.opened)
            call = replace(call, hidden=skill.manifest.hide_from_model)
            call = replace(call, args=arguments.normalise(skill.manifest, args, context.now))
            caller.progress(skill.manifest.title)
            if skill.writes:
                call = replace(call, proposal=Proposal(name, self._preview(skill, call.args, context, caller)))
            else:
                call = replace(call, result=self._read(skill, call.args, context, caller))
        except Exception as error:
            call = replace(call, result=_failure(name, error))
        outcome = "proposed" if call.result is None else call.result.error_code or "ok"
        if caller.audited:
            with self._store.transaction() as tx:
                audit.record(tx, caller.person.login, "call", name, call.args, outcome, turn_id=caller.turn_id)
        return replace(call, private=call.private or context.saw_private, hidden=call.hidden or context.saw_hidden)

    def recheck(self, proposal: Proposal, caller: Caller) -> Result | None:
        """Why a confirmed write may no longer run, if anything. Raises UnavailableError if that cannot be told."""
        context = CallContext(self, self._services, caller)
        try:
            fresh = self._preview(self._admit(proposal.skill, caller), proposal.preview.args or {}, context, caller)
        except (UnavailableError, OutcomeUnknownError, TimeoutError) as error:
            raise UnavailableError(str(error)) from None
        except Exception as error:
            return _failure(proposal.skill, error)
        if fresh.precondition != proposal.preview.precondition:
            return Result.failure("changed", "发出卡片之后，情况有了变化。请重新发起，核对后再确认。")
        return None

    def write(self, proposal: Proposal, caller: Caller) -> Result:
        """Runs a confirmed write. Raises UnavailableError if it provably never left, else OutcomeUnknownError."""
        skill, preview = self.catalog.skills[proposal.skill], proposal.preview
        context = CallContext(self, self._services, caller, may_write=True, precondition=preview.precondition)
        try:
            return results.standard(_invoke(skill, skill.handle, preview.args or {}, context, caller), skill.manifest)
        except Exception as error:
            if isinstance(error, UnavailableError) and not context.may_have_written:
                raise
            failure = _failure(skill.name, error)
            if isinstance(error, SkillError | RefusedError) and not context.may_have_written:
                return failure
            raise OutcomeUnknownError(type(error).__name__) from None
        finally:
            context.may_write = False  # a handler that outlived its timeout starts nothing more

    def look_up(self, proposal: Proposal, caller: Caller) -> Result | None:
        """The result of a write whose outcome is unknown, if the skill can see that it took effect."""
        skill, preview = self.catalog.skills.get(proposal.skill), proposal.preview
        if skill is None or skill.lookup is None:
            return None
        context = CallContext(self, self._services, caller, precondition=preview.precondition)
        try:
            found = _invoke(skill, skill.lookup, preview.args or {}, context, caller)
            result = results.standard(found, skill.manifest) if found else None
        except Exception as error:
            result = _failure(skill.name, error)
        return result if result and result.success else None

    def _admit(self, name: str, caller: Caller) -> Skill:
        skill = self.catalog.skills.get(name)
        if skill is None:
            raise SkillError(f"没有 {escape(name)} 这项功能。", "unknown_skill")
        if not skill.manifest.allows(caller.person.roles):
            raise SkillError("你没有使用这项功能的权限。", "forbidden")
        if name in self.catalog.off:
            raise SkillError("这项功能目前没有启用，请联系管理员。", "not_configured")
        if skill.writes and caller.depth:
            raise SkillError("写操作需要本人确认，不能由其他功能代为调用。", "forbidden")
        if skill.writes and self._read_only:
            raise SkillError("小办现在处于只读模式，只能查询，不能办理。", "read_only")
        return skill

    def _read(self, skill: Skill, args: dict[str, Any], context: CallContext, caller: Caller) -> Result:
        retry = skill.manifest.retry
        waits = [retry.interval * retry.backoff**number for number in range(retry.attempts - 1)]
        while True:
            try:
                return results.standard(_invoke(skill, skill.handle, args, context, caller), skill.manifest)
            except (UnavailableError, OutcomeUnknownError, TimeoutError, ConnectionError):
                if not waits or time.monotonic() + waits[0] >= caller.deadline:
                    raise
                time.sleep(waits.pop(0))

    def _preview(self, skill: Skill, args: dict[str, Any], context: CallContext, caller: Caller) -> Preview:
        manifest = skill.manifest
        if skill.preview is None:
            fields = [(manifest.label(name), results.plain(value)) for name, value in args.items() if value != ""]
            return Preview(manifest.title, fields, args)
        preview: Preview = _invoke(skill, skill.preview, args, context, caller)
        return replace(
            preview,
            fields=[(label, results.plain(value)) for label, value in preview.fields],
            args=results.as_json(args if preview.args is None else preview.args),
            precondition=results.as_json(preview.precondition),
        )


def _invoke(skill: Skill, hook: Hook, args: dict[str, Any], context: CallContext, caller: Caller) -> Any:
    seconds = min(skill.manifest.timeout, caller.deadline - time.monotonic())
    return within(seconds, lambda: call_hook(hook, args, ctx=context))


def _failure(skill: str, error: Exception) -> Result:
    if isinstance(error, SkillError):
        return error.result
    if isinstance(error, RemoteError | TimeoutError | ConnectionError):
        log.warning("skill failed", skill=skill, error=f"{type(error).__name__}: {error}")
        if isinstance(error, RefusedError):
            return Result.failure("refused", escape(logs.masked(str(error))))
        if isinstance(error, TimeoutError):
            return Result.failure("timeout", "系统响应太慢，这次没有查到，请稍后再试。")
        return Result.failure(UNAVAILABLE, "系统暂时连不上，请稍后再试。")
    log.error("skill crashed", skill=skill, exc_info=error)
    return Result.failure("internal_error", "这项功能出错了，我已经记下，请联系管理员。")
