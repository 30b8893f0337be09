import shlex

import sqlalchemy as sa
from click.testing import CliRunner

from bot.cli import main
from tests.skills.e9.test_doctor import doctor
from tests.standins.model import ModelServer, calls

NOWHERE = "127.0.0.1:1"


def test_each_broken_part_gets_its_fix_even_when_the_database_is_down(office, new_mariadb):
    office.without_e9()
    office.model.will(({"error": {"message": "Incorrect API key: sk-model-key"}}, 401))
    fallback = office.serve(ModelServer())
    fallback.will(calls("ping"))
    office.export(CRM_URL=f"http://{NOWHERE}", STOCK_URL=new_mariadb(), EVENTS_URL=f"redis://{NOWHERE}")
    office.configure(
        identity={"people": [{"login": "oaadmin", "name": "管理员"}]},
        connections={
            "crm": {"type": "http", "url_env": "CRM_URL"},
            "stock": {"type": "sql", "url_env": "STOCK_URL"},
            "events": {"type": "queue", "url_env": "EVENTS_URL", "stream": "events"},
        },
    )
    office.set(DATABASE_URL=f"mysql://bot:db-password@{NOWHERE}/x", WECOM_SECRET="mistyped")
    office.set(SMTP_HOST="127.0.0.1", SMTP_PORT=1, SMTP_SENDER="bot@example.com", **fallback.settings("LLM_FALLBACK"))
    code, lines = doctor()
    fixes = {line.split()[1]: line for line in lines if line.startswith("FAIL")}
    expected = {
        "database": "XIAOBAN_DATABASE_URL",
        "model": "XIAOBAN_LLM_API_KEY",
        "wecom": "XIAOBAN_WECOM_SECRET",
        "mail": "XIAOBAN_SMTP_HOST",
        "crm": "connections.crm",
        "events": "connections.events",
    }
    assert (code, {part: fix for part, fix in expected.items() if fix in fixes.get(part, "")}) == (1, expected), lines
    report = "\n".join(lines)
    for sound in ("ok fallback model calls tools", "ok dingtalk gives an access token", "ok stock mysql"):
        assert sound in report
    assert "warn stock its account has ALL PRIVILEGES" in report
    assert "db-password" not in report and "sk-model-key" not in report
    assert office.wecom.seen == office.dingtalk.seen == []


def test_work_that_nobody_takes_and_half_a_configuration_are_reported(office, new_mariadb):
    office.without_e9()
    office.set(DATABASE_URL=new_mariadb())
    office.post(office.wecom.message("employee", "帮助"))
    with office.bot.store.transaction() as tx:
        tx.execute(sa.text("UPDATE jobs SET due_at = due_at - 100"))
    _, lines = doctor()
    assert "ok database mysql, up to date" in lines
    assert [line.split()[1] for line in lines if line.split()[1] in ("queue", "clock")] == ["queue"]
    office.set(WECOM_TOKEN="")
    assert doctor() == (1, ["FAIL settings XIAOBAN_WECOM_CORP_ID is set, so XIAOBAN_WECOM_TOKEN must be set too"])


def test_triggers_that_cannot_fire_are_reported_and_the_advice_for_a_push_target_works(office, mailbox):
    office.without_e9()
    office.add_yaml(
        "on_call", type="workflow", run_as="gone", triggers=[{"event": "alarm"}], steps=[{"id": "a", "deliver": "响了"}]
    )
    office.configure(tasks={}, output={"targets": {"ops": {"type": "mail", "to": ["ops@example.com"]}}})
    report = "\n".join(doctor()[1])
    assert "FAIL on_call its triggers cannot run as gone" in report and "Set XIAOBAN_HOOK_ALARM_SECRET" in report
    (advice,) = [line.partition("| xiaoban")[2] for line in report.splitlines() if line.startswith("skip push")]
    assert CliRunner().invoke(main, shlex.split(advice), input="测试").exit_code == 0
