"""What a released version left unfinished is finished by this one. record.py made the rows."""

import json
import shutil
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import sqlalchemy as sa
import time_machine
import yaml
from alembic import command, config
from click.testing import CliRunner

from bot.cli import main
from bot.store.database import MIGRATIONS, Store
from bot.store.records import metadata
from bot.store.tables import actions, audit
from bot.store.tasks import tasks
from tests.standins.base import Seen
from tests.support.office import Heard

HERE = Path(__file__).parent
ROWS = json.loads((HERE / "revision_0001.json").read_text("utf-8"))


def stored(table):
    return [row for name, row in ROWS if name == table]


def restore(url):
    with closing(Store(url)) as store, store.engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(settings, "0001")
        for table, row in ROWS:
            if table != "alembic_version":
                connection.execute(sa.table(table, *map(sa.column, row)).insert(), row)


@pytest.fixture(params=["sqlite", "mariadb"])
def upgraded(request, office):
    url = request.getfixturevalue("new_mariadb")() if request.param == "mariadb" else "sqlite:///released.sqlite3"
    restore(url)
    shutil.copytree(HERE / "site" / "skills", office.folder / "skills", dirs_exist_ok=True)
    office.without_e9()
    office.config = {}
    office.configure(**yaml.safe_load((HERE / "site" / "xiaoban.yaml").read_text("utf-8")))
    office.set(DATABASE_URL=url)
    assert CliRunner().invoke(main, ["migrate"]).exit_code == 0
    with time_machine.travel(datetime.fromisoformat("2026-09-14T08:32:00+08:00")):
        yield office


def card(title, text=""):
    """As it still stands in its holder's chat."""
    (row,) = [row for row in stored("cards") if title in row["title"] and text in row["fields"] and not row["status"]]
    return Seen(row["holder"], row["title"], card_id=row["card_id"], buttons={"确认": "confirm", "同意": "agree"})


def test_the_first_releases_store_opens_whole_and_its_work_is_finished(upgraded):
    office = upgraded
    for table in {name for name, _ in ROWS} - {"alembic_version"}:
        assert len(office.rows(metadata.tables[table])) == len(stored(table)), table
    assert [(row.actor, row.event, row.skill, row.args) for row in office.rows(audit)] == [
        (row["actor"], row["event"], row["skill"], json.loads(row["args"])) for row in stored("audit")
    ]
    listed = map(json.loads, CliRunner().invoke(main, ["lessons", "--all", "--json"]).stdout.splitlines())
    assert [(each["state"], each["text"]) for each in listed] == [
        ("accepted", "Call balance."),
        ("proposed", "Call pay."),
    ]

    office.work()
    assert [(seen.to, seen.text[:9]) for seen in office.wecom.seen] == [("wang", "余额 8800 元")]

    lin, wang = office.person("lin"), office.person("wang")
    assert "已付 42 元" in lin.clicks(card("付款", "42"), "确认").text
    assert "已付 5000 元" in wang.clicks(card("请审批", "5000"), "同意").to("lin").text
    next_step = wang.clicks(card("请审批", "8800"), "同意").card
    assert "结算完毕：余额 8800 元" in lin.clicks(next_step, "确认").text
    assert (office.folder / "payments").read_text().split() == ["42", "5000", "7"]

    before = len(office.wecom.seen)
    office.later(29 * 60)
    (report,) = Heard(office.wecom.seen[before:]).to("lin")
    assert "定时推送" in report.text and "余额 8800 元" in report.text
    assert {row.state for row in [*office.rows(actions), *office.rows(tasks)]} == {"done"}
