"""The model's loop over tool calls. However it ends, the person gets what was found so far."""

import json
import random
import time
from collections import Counter
from dataclasses import replace
from typing import Any

import structlog

from adapters.errors import RemoteError, UnavailableError
from adapters.model import Completion, ContentFilteredError, Message, Model, ToolCall
from bot.agent import prompting
from bot.agent.answer import Answer
from bot.deadline import within
from bot.memory import table_rows
from bot.sdk import Result
from bot.skills.arguments import INVALID
from bot.skills.context import Caller
from bot.skills.gate import Call, Gate

log = structlog.get_logger()

_IDENTICAL_CALLS = 3
_CALLS_PER_STEP = 8
_GAVE_UP = "这个问题我没能完整答上来。"
_OUT_OF_TIME = "这个问题花的时间太长，我先停下了。"
_MODEL_DOWN = "模型暂时不可用，请稍后再试。常用的问题仍然可以直接问，发送“帮助”查看。"
_FILTERED = "这段内容被模型服务的安全审查拦下了，请换个说法。"


class Loop:
    """One turn's conversation with the model, which fills in `answer`."""

    def __init__(self, model: Model, gate: Gate, caller: Caller, answer: Answer) -> None:
        self._model = model
        self._gate = gate
        self._caller = caller
        self._answer = answer
        self._seen: Counter[str] = Counter()

    def run(self, messages: list[Message], tools: list[dict[str, Any]], max_steps: int) -> None:
        try:
            self._steps(messages, tools, max_steps)
        except ContentFilteredError:
            self._answer.memorable = False  # in the history it would fail every later request
            self._stop(_FILTERED)
        except (RemoteError, TimeoutError) as error:
            log.warning("the model failed", error=str(error) or "out of time")
            self._stop(_MODEL_DOWN if self._seconds_left() > 0 else _OUT_OF_TIME)

    def _steps(self, messages: list[Message], tools: list[dict[str, Any]], max_steps: int) -> None:
        for _ in range(max_steps):
            completion = self._complete(messages, tools)
            if not completion.calls and completion.text:
                self._answer.text = completion.text
                return
            if not 0 < len(completion.calls) <= _CALLS_PER_STEP:
                break
            messages.append(completion.message)
            for requested in completion.calls:
                if self._is_going_in_circles(requested):
                    self._stop(_GAVE_UP)
                    return
                result = self._call(requested).result
                if result is None:  # proposing a write ends the turn
                    return
                skill = self._gate.catalog.skills.get(requested.name)
                if skill and skill.manifest.hide_from_model and result.error_code != INVALID:
                    self._answer.text, self._answer.hidden = result.message, True
                    return
                messages.append(prompting.tool_message(requested.id, result))
        self._stop(_GAVE_UP)

    def _complete(self, messages: list[Message], tools: list[dict[str, Any]]) -> Completion:
        def ask() -> Completion:
            self._answer.model_calls += 1
            seconds = self._seconds_left()
            return within(seconds, lambda: self._model.complete(messages, tools, seconds))

        try:
            return ask()
        except UnavailableError:
            if self._seconds_left() < 2:
                raise
        time.sleep(random.uniform(0.2, 0.6))
        return ask()

    def _is_going_in_circles(self, requested: ToolCall) -> bool:
        signature = json.dumps([requested.name, requested.arguments], sort_keys=True)
        self._seen[signature] += 1
        return self._seen[signature] >= _IDENTICAL_CALLS

    def _call(self, requested: ToolCall) -> Call:
        if requested.arguments is None:
            call = Call(requested.name, {}, Result.failure(INVALID, "参数必须是一个 JSON 对象。"))
        else:
            call = self._gate.call(requested.name, requested.arguments, replace(self._caller, earlier=self._earlier()))
        self._answer.calls.append(call)
        if call.result and call.result.rows is not None:  # 第2条 now means the list that the model has just seen
            self._caller = replace(self._caller, rows=call.result.rows, subject=None)
        return call

    def _earlier(self) -> list[Call]:
        """This turn's results, after the conversation's last table while the turn has none of its own."""
        found = [call for call in self._answer.calls if call.result and call.result.success]
        has_table = any(table_rows(call.result) is not None for call in found)
        return found if has_table else [*self._caller.earlier, *found]

    def _stop(self, reason: str) -> None:
        found = dict.fromkeys(call.result.message for call in self._answer.calls if call.result and call.result.success)
        self._answer.text = "\n\n".join([reason + "已经查到的是：", *found]) if found else reason

    def _seconds_left(self) -> float:
        return self._caller.deadline - time.monotonic()
