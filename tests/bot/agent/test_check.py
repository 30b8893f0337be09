from datetime import UTC, datetime

import pytest

from bot.agent.check import Check
from bot.sdk import Result, table
from bot.skills.calls import Call
from tests.standins.model import calls, says

STOCK = """
def handle(material):
    return [{"仓库": "上海仓", "库存": 120}, {"仓库": "苏州仓", "库存": 45}]
"""
QUESTION = "螺栓的库存够不够用，要不要补货"


@pytest.fixture
def ask(office):
    office.add_skill(
        "stock",
        STOCK,
        title="库存查询",
        description="查物料的库存",
        examples=["<material=螺栓>的库存", "<material=螺母>库存够不够用"],
        parameters={"properties": {"material": {"type": "string", "title": "物料"}}, "required": ["material"]},
    )

    def ask(*replies, question=QUESTION):
        office.model.will(*replies)
        office.model.requests.clear()
        return office.person("employee").says(question).text

    return ask


LOOKS = calls("stock", material="螺栓")


def test_a_data_question_is_never_answered_from_memory(office, ask):
    for invention in ("There are 1000 bolts.", "库存很充足。", "库存充足，还要查别的吗？"):
        reply = ask(says(invention))
        assert reply.startswith("这个问题我没能查到可靠的数据") and "螺栓的库存" in reply
        assert len(office.model.requests) == 2 and "tool_choice" not in office.model.requests[0]
    assert ask(says("大概1000件"), LOOKS, says("上海仓有120件。")) == "上海仓有120件。\n\n来源：库存查询（AI 整理）"


def test_the_model_may_ask_back_and_chat(ask):
    assert ask(says("一年有365天。"), question="讲个笑话") == "一年有365天。\n\n来源：AI 生成，没有查询公司数据"
    assert ask(says("你要查哪种螺栓？")) == "你要查哪种螺栓？"


def test_prose_on_a_skills_subject_needs_no_call_but_may_hold_no_figure(ask):
    question = "帮我写一封催螺栓库存的邮件"
    assert ask(says("请尽快补足螺栓库存。"), question=question).startswith("请尽快补足螺栓库存。")
    assert "1000" not in ask(says("螺栓只剩1000件，请补货。"), question=question)


def test_an_unsupported_figure_is_asked_about_once_and_then_the_skills_own_result_is_sent(office, ask):
    reply = ask(LOOKS, says("一共有一百六十五件。"))
    assert "一百六十五件" in office.model.requests[-1]["messages"][-1]["content"] and len(office.model.requests) == 3
    assert "六十五" not in reply and "120" in reply and "45" in reply and reply.endswith("来源：库存查询")


def test_a_total_comes_from_calculate_which_takes_no_invented_figure(office, ask):
    assert ask(LOOKS, calls("calculate", expression='sum("库存")'), says("一共165件。")).startswith("一共165件。")
    assert "calculate" in office.model.offered()
    assert "1000" not in ask(LOOKS, calls("calculate", expression="880+120"), says("一共1000件。")).replace(",", "")


def test_a_table_is_included_by_reference(office, ask):
    retyped = says("| 仓库 | 库存 |\n|---|---|\n| 上海仓 | 45 |\n| 苏州仓 | 120 |")
    reply = ask(LOOKS, retyped, says("两个仓都有货：\n[[1]]\n\n来源：我的记忆"))
    assert reply.startswith("两个仓都有货") and "上海仓**\n库存：120" in reply and "记忆" not in reply


def test_some_rows_are_included_by_reference_and_counted_by_code(office, ask):
    reply = ask(calls("list_todos"), says("[[1:2,99]]"), says("[[1:2, 3]]"), question="待办里除了评审还有啥")
    assert "条待办，其中 2 条" in reply and reply.count("requestid=") == 2 and len(office.model.requests) == 3
    assert "requestid" not in office.model.last_prompt()
    reply = ask(LOOKS, says("[[1:2]]"))
    assert "45" in reply and "120" not in reply


def test_a_reply_that_needs_no_result_is_worded_by_code(office, ask):
    assert ask(says("大概有1000件 [[cannot]]")).startswith("这个我还查不了，也办不了。你可以这样问")
    assert ask(says("[[ok]]"), question="螺栓库存先别查了") == "好的，我没有做任何操作。"
    assert len(office.model.requests) == 1


def test_a_follow_up_cannot_reuse_the_last_answers_figures(ask):
    ask(LOOKS, says("上海仓有120件。"))
    assert "120" not in ask(says("垫圈也有120件。"), question="那垫圈为什么不说说")


def test_a_skills_refusal_is_not_talked_over(office, ask):
    office.add_skill("down", "def handle(args): raise ConnectionError")
    assert ask(calls("down"), says("库存充足。")) == "系统暂时连不上，请稍后再试。"


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        ("差旅报销在财务审批，详见 https://oa.example/r?id=7。", None),
        ("差旅报销在 workflow_bill 里，已经 paid", None),
        ("数据来自 workflow_requestbase", "names"),
        ("它的 requestid 不能告诉你", "names"),
        ("nodeName 是财务审批", "names"),
        ("我用 list_todos 查的", "names"),
        ("详见 https://elsewhere.example/?q=差旅报销", "names"),
        ("编号是 10904", "figures"),
        ("你有 2 条待办", "figures"),
        ("见 [[2]]", "reference"),
        ('<tool_call>{"name": "x"}</tool_call>', "markup"),
    ],
)
def test_only_what_a_result_shows_may_be_named(answer, problem):
    rows = [["差旅报销", "https://oa.example/r?id=7"], ["请假", "workflow_bill"], ["用印", ""]]
    message = table(["#", "标题", "备注"], ([number, *row] for number, row in enumerate(rows, start=1)))
    check = Check("", datetime(2026, 12, 25, tzinfo=UTC), {"list_todos"}, wants_data=True, near_data=False)
    check.add(Call("list_todos", {}, Result(message, {"requestid": 10904, "nodeName": "财务审批"})))
    found = check.problem(answer)
    assert (found and found.kind) == problem
