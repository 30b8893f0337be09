"""Writes a store's rows as JSON, with work of every kind left unfinished. It made revision_0001.json:

    git worktree add ../released 6077c0f && cd ../released && make .venv/.dev
    PYTHONPATH=. .venv/bin/python ../xiaoban/tests/upgrade/record.py > ../xiaoban/tests/upgrade/revision_0001.json

It uses that commit's modules, so it runs only there.
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import pytest
import structlog
import time_machine
import yaml

from bot.store.learning import ADVICE, Lesson
from tests.support.office import Office

SITE = Path(__file__).resolve().with_name("site")
MOMENT = "2026-09-14T08:30:00+08:00"


def leave_work_unfinished(office):
    lin = office.person("lin")
    lin.clicks(lin.says("每天早上9点把账户余额发给我").card, "确认")
    lin.clicks(lin.says("运行月末结算").card, "确认")
    lin.clicks(lin.says("付款5000元").card, "确认")
    lin.says("付款42元")
    lessons = office.bot.connections["lessons"]
    with office.bot.store.transaction() as tx:
        lessons.propose(
            tx, [Lesson(ADVICE, "账上还有钱吗", "Call balance."), Lesson(ADVICE, "付一下", "Call pay.")], None
        )
        lessons.accept(tx, 1)
    office.post(office.wecom.message("wang", "账户余额"))


def main():
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.stderr))
    os.chdir(folder := Path(tempfile.mkdtemp()))
    with time_machine.travel(datetime.fromisoformat(MOMENT)), pytest.MonkeyPatch.context() as patch:
        office = Office(folder, patch, "sqlite://")
        shutil.copytree(SITE / "skills", folder / "skills", dirs_exist_ok=True)
        office.without_e9()
        office.config = {}
        office.configure(**yaml.safe_load((SITE / "xiaoban.yaml").read_text("utf-8")))
        leave_work_unfinished(office)
        office.close()
    store = sqlite3.connect(folder / "xiaoban.sqlite3")
    store.row_factory = sqlite3.Row
    names = store.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'").fetchall()
    rows = [[name, dict(row)] for (name,) in names for row in store.execute(f"SELECT * FROM {name}")]
    sys.stdout.write("[\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]\n")


if __name__ == "__main__":
    main()
