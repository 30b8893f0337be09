"""A slip in configuration takes effect or stops start-up. What is merely unknown gets a warning."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from adapters.errors import ConfigError
from bot.cli import main
from bot.commands import read_dotenv
from bot.config.spelling import likely

ROOT = Path(__file__).parents[3]
ROLES = "roles: {finance: {people: [hr]}, vp: {people: [vp]}}\n"
SLIPS = {
    "approvals: {rules: []}\nroles: {}\napprovals: {}": "line 3: approvals is already set at line 1",
    "roles:\n  hr: {people: [a]}\n  hr: {people: [b]}": "line 3: hr is already set at line 2",
    "roles: {}\naprovals: {}": r"line 2: aprovals: unknown key. Did you mean approvals\?",
    "approvals:\n  rules:\n    - approvers: manager\n      amuont: {}": r"line 4: .*Did you mean amount\?",
    "connections:\n  a:\n    type: sql\n    urlenv: X": r"line 4: .*Did you mean url_env\?",
    "packs:\n  e9:\n    closed_field: [a]": r"line 3: .*Did you mean closed_fields\?",
    "packs:\n  E9:\n    closed_fields: [a]": r"line 2: .*Did you mean e9\?",
    "packs:\n  erp:\n    enable: false": r"line 3: .*Did you mean enabled\?",
    "packs:\n  erp:\n    connections: {erp: nowhere}": "line 3: .*nowhere is not under connections",
    "connections: {a: {type: folder, path: .}}\npacks: {erp: {connections: {mail: a}}}": "line 2: .*only erp,",
    "skills:\n  get_prise: {scope: [vp]}": r"line 2: .*Did you mean get_price\?",
    ROLES + "skills:\n  get_price:\n    scope: [vp, finanse]": r"line 4: .*finanse.*Did you mean finance\?",
    ROLES + "approvals:\n  rules:\n    - approvers: {role: VP}": r"line 4: .*Did you mean vp\?",
    ROLES + "tasks:\n  on_duty: {role: admim}": r"line 3: .*Did you mean admin\?",
    "roles:\n  admins: {people: [hr]}": r"line 2: .*Did you mean admin\?",
    "identity:\n  people:\n    - {login: hr, roles: [HR]}": r"line 3: .*Did you mean hr\?",
}


def starts_with(office, content):
    (office.folder / "xiaoban.yaml").write_text(content, "utf-8")
    office.restart()
    return office.bot


@pytest.mark.parametrize("content", SLIPS)
def test_a_slip_in_the_file_stops_start_up_with_its_line_and_the_likely_word(office, content):
    with pytest.raises(ConfigError, match=f"xiaoban.yaml: .*{SLIPS[content]}"):
        starts_with(office, content)


def test_a_misspelt_role_in_a_skills_own_file_stops_start_up_too(office):
    office.add_yaml("order", type="workflow", scope=["buyer"], steps=[{"id": "ask", "approval": {"role": "vpp"}}])
    with pytest.raises(ConfigError, match=r"order/skill.yaml: line \d+: .*Did you mean vp\?"):
        office.work()
    office.add_yaml("order", type="workflow", scope=["buyers"], steps=[{"id": "say", "deliver": "好"}])
    with pytest.raises(ConfigError, match=r"order/skill.yaml: line 5: .*Did you mean buyer\?"):
        office.work()


def test_what_is_only_unknown_starts_with_a_warning(office):
    office.set(SERVICE_HOST="10.0.0.1", HOOK_ALARM_SECRET="s", ERP_SECRET="s", OWN_KEY="s")
    office.add_skill("own", "def handle(args): return args", secrets=["XIAOBAN_OWN_KEY"])
    bot = starts_with(
        office,
        """
        roles: {level_1: &some {people: [hr]}, gm: {<<: *some, people: [vp]}}
        skills: {retired_skill: {enabled: false}, get_price: {scope: [level_2, pm, gm, buyer]}}
        connections: {crm: {type: http, url: "http://127.0.0.1:1", auth: {type: bearer, token_env: XIAOBAN_ERP_SECRET}}}
        packs:
          erp: {region: 华东}
          erp2: {region: 华南}
          e9: {closed_workflows: [出差申清], closed_fields: [岗位工姿, 手机, 邮箱号]}
        """,
    )
    named = [
        re.search("XIAOBAN_\\w+|retired_skill|level_2|(?<=role )pm|出差申清|岗位工姿|邮箱号", doubt)[0]
        for doubt in bot.doubts
    ]
    assert sorted(named) == ["XIAOBAN_SERVICE_HOST", "level_2", "pm", "retired_skill", "出差申清", "岗位工姿", "邮箱号"]


@pytest.mark.parametrize(
    "written", ["岗位工资，奖金", "奖金、岗位工资", "奖金 岗位工资", "“岗位工资”", "奖金; 岗位工资"]
)
def test_a_closed_field_is_closed_however_the_list_was_punctuated(office, written):
    bot = starts_with(office, f"roles: {{hr: {{people: [vp，hr]}}}}\npacks: {{e9: {{closed_fields: [{written}]}}}}")
    result = office.call("hr", "get_hr_custom_fields", person="吴敏")
    assert "hr" in bot.identity.by_login("hr").roles
    assert result.success and "吴敏" in result.message and "岗位工资" not in result.message


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("XIAOBAN_READONLY", "XIAOBAN_READ_ONLY"),
        ("XIAOBAN_RAED_ONLY", "XIAOBAN_READ_ONLY"),
        ("XIABAN_READ_ONLY", "XIAOBAN_READ_ONLY"),
        ("XIAOBAN_METRIC_TOKEN", "XIAOBAN_METRICS_TOKEN"),
        ("XIAOBAN_LLM_SMALL_APIKEY", "XIAOBAN_LLM_SMALL_API_KEY"),
        ("XIAOBAN_HOOK_ALARM_SECRT", "XIAOBAN_HOOK_ALARM_SECRET"),
    ],
)
def test_a_misspelt_variable_stops_start_up(office, written, meant):
    office.export(**{written: "hunter2"})
    with pytest.raises(ConfigError, match=rf"^{written} is no setting. Did you mean {meant}\?$"):
        office.work()


def test_a_slip_in_the_dotenv_file_names_its_line(office, monkeypatch):
    monkeypatch.setattr("os.environ", dict(os.environ))
    (office.folder / ".env").write_text("# 只读\n\nXIAOBAN_READONLY=true\n", "utf-8")
    read_dotenv()
    with pytest.raises(ConfigError, match=r"\.env: line 3: XIAOBAN_READONLY"):
        office.work()
    for line in ("XIAOBAN_READ_ONLY: true", "XIAOBAN_READ_ONLY＝true", "XIAOBAN_READ_ONLY"):
        (office.folder / ".env").write_text(f"A=1\n{line}\n", "utf-8")
        with pytest.raises(ConfigError, match=r"\.env: line 2: write it as NAME=value"):
            read_dotenv()


def test_every_group_of_variables_is_declared_before_a_command_builds_the_bot():
    """Otherwise a real setting would be taken for a slip."""
    code = "import sys, bot.commands.opening; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=ROOT).stdout
    sources = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text("utf-8")
        for folder in ("adapters", "bot")
        for path in (ROOT / folder).rglob("*.py")
    }
    declaring = {name for name, text in sources.items() if re.search(r"class \w+\((Variables|\w+Settings)\)", text)}
    used = {name for name in declaring if any(f"from {name} import" in text for text in sources.values())}
    assert used and used - set(loaded.split()) == set()


@pytest.mark.parametrize(("word", "other"), [("cfo", "ceo"), ("svp", "vp"), ("team_a", "team_b"), ("法务", "财务")])
def test_short_and_numbered_names_are_not_slips_of_each_other(word, other):
    assert likely(word, [other]) is None


def test_migrate_stops_when_the_databases_place_is_misspelt(office, monkeypatch):
    monkeypatch.setenv("XIAOBAN_DATADIR", str(office.folder / "meant"))
    result = CliRunner().invoke(main, ["migrate"])
    assert result.exit_code and "Did you mean XIAOBAN_DATA_DIR?" in result.output
