from click.testing import CliRunner

from bot.cli import main
from tests.standins.model import calls, says


def doctor():
    ended = CliRunner().invoke(main, ["doctor", "--as", "oaadmin"])
    return ended.exit_code, [" ".join(line.split()) for line in ended.stdout.splitlines()]


def test_a_healthy_site_passes_with_every_read_skill_tried(office):
    office.model.will(calls("ping"), says("SELECT COUNT(*) FROM hrmsubcompany"))
    code, lines = doctor()
    assert (code, [line for line in lines if line.startswith("FAIL")]) == (0, [])
    reads = {
        skill.name
        for skill in office.bot.gate.usable_by(office.bot.identity.by_key("login:oaadmin"))
        if not skill.writes
    }
    assert reads <= {line.split()[1] for line in lines if line.startswith("ok")}
    assert any(line.startswith("ok e9_api E9 and list_todos both count") for line in lines)


def test_each_fault_is_named_and_the_other_skills_work(office):
    office.sql("ALTER TABLE hrmresource DROP COLUMN telephone")
    office.sql("DROP TABLE cptcapitalstate")
    office.sql("UPDATE hrmresource SET loginid = 'Buyer' WHERE loginid = 'hr'")
    office.sql("UPDATE hrmresource SET loginid = NULL WHERE loginid = 'vp'")
    office.set(REDIS_URL="redis://127.0.0.1:1", E9_SECRET="mistyped")
    office.configure(packs={"e9": {"closed_workflows": ["出差申请", "薪资调整"]}})
    office.model.will(says("你好"))
    office.person("visitor").says("帮助")
    code, lines = doctor()
    report = "\n".join(lines)
    assert code == 1
    for expected in (
        "FAIL find_person off: the database lacks, or will not show, hrmresource.telephone",
        "FAIL list_assets off: the database lacks, or will not show, the table cptcapitalstate",
        "wecom ids that match several employees: buyer (陈静、赵磊)",
        "no wecom id, so they match no one: 孙海峰",
        "wecom:visitor would hear",
        "FAIL e9 packs.e9 names workflows that E9 lacks: 薪资调整.",
        "FAIL redis",
        "FAIL model it answered without the tool",
        "FAIL e9_api",
        "ok list_todos answered",
    ):
        assert expected in report
    assert "条待办" in office.person("employee").says("我的待办").text
