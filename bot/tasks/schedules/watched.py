"""The read behind a watch: finding it from a person's words, and making it whole."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from bot.sdk import NeedsInput, Person, Ref, Result, SkillError, escape
from bot.skills import references
from bot.skills.arguments import INVALID
from bot.skills.calls import ASKER, Call, Caller
from bot.skills.context import CallContext
from bot.skills.gate import Gate
from bot.skills.results import table_rows
from bot.skills.showing import PAGE
from bot.tasks.schedules.questions import NOT_SCHEDULED, Questions, stored
from bot.tasks.schedules.readings import Cells, Reading, Row, Rule, reading_of
from bot.tasks.schedules.watch_phrases import Wish, fitted, wish_in

Watch = Mapping[str, Any]
"""A `title`, the `skill` that reads with its `args`, and what has been `seen`. It then has either

- a `rule`, with `what` it reads and how that `stands`, for its card. Such a watch expires; or
- a `noun` for its new rows, and `choices`: for each button's key, a write whose `parameter` takes a row.
"""

_MOST_PAGES = 20
_MOST_FIGURES_SHOWN = 5
_REQUEST, _FIGURE, _STATE = "request", "figure", "状态"


class WatchedReads:
    def __init__(self, gate: Gate, questions: Questions, now: Callable[[], datetime]) -> None:
        self._gate = gate
        self._questions = questions
        self._now = now

    def asked_for(self, ctx: CallContext, sentence: str, parameter: str) -> Watch:
        """Raises SkillError or PhraseError."""
        wish = wish_in(sentence)
        if (call := self._call(ctx, wish)) is None:
            raise NeedsInput(
                "要盯什么？可以说“轴承库存低于50告诉我”或“我的报销有进展通知我”。", parameter, label="内容"
            )
        skill, read = self._gate.catalog.skills[call.skill], stored(call)
        if skill.starts_task or "model" in skill.manifest.connections:
            raise SkillError(f"“{escape(skill.manifest.title)}”不能反复自动查询，可以改成定时推送。", NOT_SCHEDULED)
        read["args"].pop("page", None)
        name, what = wish.question or self._questions.said(read), self._questions.said(read)
        if (subject := call.result and call.result.subject) and (pinned := self._pinned(read, subject, ctx.asker)):
            read, name, what = pinned, subject.label, subject.label
        reading = self.read(read, ctx.asker)
        rule = fitted(wish, reading)
        shown = {"title": name + rule.condition, "what": what, "stands": _stands(rule, reading)}
        return read | shown | {"rule": rule.model_dump(exclude_defaults=True), "seen": rule.seen(reading)}

    def read(self, watch: Watch, person: Person) -> Reading:
        """From every page, or an old row would look new as it moved up. Raises SkillError."""
        skill = self._gate.catalog.skills.get(watch["skill"])
        is_paged = skill is not None and "page" in skill.manifest.properties
        found: list[tuple[Cells, Ref | None]] = []
        for page in range(1, _MOST_PAGES + 1):
            result = self._result(watch["skill"], watch["args"] | ({"page": page} if is_paged else {}), person)
            if (rows := table_rows(result)) is None:
                cells = result.data if isinstance(result.data, dict) else {"内容": result.message}
                return {"": Row(result.subject.label if result.subject else "", self._cells(cells))}
            total = result.data.get("total", 0) if isinstance(result.data, dict) else 0
            shown = result.rows or []
            are_figures = any(ref.kind == _FIGURE for ref in shown)  # which are compared, where records are counted
            refs = shown if len(shown) == len(rows) and not are_figures else [None] * len(rows)
            is_last = not rows or len(found) + len(rows) >= total
            # `data` may run on past its page, into the next.
            found += list(zip(rows, refs, strict=True))[: None if is_last else len(shown) if are_figures else PAGE]
            if is_last:
                break
            if "noun" not in watch and (not is_paged or total > _MOST_PAGES * PAGE):
                raise SkillError(f"结果有 {total} 条，太多了，请加上条件缩小范围。", "too_large")
        return reading_of(found, self._now().date())

    def _cells(self, record: Cells) -> Cells:
        (row,) = reading_of([(record, None)], self._now().date()).values()
        return row.cells

    def _result(self, skill: str, args: dict[str, Any], person: Person) -> Result:
        result = self._gate.call(skill, args, Caller(person, ASKER, audited=False, retries=False, depth=1)).result
        assert result is not None  # at this depth a write is refused
        if not result.success:  # a later page may be gone only because the list has just shrunk
            raise SkillError(
                result.message, "unavailable" if args.get("page", 1) > 1 else result.error_code or "refused"
            )
        if result.as_of:  # an older figure would look like a change, and the next live one like another
            raise SkillError("现在查到的不是实时数据，请稍后再试。", "unavailable")
        return result

    def _call(self, ctx: CallContext, wish: Wish) -> Call | None:
        """第2条, or no words at all, mean what the conversation has just shown."""
        caller, question = ctx.caller, wish.question
        if question and (pointed := references.resolve(_REQUEST, question, caller.rows, caller.subject)):
            return self._status(ctx, pointed)
        if not question:
            if wish.is_progress and caller.subject and caller.subject.kind == _REQUEST:
                return self._status(ctx, caller.subject)
            made = [call for call in caller.earlier if call.skill]  # the model's own words cannot be read again
            shown = [call for call in made if call.result and call.result.success and not call.result.files]
            if wish.is_progress and not (shown and _has_a_state(shown[-1].result)):
                return self._one(ctx, "我的申请")
            return shown[-1] if shown else None
        if wish.is_progress and "我" not in question and not any(char.isdigit() for char in question):
            with suppress(SkillError):  # 报销 alone is a wish to claim
                return self._one(ctx, f"我的{question}")
        try:
            return self._one(ctx, question)
        except SkillError as error:
            ending = "的进度" if wish.is_progress else "的库存" if wish.rule.on == "bound" else ""
            if ending and error.result.error_code == INVALID:
                with suppress(SkillError):
                    if table_rows((call := self._one(ctx, question + ending)).result) != []:
                        return call
            raise

    def _one(self, ctx: CallContext, question: str) -> Call:
        call, *more = self._questions.calls(ctx, question)
        if more:
            raise SkillError("一个提醒只能盯一项查询，请分开设置。", NOT_SCHEDULED)
        return call

    def _status(self, ctx: CallContext, request: Ref) -> Call:
        args = {_REQUEST: f"#{request.id}"}
        return Call("get_request_status", args, self._result("get_request_status", args, ctx.asker), given=args)

    def _pinned(self, read: dict[str, Any], subject: Ref, person: Person) -> dict[str, Any] | None:
        """The same read by its subject's id, since 我的报销 may fit another request next week."""
        args = read["args"] | {subject.kind: f"#{subject.id}"}
        with suppress(SkillError):
            if subject.kind in read["args"] and self._result(read["skill"], args, person).subject == subject:
                return read | {"args": args}
        return None


def _has_a_state(result: Result | None) -> bool:
    records = table_rows(result) or ([result.data] if result else [])
    return any(isinstance(record, dict) and _STATE in record for record in records)


def _stands(rule: Rule, reading: Reading) -> str:
    if rule.on != "bound":
        states = [row.cells[_STATE] for row in reading.values() if row.cells.get(_STATE) and rule.on == "change"]
        return str(states[0]) if len(reading) == 1 and states else f"{len(rule.only or reading)} 条"
    figures = sorted(rule.figures(reading).values(), key=lambda each: not each[1])
    said = [words + "（已经如此，恢复后再出现才提醒）" * is_past for words, is_past in figures[:_MOST_FIGURES_SHOWN]]
    return "；".join(said) + f"，等 {len(figures)} 条" * (len(figures) > _MOST_FIGURES_SHOWN)
