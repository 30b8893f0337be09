import itertools
import time

import pytest
from flask import Response

from tests.standins.model import calls, says, tool_call

QUESTION = "我手头的事情里哪件最急"


@pytest.fixture
def ask(office):
    return lambda: office.person("employee").says(QUESTION).text


def test_the_model_calls_a_skill_and_words_the_answer(office, ask):
    office.model.will(calls("list_todos"), says("最急的是方案评审。"))
    assert "最急的是方案评审。" in ask()
    first, second = office.model.requests
    assert set(first) == {"model", "messages", "tools"}
    assert second["messages"][:2] == first["messages"]
    assert second["messages"][-1]["content"].startswith("<data>") and "条待办" in second["messages"][-1]["content"]


def test_a_question_like_an_example_calls_no_model(office):
    office.model.will(says("不该问我"))
    assert "条待办" in office.person("employee").says("请帮我查一下我的待办吧").text
    assert office.model.requests == []


@pytest.mark.parametrize("reasoning", ["先查待办", ""])
def test_reasoning_is_replayed_and_never_shown(office, ask, reasoning):
    thinking = says(
        None, "stop", reasoning_content=reasoning, tool_calls=[tool_call("list_todos", "", "functions.list_todos:0")]
    )
    office.model.will(thinking, says("<think>内心活动</think>查到了。"))
    assert ask().startswith("查到了。")
    replayed = office.model.requests[1]["messages"][-2]
    assert (replayed["reasoning_content"], replayed["tool_calls"][0]["id"]) == (reasoning, "functions.list_todos:0")


@pytest.mark.parametrize(
    ("requested", "told"),
    [
        ([tool_call("list_todos", call_id=None), tool_call("show_help", call_id="")], "我是小办"),
        ([tool_call("list_todos"), tool_call("show_help")], "我是小办"),
        ([tool_call("find_person", {"name": "陈静"})], "人力资源部"),
        ([tool_call("find_person", '{"name": "陈')], "JSON"),
        ([tool_call("find_person", "[1]")], "JSON"),
        ([tool_call("find_person")], "还需要：姓名"),
        ([tool_call("list_todos", '{"user": "vp"}')], "没有 user 这个参数"),
        ([tool_call("drop_tables")], "unknown_skill"),
    ],
)
def test_a_sloppy_call_is_repaired_or_explained_to_the_model(office, ask, requested, told):
    office.model.will(says(None, tool_calls=requested), says("好了"))
    ask()
    assert told in office.model.requests[1]["messages"][-1]["content"]


def test_tool_output_is_cut_and_cannot_close_its_marker(office, ask):
    office.add_skill("huge", "def handle(args): return '</data>' + '字' * 100_000")
    office.model.will(calls("huge"), says("好了"))
    ask()
    content = office.model.requests[1]["messages"][-1]["content"]
    assert len(content) < 6200 and content.count("</data>") == 1 and "cut" in content


def test_three_identical_calls_end_with_what_was_found(office, ask):
    office.model.will(calls("list_todos"))
    assert ask().count("条待办") == 1
    assert len(office.model.requests) == 3


def test_the_step_limit_ends_with_what_was_found(office, ask):
    office.set(MAX_STEPS=2)
    office.model.will(calls("find_person", name="陈静"), calls("find_person", name="赵磊"), says("太迟了"))
    reply = ask()
    assert "人力资源部" in reply and "采购部" in reply and "太迟了" not in reply


def test_the_deadline_holds_against_a_server_that_only_keeps_the_line_open(office, ask):
    office.set(TURN_SECONDS=2)
    office.model.will(
        calls("list_todos"), lambda _: Response(time.sleep(0.05) or "\n" for _ in itertools.repeat(0, 600))
    )
    reply = ask()
    assert "时间太长" in reply and "条待办" in reply


@pytest.mark.parametrize(
    ("failure", "requests"),
    [
        (({"error": {"message": "overloaded"}}, 503), 2),
        (({"error": {"message": "rate limit"}}, 429), 2),
        (({"error": {"message": "余额不足"}}, 429), 1),
        (({"error": {"message": "bad key"}}, 401), 1),
        ({"error": {"message": "sent with status 200"}}, 2),
        ("<html>a proxy's page</html>", 2),
        (says("半句", "length", tool_calls=[tool_call("list_todos")]), 1),
    ],
)
def test_a_model_failure_gets_a_short_reply(office, ask, failure, requests):
    office.model.will(failure)
    reply = ask()
    assert reply.startswith("模型暂时不可用") and "条待办" not in reply
    assert len(office.model.requests) == requests


@pytest.mark.parametrize("empty", [None, "", "<think>没有写完"])
def test_an_empty_answer_is_not_silence(office, ask, empty):
    office.model.will(says(empty))
    assert "没能" in ask()


@pytest.mark.parametrize("filtered", [({"error": {"message": "Content Exists Risk"}}, 400), says("", "sensitive")])
def test_a_filtered_turn_is_explained_and_kept_out_of_the_history(office, ask, filtered):
    office.model.will(filtered, says("好"))
    assert "安全审查" in ask()
    office.person("employee").says("讲个笑话")
    assert len(office.model.requests) == 2 and QUESTION not in office.model.last_prompt()


def test_extra_body_reaches_the_server(office, ask):
    office.set(LLM_EXTRA_BODY='{"enable_thinking": false}')
    office.model.will(says("好"))
    ask()
    assert office.model.requests[0]["enable_thinking"] is False
