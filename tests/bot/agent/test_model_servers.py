"""The ways in which OpenAI-compatible servers differ from one another."""

import json
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from tests.standins.model import calls, events, says, streamed, tool_call

ANSWER = "你要查什么？"
BILLING = "You exceeded your current quota, please check your plan and billing details."


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr("bot.agent.loop.time", SimpleNamespace(monotonic=time.monotonic, sleep=slept.append))
    return slept


@pytest.fixture
def ask(office, waits):
    def ask(*replies):
        office.model.requests.clear()
        waits.clear()
        office.model.will(*replies)
        return office.person("employee").says("我手头的事情里哪件最急").text

    return ask


def limited(headers=None, **error):
    return {"error": error or {"message": "rate limit"}}, 429, headers or {}


def test_the_wait_that_a_server_asks_for_is_kept_if_the_turn_has_the_time(ask, waits):
    for header, seconds in [("3", 3), ("2.5", 2.5)]:
        assert ask(limited({"Retry-After": header}), limited({"Retry-After": header}), says(ANSWER)) == ANSWER
        assert len(waits) == 2 and min(waits) >= seconds
    assert ask(lambda _: limited({"Retry-After": formatdate(time.time() + 20, usegmt=True)}), says(ANSWER)) == ANSWER
    assert 10 < waits[0] < 21
    assert ask(limited({"Retry-After": "3600"}), says(ANSWER)).startswith("模型暂时不可用") and waits == []
    assert ask(limited({"Retry-After": "1"})).startswith("模型暂时不可用") and len(waits) == 3


def test_a_rate_limit_that_sounds_like_an_empty_balance_is_tried_again(ask):
    for passing in [
        limited(code="Throttling.AllocationQuota", message="Allocated quota exceeded, please increase your quota."),
        limited(code="insufficient_quota", message=f"{BILLING} See model-studio/error-code#token-limit"),
        limited(message="Quota exceeded for requests per minute"),
        limited({"Retry-After": "1"}, message=BILLING),
        ({"error": {"message": "no healthy upstream behind the load balancer"}}, 503),
    ]:
        assert ask(passing, says(ANSWER)) == ANSWER
    for lasting in [
        limited(code="insufficient_quota", message=BILLING),
        limited(code="Throttling.AllocationQuota", message="Free allocated quota exceeded."),
    ]:
        assert ask(lasting, says(ANSWER)).startswith("模型暂时不可用")


def test_only_the_answer_is_shown_however_it_is_wrapped(ask):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "内心"}]}
    for content in [
        [{"type": "text", "text": "你要"}, {"type": "text", "text": "查什么？"}],
        [thinking, {"type": "reasoning", "text": "内心"}, {"type": "text", "text": ANSWER}],
        *(f"<{tag}>内心</{tag}>{ANSWER}" for tag in ("thinking", "Thought", "reasoning", "seed:think")),
        f"内心</thinking>{ANSWER}",
        f"◁think▷内心◁/think▷{ANSWER}",
        f"[THINK]内心[/THINK]{ANSWER}",
        f"<think>内心</think>\n<answer>\n{ANSWER}\n</answer>",
    ]:
        assert ask(says(content)) == ANSWER


def test_a_reply_that_is_only_reasoning_or_was_interrupted_is_asked_for_again(office, ask):
    for unfinished in [
        says("", reasoning_content="内心"),
        says("<think>内心"),
        *(says("你要", finish) for finish in ("insufficient_system_resource", "network_error", "abort", "error")),
        events({"choices": [{"delta": {"content": "你要"}}]}),
        events({"choices": [{"delta": {"content": "你要"}}]}, {"error": {"message": "overloaded"}}, "[DONE]"),
    ]:
        assert ask(unfinished, says(ANSWER)) == ANSWER
        first, second = office.model.requests[:2]
        assert first == second


def test_a_model_that_only_streams_is_refused_once_and_then_streamed(office, ask):
    office.model.only_streams = office.model.wants_reasoning = True
    both = [tool_call("find_person", '{"name": "陈静"}'), tool_call("list_todos", call_id="call_2")]
    reply = ask(
        says(None, "tool_calls", tool_calls=both, reasoning_content="先查一查"), says("<think>嗯</think>查到了。")
    )
    assert reply.startswith("查到了。")
    assert [request.get("stream") for request in office.model.requests] == [None, True, True]
    replayed, person, todos = office.model.requests[-1]["messages"][-3:]
    assert (replayed["tool_calls"], replayed["reasoning_content"]) == (both, "先查一查")
    assert "人力资源部" in person["content"] and "条待办" in todos["content"]


def test_a_stream_that_was_not_asked_for_is_read_and_its_tokens_are_counted(office, ask):
    office.set(TOKENS_PER_DAY=100)
    assert ask(streamed(says(ANSWER) | {"usage": {"prompt_tokens": 900, "completion_tokens": 5}})) == ANSWER
    assert ask(says(ANSWER)) != ANSWER and office.model.requests == []


def test_alternatives_at_a_schemas_root_are_put_in_words_and_still_enforced(office, ask):
    parameters = {
        "type": "object",
        "properties": {"code": {"type": "string"}, "name": {"type": "string"}},
        "anyOf": [{"required": ["code"]}, {"required": ["name"]}],
    }
    office.add_skill(
        "zoo", "def handle(code='', name=''): return '还有票'", description="动物园门票", parameters=parameters
    )
    reply = ask(calls("find_tools", query="动物园"), calls("zoo"), calls("zoo", name="东园"), says("还有票。"))
    assert reply.startswith("还有票。")
    assert "Give code or name." in json.dumps(office.model.requests[-1]["tools"])
    assert "invalid_arguments" in office.model.requests[2]["messages"][-1]["content"]
