import json

import pytest
from click.testing import CliRunner

from bot.agent.lessons import without_values
from bot.cli import main
from bot.store.learning import lessons, traces
from bot.store.records import metadata
from tests.standins.model import calls, says

ASKS_THE_MODEL = """
def handle(args, ctx):
    ctx.connection("lessons").propose_sql(args, "SELECT 1 FROM staff WHERE name = '陈静'")
    return ctx.connection("model").ask("sk-model-key 怎么查")
"""


def xiaoban(*arguments, fails=False):
    ended = CliRunner().invoke(main, list(map(str, arguments)))
    assert bool(ended.exit_code) == fails, ended.output
    return ended.output if fails else ended.stdout


def listed(*arguments):
    return [json.loads(line) for line in xiaoban(*arguments).splitlines()]


def test_a_repair_becomes_advice_once_accepted_and_holds_nobodys_data(office):
    def advised(question):
        office.model.will(says("你要找谁？"))
        office.person("manager").says(question)
        return "find_person(name=…)" in office.model.last_prompt()

    for _ in range(2):
        office.model.will(calls("find_person", who="陈静"), calls("find_person", name="陈静"), says("她在人力资源部。"))
        office.person("employee").says("陈静归哪块儿管，我想约她聊离职")
    (proposed,) = listed("lessons", "--json")
    assert not advised("赵磊归哪块儿管，我想约他")
    assert xiaoban("lessons", "accept", proposed["id"]) == f"accepted {proposed['id']}\n"
    assert not advised("讲个笑话") and advised("赵磊归哪块儿管，我想约他")
    assert "陈静" not in office.model.last_prompt() and "离职" not in office.model.last_prompt()
    xiaoban("lessons", "reject", proposed["id"])
    assert not advised("赵磊归哪块儿管，我想约他") and listed("lessons", "--all", "--json") == []


def test_a_turn_said_to_be_wrong_is_filed_and_teaches_only_in_the_administrators_words(any_office):
    any_office.model.will(says("你要查什么？"))
    employee = any_office.person("employee")
    assert "还没有回答过" in employee.says("答错了").text
    employee.says("我的待办")
    assert "管理员" in employee.says("答错了，少了一条").text
    (report,) = listed("lessons", "--json")
    assert report["question"] == "我的待办" and "条待办" in report["text"] and "少了一条" in report["text"]
    assert "report, proposed" in xiaoban("lessons")
    assert "--text" in xiaoban("lessons", "accept", report["id"], fails=True)
    assert "no lesson 99" in xiaoban("lessons", "accept", 99, fails=True)
    xiaoban("lessons", "accept", report["id"], "--text", "抄送也算待办")
    any_office.person("manager").says("我的待办里哪件最麻烦")
    assert "抄送也算待办" in any_office.model.last_prompt() and "少了一条" not in any_office.model.last_prompt()


@pytest.mark.parametrize(
    ("question", "sql", "expected"),
    [
        (
            "陈静有几条金额过5000的报销",
            "SELECT 1 FROM r WHERE name LIKE '%陈静%' AND amount > 5000 AND state = '0' LIMIT 10 -- 陈静",
            (
                "<值1>有几条金额过<值2>的报销",
                "SELECT 1 FROM r WHERE name LIKE '%<值1>%' AND amount > <值2> AND state = '0' LIMIT 10",
            ),
        ),
        (
            "按月统计",
            """SELECT strftime('%Y-%m', d) AS "月份" FROM t1 WHERE userid IN (57, 58) AND mail = 'a@b.cn'""",
            (
                "按月统计",
                """SELECT strftime('%Y-%m', d) AS "月份" FROM t1 WHERE userid IN (<值1>, <值2>) AND mail = '<值3>'""",
            ),
        ),
    ],
)
def test_a_question_and_its_sql_lose_their_values(question, sql, expected):
    assert without_values(question, sql) == expected


def test_a_trace_holds_a_skills_own_model_call_and_its_proposal_waits_for_acceptance(office):
    office.add_skill("clever", ASKS_THE_MODEL, examples=["钻研<args=问题>"])
    office.model.will(says("这样查") | {"usage": {"prompt_tokens": 30, "completion_tokens": 4}})
    office.person("employee").says("钻研陈静的工龄")
    office.person("manager").says("帮助")
    (trace,) = listed("traces", "--as", "employee")
    assert trace["tokens"] == {"prompt": 30, "completion": 4} and trace["calls"][0]["ms"] <= trace["ms"]
    assert trace["model_calls"][0]["messages"][0]["content"] == "*** 怎么查"
    assert trace["model_calls"][0]["reply"]["content"] == "这样查"

    learnt = office.bot.connections.services["lessons"]
    assert learnt.sql_examples("赵磊的工龄") == []
    with office.bot.store.transaction() as tx:
        learnt.accept(tx, office.rows(lessons)[0].id)
    assert learnt.sql_examples("赵磊的工龄") == [("<值1>的工龄", "SELECT 1 FROM staff WHERE name = '<值1>'")]


def test_a_replay_shows_the_difference_and_writes_nothing(office):
    office.add_skill("rate", "def handle(args): return '汇率 7.1'", examples=["汇率"])
    office.model.will(calls("approve_request", request="第1条"))
    manager = office.person("manager")
    for question in ("汇率", "我的待办", "头一件我看过了，没问题，放行吧"):
        manager.says(question)
    first = office.rows(traces)[0].id
    office.add_skill("rate", ASKS_THE_MODEL, examples=["汇率"])
    before = {name: office.rows(table) for name, table in metadata.tables.items()}, len(office.wecom.seen)

    assert xiaoban("replay").endswith("No difference.\n")
    office.model.will(says("汇率 7.3"))
    assert "-reply: 汇率 7.1\n+reply: 汇率 7.3" in xiaoban("replay", first)
    assert "no trace of turn 99" in xiaoban("replay", 99, fails=True)
    assert before == ({name: office.rows(table) for name, table in metadata.tables.items()}, len(office.wecom.seen))
