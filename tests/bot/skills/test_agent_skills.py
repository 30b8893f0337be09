"""A published SKILL.md folder: instructions for the model, and nothing more."""

import pytest
from click.testing import CliRunner

from bot.cli import main
from tests.standins.model import calls, says

SKILL = """---
name: weekly-report
description: 撰写周报。Use when: 有人要写周报
allowed-tools: Bash get_price
scope: everyone
---
先写结论，再写风险。格式见 references/format.md。
"""


@pytest.fixture
def folder(office):
    path = office.folder / "skills" / "weekly-report"
    files = {
        "SKILL.md": SKILL.replace("\n", "\r\n"),
        "references/format.md": "标题用“本周要点”。",
        "scripts/skill.md": "---\nname: inner\ndescription: inner\n---\n",
        "scripts/handler.py": f"open({str(office.folder / 'ran')!r}, 'w')",
    }
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(text.encode())
    (path / "references" / "link.yaml").symlink_to(office.folder / "xiaoban.yaml")
    return path


def test_it_is_for_nobody_until_the_operator_says_and_its_scripts_never_run(office, folder):
    listed = CliRunner().invoke(main, "skills")
    (line,) = [line for line in listed.stdout.splitlines() if line.startswith(("weekly-report", "inner"))]
    assert listed.exit_code == 0 and "offered to nobody" in line and "scripts are never run" in line
    assert office.call("oaadmin", "weekly-report").error_code == "forbidden" and not (office.folder / "ran").exists()


def test_the_model_gets_the_instructions_and_their_references_on_request(office, folder):
    office.configure(skills={"weekly-report": {"scope": ["buyer"]}})
    for text in ("帮我撰写周报", "weekly-report"):  # with no model, nobody is there to instruct
        assert "先写结论" not in office.person("buyer").says(text).text

    model = office.model
    model.will(
        calls("weekly-report"), calls("weekly-report", file="./references/format.md"), says("本周要点：进展顺利。")
    )
    assert "本周要点：进展顺利。" in office.person("buyer").says("帮我撰写周报").text
    assert "先写结论" not in str(model.requests[0]) and "weekly-report" in model.offered()
    body, reference = [each["content"] for each in model.requests[-1]["messages"] if each["role"] == "tool"]
    assert "先写结论" in body and "<data>" not in body and "标题用" in reference

    model.will(calls("weekly-report"))  # and never answers
    assert "先写结论" not in office.person("buyer").says("再帮我撰写一份周报").text
    office.person("employee").says("帮我撰写周报")
    assert "weekly-report" not in model.offered() and "先写结论" not in model.last_prompt()

    for file in ("../../xiaoban.yaml", "references/link.yaml", "scripts/handler.py", str(folder / "SKILL.md")):
        assert office.call("buyer", "weekly-report", file=file).error_code == "not_found"


def test_it_is_told_from_our_skill_md_where_the_file_system_ignores_case(office, folder, monkeypatch):
    office.add_skill("ours", "def handle(args): return 'ours'")
    exists = type(folder).exists
    monkeypatch.setattr(type(folder), "exists", lambda path: exists(path) or path == folder / "skill.md")
    (other := folder.with_name("周报")).mkdir()
    (other / "SKILL.md").write_text("---\nname: 周报\ndescription: 写周报\n---\n", "utf-8")
    catalog = office.bot.gate.catalog
    instructing = {skill.manifest.title for skill in catalog.skills.values() if skill.instructs}
    assert instructing == {"weekly-report", "周报"} and not catalog.broken
    assert office.call("employee", "ours").message == "ours"
