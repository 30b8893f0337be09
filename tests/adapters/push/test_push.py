import io
import re

import openpyxl
import pytest
from click.testing import CliRunner

from adapters.errors import ConfigError
from adapters.push.base import PREFIX
from bot.cli import main
from bot.sdk import File, table
from bot.store.tables import outbox
from tests.standins.push import DingTalkGroup, LegacySite, WeComGroup, error

TARGETS = {
    "sales": {"type": "wecom-webhook", "url_env": "SALES_URL"},
    "ops": {"type": "dingtalk-webhook", "url_env": "OPS_URL", "secret_env": "OPS_SECRET", "keyword": "【日报】"},
    "portal": {
        "type": "legacy",
        "url_env": "PORTAL_URL",
        "field": "content",
        "fields": {"category": "通知"},
        "fields_env": {"token": "PORTAL_TOKEN"},
        "success_text": "保存成功",
    },
}


def stock(rows):
    return "## 库存\n" + table(["物料", "数量"], [[f"不锈钢螺栓{n}", n] for n in range(rows)])


@pytest.fixture
def office(office, monkeypatch):
    office.sales, office.ops, office.portal = map(office.serve, (WeComGroup(), DingTalkGroup(), LegacySite()))
    office.ops.keyword = "【日报】"
    secrets = {"SALES_URL": office.sales.url, "OPS_URL": office.ops.url, "OPS_SECRET": office.ops.SECRET}
    for name, value in (secrets | {"PORTAL_URL": office.portal.url, "PORTAL_TOKEN": office.portal.TOKEN}).items():
        monkeypatch.setenv(name, value)
    office.without_e9()
    office.configure(output={"targets": TARGETS}, roles={})
    return office


def send(office, name, markdown, *files):
    bot = office.bot
    messages = bot.outbox.unprompted(bot.channels[PREFIX + name].chat, markdown, files)
    with bot.store.transaction() as tx:
        bot.outbox.post(tx, messages, None)
    office.work()


def test_a_wecom_group_gets_tables_pictures_and_a_workbook_for_a_flood(office):
    send(office, "sales", stock(300), File("图.png", b"\x89PNG....", "image/png"))
    assert len(office.sales.texts) == 3 and all(
        "| 物料 | 数量 |\n| --- | --- |\n" in text for text in office.sales.texts
    )
    assert office.sales.images == [b"\x89PNG...."]

    send(office, "sales", stock(2000))
    ((name, content),) = office.sales.files
    assert "共 2000 行" in office.sales.texts[3] and name == "库存.xlsx"
    assert list(openpyxl.load_workbook(io.BytesIO(content)).active.values)[-1] == ("不锈钢螺栓1999", 1999)


def test_twenty_a_minute_is_kept_by_waiting_in_order(office):
    for number in range(23):
        for name in ("sales", "ops"):
            send(office, name, f"第 {number} 条")
    assert len(office.sales.texts) == len(office.ops.texts) == 20
    office.later(70)
    for group in (office.sales, office.ops):
        assert [int(text.split()[1]) for text in group.texts] == list(range(23)) and not group.too_fast


def test_dingtalk_is_signed_shows_a_retry_once_and_is_left_alone_while_blocked(office):
    office.ops.answers_to_lose = 1
    send(office, "ops", stock(1))
    office.later(5)
    assert office.ops.texts == ["## 库存\n\n**物料：不锈钢螺栓0**  \n  数量：0\n\n【日报】"] and office.ops.titles == [
        "库存"
    ]
    assert office.rows(outbox)[0].state == "sent"

    office.ops.faults = [error(410100, "send too fast")]
    send(office, "ops", "稍后")
    office.later(500)
    assert len(office.ops.texts) == 1
    office.later(101)
    assert len(office.ops.texts) == 2


def test_the_legacy_site_gets_every_row_in_gbk_and_is_tried_again_when_down(office):
    office.portal.faults = [("维护中", 503)]
    send(office, "portal", "✅ 𠮷田 <i>\n" + stock(400))
    office.later(5)
    posted = "".join(post["content"] for post in office.portal.posts)
    assert posted.startswith("<p>√ □田 &lt;i&gt;</p>") and re.findall(r"数量：(\d+)", posted) == [*map(str, range(400))]
    assert {post["category"] for post in office.portal.posts} == {"通知"}


def test_wrong_credentials_end_as_undelivered_with_the_fix_and_no_secret(office, monkeypatch):
    monkeypatch.setenv("SALES_URL", office.sales.url + "-old-key")
    monkeypatch.setenv("OPS_SECRET", "SEC-old-key")
    monkeypatch.setenv("PORTAL_TOKEN", "portal-old-key")
    for name in TARGETS:
        send(office, name, "你好")
    rows = office.rows(outbox)
    assert [row.state for row in rows] == ["undelivered"] * 3 and "old-key" not in str(rows)
    for row, fix in zip(rows, ("key is wrong", "check the robot's secret", "success_text"), strict=True):
        assert fix in row.error


def test_a_mail_target_gets_one_mail_in_two_parts(office, mailbox):
    office.configure(output={"targets": {"boss": {"type": "mail", "to": ["a@example.com", "b@other.example"]}}})
    mailbox.faults = ["451 try later"]
    send(office, "boss", stock(2000))
    office.later(5)
    (mail,) = mailbox.mail
    assert mail["Subject"] == "库存" and mailbox.recipients == [["a@example.com", "b@other.example"]]
    assert mail.get_body(("plain",)).get_content().split()[-2:] == ["物料：不锈钢螺栓1999", "数量：1999"]
    assert mail.get_body(("html",)).get_content().count("<tr>") == 2001


@pytest.mark.parametrize(
    ("output", "problem"),
    [
        ({"targets": {"a": {"type": "wecom-webhook", "url_env": "UNSET_URL"}}}, "targets.a: .* UNSET_URL is not set"),
        ({"targets": {"a": {"type": "wecom-webhook", "url_env": "OPS_SECRET"}}}, "OPS_SECRET must be a whole address"),
        ({"targets": {"a": {"type": "mail", "to": ["a@example.com"]}}}, "set XIAOBAN_SMTP_HOST"),
        ({"targets": {"a": {"type": "legacy", "field": "x"}}}, "either url or url_env"),
        ({"link_hosts": ["https://oa.example.com/"]}, "not a bare name"),
        ({"legacy": {"tags": ["script"]}}, "script is not one of"),
    ],
)
def test_a_mistake_in_the_section_is_named(office, output, problem):
    office.configure(output=output)
    with pytest.raises(ConfigError, match=problem):
        _ = office.bot


def test_the_command_waits_for_a_retry_and_says_what_went_wrong(office, tmp_path):
    def run(*arguments, text="**日报**"):
        result = CliRunner().invoke(main, ["push", *arguments], input=text)
        return result.exit_code, result.output

    (tmp_path / "明细.csv").write_text("a,b\n1,2\n")
    office.sales.faults = [error(-1, "system busy")]
    status, output = run("--to", "sales", "--file", "明细.csv")
    assert status == 0 and "2 of 2 sent to sales" in output
    assert office.sales.texts == ["**日报**"] and office.sales.files == [("明细.csv", b"a,b\n1,2\n")]

    office.sales.faults = [error(45009, "api freq out of limit")]
    for (status, output), problem in (
        (run("--to", "sales", "--wait", "0.3"), "stays queued"),
        (run("--to", "nobody"), "output.targets has ops, portal, sales"),
        (run("--to", "ops", "--file", "明细.csv"), "ops takes no files"),
        (run("--to", "ops", text=" \n"), "nothing to send"),
    ):
        assert status == 1 and problem in output
