import itertools
import json
import time

import pytest
from flask import Response

from tests.standins.model import ModelServer, calls, says, tool_call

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


def test_reasoning_is_replayed_and_never_shown(office, ask):
    for field, reasoning, finish, answer in [
        ("reasoning_content", "先查待办", "stop", "<think>内心活动</think>查到了。"),
        ("reasoning_content", "", "tool_calls", "内心活动</think>查到了。"),
        ("reasoning", "先查待办", None, "查到了。<think>内心活动"),
    ]:
        office.model.wants_reasoning = field == "reasoning_content"
        office.model.requests.clear()
        requested = [tool_call("list_todos", "", "functions.list_todos:0")]
        office.model.will(says(None, finish, tool_calls=requested, **{field: reasoning}), says(answer))
        assert ask().splitlines()[0] == "查到了。"
        _, second = office.model.requests
        replayed = second["messages"][-2]
        assert (replayed[field], replayed["tool_calls"][0]["id"]) == (reasoning, "functions.list_todos:0")


def test_a_sloppy_call_is_repaired_or_explained_to_the_model(office, ask):
    for requested, told in [
        ([tool_call("list_todos", call_id=None), tool_call("show_help", call_id="")], "我是小办"),
        ([tool_call("list_todos"), tool_call("show_help")], "我是小办"),
        ([tool_call("find_person", {"name": "陈静"})], "人力资源部"),
        ([tool_call("find_person", '{"name": "陈')], "JSON"),
        ([tool_call("find_person", "[1]")], "JSON"),
        ([tool_call("list_todos", '{"user": "vp"}')], "没有 user 这个参数"),
        ([tool_call("drop_tables")], "unknown_skill"),
    ]:
        office.model.will(says(None, tool_calls=requested), says("你要查什么？"))
        assert ask().startswith("你要查什么？")
        assert told in office.model.requests[-1]["messages"][-1]["content"]
        office.person("employee").says("新对话")


def test_invalid_arguments_go_back_once(office, ask):
    office.model.will(calls("list_todos", page="末"), calls("list_todos", page=0), says("太迟了"))
    assert "页码" in ask() and len(office.model.requests) == 2


def test_a_call_that_leaks_into_the_text_is_not_shown(office, ask):
    office.model.will(says('<tool_call>{"name": "list_todos"}</tool_call>'), calls("list_todos"), says("[[1]]"))
    reply = ask()
    assert "条待办" in reply and "tool_call" not in reply


def test_the_model_can_look_for_more_skills_and_keeps_those_just_used(office, ask):
    office.add_skill("zoo_tickets", "def handle(args): return '还有票'", description="动物园门票")
    office.model.will(calls("find_tools", query="动物园"), calls("zoo_tickets"), says("还有票。"))
    assert ask().startswith("还有票。")
    first, second = ([tool["function"]["name"] for tool in each["tools"]] for each in office.model.requests[:2])
    assert second[: len(first) + 1] == [*first, "zoo_tickets"]
    office.model.will(says("你要查什么？"))
    ask()
    assert "zoo_tickets" in office.model.offered()


def test_a_first_prompt_stays_within_its_budget_whatever_is_remembered(office):
    office.model.will(says("你要查什么？"))
    admin = office.person("oaadmin")
    for skill in office.bot.gate.usable_by(
        office.bot.identity.by_key(office.bot.identity.user_key("wecom", "oaadmin"))
    ):
        admin.says("我的待办")
        office.model.requests.clear()
        admin.says(f"以后都要详细些。{skill.manifest.description}除了这个还要分析原因")
        assert len(json.dumps(office.model.requests[0], ensure_ascii=False)) < 5000
        assert skill.name in [tool["function"]["name"] for tool in office.model.requests[0]["tools"]]


def test_a_hidden_result_goes_to_the_person_and_into_no_prompt(office, ask):
    payslip = "def handle(args): return [{'项目': '实发', '金额': 18765}]"
    office.add_skill("payslip", payslip, hide_from_model=True, examples=["工资条"])
    office.model.will(calls("payslip"), calls("calculate", expression="sum(金额)"), says("你要查什么？"))
    assert "18765" in ask() and "18,765" in ask() and "18765" in office.person("employee").says("工资条").text
    ask()
    assert not any("765" in json.dumps(request, ensure_ascii=False) for request in office.model.requests)


def test_the_fallback_model_takes_over_in_mid_turn_and_the_first_is_tried_again_later(office, ask):
    spare = office.serve(ModelServer())
    spare.wants_reasoning = True
    office.model.will(
        calls("list_todos"), ({"error": {"message": "overloaded"}}, 503), calls("list_todos"), says("我回来了")
    )
    office.set(**spare.settings("LLM_FALLBACK"))
    spare.will(says("查到了。"), says("你要查什么？"))
    assert ask().startswith("查到了。") and ask() == "你要查什么？" and len(office.model.requests) == 2
    office.later(31)
    assert ask().startswith("我回来了")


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


def test_a_model_failure_gets_a_short_reply_and_a_second_try_only_if_it_may_pass(office, ask, monkeypatch):
    monkeypatch.setattr("bot.agent.loop.random.uniform", lambda *_: 0)
    for failure, requests in [
        (({"error": {"message": "overloaded"}}, 503), 2),
        (({"error": {"message": "rate limit"}}, 429), 2),
        (({"error": {"message": "余额不足"}}, 429), 1),
        (({"error": {"message": "Insufficient Balance"}}, 402), 1),
        (({"error": {"message": "bad key"}}, 401), 1),
        ({"error": {"message": "sent with status 200"}}, 2),
        ({"choices": [], "usage": {}}, 2),
        ("<html>a proxy's page</html>", 2),
        ('{"choices": [{"message": {"content": "断', 2),
        (says("半句", "length", tool_calls=[tool_call("list_todos")]), 1),
    ]:
        office.model.requests.clear()
        office.model.will(failure)
        reply = ask()
        assert reply.startswith("模型暂时不可用") and "条待办" not in reply
        assert len(office.model.requests) == requests


def test_keep_alive_lines_before_a_reply_are_skipped(office, ask):
    office.model.will("\n\n: keep-alive\n\n" + json.dumps(says("你要查什么？")))
    assert ask() == "你要查什么？"


def test_an_empty_answer_is_not_silence(office, ask):
    for empty in (None, "", "<think>没有写完"):
        office.model.will(says(empty))
        assert "没能" in ask()


def test_a_filtered_turn_is_explained_and_kept_out_of_the_history(office, ask):
    errors = [{"message": "Content Exists Risk"}, {"code": "data_inspection_failed"}, {"code": "DataInspectionFailed"}]
    errors += [{"code": "1301"}, {"type": "content_filter"}]
    for filtered in [
        *(({"error": error}, 400) for error in errors),
        says("", "sensitive"),
        says("半", "content_filter"),
    ]:
        office.model.requests.clear()
        office.model.will(filtered, says("好"))
        assert "安全审查" in ask()
        office.person("employee").says("讲个笑话")
        assert QUESTION not in json.dumps(office.model.requests[1], ensure_ascii=False)


def test_extra_body_reaches_the_server(office, ask):
    refusal = {"error": {"message": "parameter.enable_thinking must be set to false for non-streaming calls"}}, 400
    office.model.will(lambda body: says("你要查什么？") if body.get("enable_thinking") is False else refusal)
    assert ask().startswith("模型暂时不可用")
    office.set(LLM_EXTRA_BODY='{"enable_thinking": false}')
    assert ask() == "你要查什么？"
