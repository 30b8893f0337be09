from types import SimpleNamespace

import pytest

from bot.sdk import Result, SkillError
from skills.core.calculate.handler import handle as calculate

ROWS = [
    {"金额（元）": 0.1, "状态": "在用"},
    {"金额（元）": "1,200.2", "状态": "在用、借出"},
    {"金额（元）": None, "状态": "报废"},
]


def calculated(expression, total=3):
    return calculate(SimpleNamespace(results=lambda: [Result("", {"total": total, "rows": ROWS})]), expression).message


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1+0.2", "0.3"),
        ("（１２０－９０）÷９０", "0.3333（33.33%）"),
        ("1.5万乘以20%", "3,000"),
        ("1,200×3", "3,600"),
        ("avg(100,200,600)", "300"),
        ("5-5", "0"),
        ('sum("金额（元）")', "1,200.3"),
        ('count("状态","在用")', "2"),
        ("count(状态)", "3"),
    ],
)
def test_calculate(expression, value):
    assert calculated(expression).endswith(f"= **{value}**")


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("1/0", "除数是 0"),
        ("9**9**9", "看不懂"),
        ("open('x')", "看不懂"),
        ("(" * 240 + "1" + ")" * 240, "看不懂"),
        ("1e999*2", "太大"),
        ("sum(数量)", "只有：金额（元）、状态"),
        ("sum(状态)", "不是数字"),
    ],
)
def test_calculate_says_why_it_cannot(expression, reason):
    with pytest.raises(SkillError, match=reason):
        calculated(expression)


def test_calculate_does_not_add_up_part_of_a_table():
    with pytest.raises(SkillError, match="共 45 行"):
        calculated('sum("金额（元）")', total=45)


def test_the_demos_documents_answer_each_example(office):
    employee = office.person("employee")
    replies = [
        employee.says(each).text for each in office.bot.gate.catalog.skills["search_knowledge"].manifest.plain_examples
    ]
    assert "《差旅与报销制度》住宿标准" in replies[0] and "500 元" in replies[0]
    assert [reply for reply in replies if "《" not in reply] == []
    assert "没有找到" in employee.says("知识库里搜一下量子力学").text
    assert "4,050" in employee.says("算一下 1200*3+450").text


def test_help_is_brief_and_a_topic_lists_only_what_the_asker_may_use(office):
    office.add_skill("zoo", "def handle(args): pass", title="动物园门票")
    overview = office.person("oaadmin").says("帮助").text
    assert len(overview) < 500 and "我的待办" in overview and "动物园门票" in overview and "帮助 " in overview
    assert "字段联动" in office.person("oaadmin").says("帮助 管理").text
    assert "管理" not in office.person("employee").says("帮助 管理").text
