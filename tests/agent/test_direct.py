import pytest

from bot.store.tables import audit


@pytest.mark.parametrize(
    ("question", "skill", "args"),
    [
        ("我有哪些待办？", "list_todos", {"page": 1}),
        ("看看待办", "list_todos", {"page": 1}),
        ("待办第二页", "list_todos", {"page": 2}),
        ("请问赵磊的电话是多少", "find_person", {"name": "赵磊"}),
        ("请假申请到哪一步了？", "get_request_status", {"request": "请假申请"}),
        ("批准第２条，意见：可以，下不为例", "approve_request", {"request": "第2条", "comment": "可以，下不为例"}),
        ("ＨＥＬＰ", "show_help", {}),
    ],
)
def test_a_question_like_an_example_reaches_its_skill(office, question, skill, args):
    office.person("employee").says(question)
    assert [(row.skill, row.args) for row in office.rows(audit)] == [(skill, args)]


@pytest.mark.parametrize("question", ["删除我的待办", "除了请假以外的待办", "不同意第1条", "今天天气怎么样"])
def test_words_left_over_get_the_nearest_questions_not_another_answer(office, question):
    assert "理解" in office.person("employee").says(question).text
    assert office.rows(audit) == []
