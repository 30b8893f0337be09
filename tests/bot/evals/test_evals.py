import json
import os
from unittest import mock

import pytest
import yaml
from click.testing import CliRunner

from bot.cli import main
from tests.standins.model import ModelServer, calls, says

PHONE = {"ask": "赵磊的电话", "skill": "find_person", "args": {"name": "赵磊"}, "says": ["采购部"]}
WRONG_PERSON = {"ask": "陈静的电话", "skill": "find_person", "args": {"name": "赵磊"}}
NEEDS_A_MODEL = {"ask": "管采购那位姓赵的咋称呼", "model": True, "skill": "find_person", "args": {"name": "赵磊"}}


def evaluate(office, cases, *options):
    path = office.folder / "cases.yaml"
    path.write_text(yaml.safe_dump({"as": "employee", "cases": cases}), "utf-8")
    return CliRunner().invoke(main, ["eval", str(path), *options])


@mock.patch.dict(os.environ)  # the demo sets its own variables
def test_the_demos_cases_pass_without_a_model():
    result = CliRunner().invoke(main, ["eval", "--demo", "--json"])
    report = json.loads(result.stdout)
    assert [each["reason"] for each in report["results"] if each["status"] == "failed"] == []
    assert result.exit_code == 0 and report["passed"] >= 150 and report["not_run"] > 0


def test_a_chart_is_not_run_where_it_cannot_be_drawn(office, monkeypatch):
    monkeypatch.setattr("adapters.files.charts.find_spec", lambda name: None)
    turns = [{"ask": "我的待办", "skill": "list_todos"}, {"ask": "画个图", "skill": "draw_chart"}]
    report = json.loads(evaluate(office, [{"turns": turns}], "--json").stdout)
    assert (report["failed"], report["not_run"]) == (0, 1)


def test_each_kind_of_wrong_answer_fails_and_only_a_regression_fails_a_comparison(office):
    wrong = [
        WRONG_PERSON,
        {"ask": "吴敏的电话", "skill": "list_todos"},
        {"ask": "我的考勤", "skill": "get_attendance", "args": {"period": "上个月"}},
        {"ask": "上个月的考勤", "skill": "get_attendance"},
        {"ask": "帮助", "skill": "show_help", "never": ["待."]},
        {"ask": "我的待办", "offered": "list_todos"},
        {"ask": "待办"},
    ]
    first = evaluate(office, [PHONE, NEEDS_A_MODEL, *wrong], "--json", "--save", "before.json")
    report = json.loads(first.stdout)
    assert (first.exit_code, report["passed"], report["failed"], report["not_run"]) == (1, 1, len(wrong), 1)
    assert report["by_skill"]["find_person"] == {"cases": 2, "pass_at_1": 0.5, "chosen": 1}
    assert "list_todos" in report["flagged"] and report["scores"]["judge"] is None

    assert evaluate(office, [PHONE, WRONG_PERSON], "--compare", "before.json").exit_code == 0
    worse = evaluate(office, [PHONE | {"says": ["财务部"]}], "--compare", "before.json")
    assert worse.exit_code == 1 and "regression: employee: 赵磊的电话" in worse.stdout


def test_with_models_every_case_runs_and_is_judged(office):
    office.model.will(calls("find_person", name="赵磊"), says("他叫赵磊。"))
    judge = office.serve(ModelServer())
    office.set(**{name.replace("LLM", "LLM_JUDGE"): value for name, value in judge.settings().items()})
    judge.will(says("PASS\n对"), says("FAIL\n答非所问"))
    report = json.loads(evaluate(office, [NEEDS_A_MODEL, PHONE], "--json").stdout)
    assert [each["status"] for each in report["results"]] == ["passed", "failed"]
    assert report["scores"] == {"call": 1, "rules": 1, "judge": 0.5}
    assert "他叫赵磊" in judge.requests[0]["messages"][0]["content"]


def test_a_write_is_proposed_and_never_confirmed(office):
    office.add_skill("ring", "def handle(): open('rung', 'w')", effect="write", parameters={}, examples=["敲钟"])
    result = evaluate(office, [{"turns": [{"ask": "敲钟", "skill": "ring"}, {"ask": "确认", "says": ["还没有执行"]}]}])
    assert result.exit_code == 0 and not (office.folder / "rung").exists()


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ({"ask": "待办", "skil": "list_todos"}, "skil: unknown key"),
        ({"ask": "待办", "skill": "list_todo"}, "not a loaded skill"),
        ({"ask": "待办", "skill": "list_todos", "args": {"pge": 1}}, "not a parameter"),
    ],
)
def test_a_misspelt_case_is_refused_with_the_cause(office, case, cause):
    result = evaluate(office, [case])
    assert result.exit_code == 1 and cause in result.stderr
