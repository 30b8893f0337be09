"""How a turn with the model ends when it is not with a plain answer, and the right replies that must pass."""

import json

import pytest

from bot.store.tables import actions
from tests.standins.model import calls, says, tool_call

QUESTION = "螺栓的库存够不够用，要不要补货"
STOCK = """
from bot.sdk import NeedsInput, SkillError
def handle(material):
    if material == "螺母":
        raise NeedsInput("要查哪个仓？", "material")
    if material != "螺栓":
        raise SkillError(f"没有“{material}”，只能查最近 90 天入库的。", "not_found")
    return [{"仓库": "上海仓", "库存": 120}, {"仓库": "苏州仓", "库存": 45}, {"仓库": "无锡仓", "库存": 7}]
"""
LOOKS = calls("stock", material="螺栓")


def together(*made):
    requested = [tool_call(name, json.dumps(args), f"call_{n}") for n, (name, args) in enumerate(made)]
    return says(None, "tool_calls", tool_calls=requested)


@pytest.fixture
def ask(office):
    parameters = {"properties": {"material": {"type": "string", "title": "物料"}}, "required": ["material"]}
    examples = ["<material=螺栓>的库存", "<material=螺母>库存够不够用"]
    office.add_skill(
        "stock", STOCK, title="库存查询", description="查物料的库存", examples=examples, parameters=parameters
    )

    def ask(*replies, question=QUESTION):
        office.model.will(*replies)
        office.model.requests.clear()
        return office.person("employee").says(question).text

    return ask


def test_the_model_may_say_why_it_cannot(office, ask):
    for refusal in ("[[cannot]] 补货要找采购部。", "`[[cannot]]`：补货要找采购部。", "补货要找采购部。[[cannot]]"):
        assert ask(says(refusal)) == "这个我做不到：补货要找采购部。\n\n来源：AI 生成，没有查询公司数据"
        assert len(office.model.requests) == 1
    reply = ask(LOOKS, says("上海仓有120件。[[cannot]] 补货要找采购部。"))
    assert reply.startswith("上海仓有120件。\n\n其余的我做不到：补货要找采购部。")
    assert "充足" not in ask(says("库存充足。[[cannot]] 补货要找采购部。"))
    for unfounded in ("只剩999件，不用补", "我没有 list_todos 以外的工具", "长" * 200):
        assert ask(says(f"[[cannot]] {unfounded}")).startswith("这个我还查不了")
    assert "只能查最近 90 天" in ask(calls("stock", material="垫圈"), says("[[cannot]]"))


def test_an_error_is_evidence_but_not_for_what_the_model_put_into_it(ask):
    both = together(("stock", {"material": "螺栓"}), ("stock", {"material": "880件"}))
    assert ask(both, says("另一种只能查最近90天的。")).startswith("另一种只能查最近90天的。")
    assert "有880件" not in ask(both, says("另一种有880件。"))


def test_a_reply_may_count_the_rows_that_it_picks(ask):
    assert ask(LOOKS, says("有两个仓够用：[[1:1,2]]")).startswith("有两个仓够用")
    assert "五个" not in ask(LOOKS, says("有五个仓够用：[[1:1,2]]"))


@pytest.mark.parametrize("reply", ["好的，请问查哪种螺栓？", "请告诉我螺栓的规格。"])
def test_a_polite_question_back_passes(ask, reply):
    assert ask(says(reply)) == reply


def test_the_persons_own_figures_are_evidence(office, ask):
    ask(says("你要查什么？"), question="我们每周要用掉350件")
    ask(says("你要查什么？"), question="讲个笑话，别提下午两点开始、要一天半的那件事")
    said = "每周用350件，14:00 开始盘点 1.5 天，上海仓有120件。"
    assert ask(LOOKS, says(said)).startswith(said)

    summary = "螺栓库存剩 300 件，少了 15%。"
    pasted = "帮我总结一下这段话：本月螺栓的库存只剩300件，比上月少了15%，采购部建议下周补货"
    assert ask(says(summary), question=pasted).startswith(summary)
    assert "400" not in ask(says("螺栓库存剩 400 件。"), question=pasted)

    sum_in_words = "我们6个人聚餐花了1280，打八五折再加6%服务费，人均多少"
    reply = ask(
        calls("calculate", expression="1280*0.85*(1+0.06)/6"), says("85折后人均192.21元。"), question=sum_in_words
    )
    assert reply.startswith("85折后人均192.21元。")
    assert "calculate" in [tool["function"]["name"] for tool in office.model.requests[0]["tools"]]


def test_a_search_for_tools_can_find_that_nothing_fits(office, ask):
    ask(calls("find_tools", query="订机票"), says("[[cannot]]"))
    told = office.model.requests[-1]["messages"][-1]["content"]
    assert '"now_offered": []' in told and "[[cannot]]" in told.partition("</data>")[2]
    assert office.model.requests[-1]["tools"] == office.model.requests[0]["tools"]


def test_a_skills_question_ends_the_loop_and_is_the_reply(office, ask):
    assert ask(LOOKS, calls("stock", material="螺母"), says("我猜是上海仓")) == "要查哪个仓？"
    assert len(office.model.requests) == 2


def test_beside_a_card_the_person_hears_what_was_read_what_failed_and_what_was_left(office):
    office.model.will(
        calls("list_todos"),
        together(
            ("approve_request", {"request": "第99条"}),
            ("approve_request", {"request": "第1条"}),
            ("approve_request", {"request": "第1条"}),
            ("reject_request", {"request": "第2条", "comment": "少了777元"}),
            ("approve_request", {"request": "第98条"}),
            ("list_cc", {}),
        ),
    )
    manager = office.person("manager")
    heard = manager.says("头一个批了，后一个退回去，别的先不动")
    assert "条待办" in heard.text and "同意审批（第99条）没有办成" in heard.text
    assert "同意审批（第98条）没有办成" in heard.text and "一起办理，共 2 项" in heard.card.text
    assert "第1项：同意审批" in heard.text and "第2项：退回审批" in heard.text
    left = heard.text.partition("还没有办")[2]
    assert "抄送" in left and "同意审批（第1条）" not in left
    assert [row.skill for row in office.rows(actions)] == ["approve_request", "reject_request"]
    office.model.will(calls("approve_request", request="第1条"))
    assert manager.says("还是头一个吧").card  # the list that was shown is remembered
