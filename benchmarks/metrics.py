"""What the demo's sales skill costs on a large SQLite table, in CPU time of this process, which includes SQLite's.

python -m benchmarks.metrics [--orders N]
"""

import tempfile
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import click
import sqlalchemy as sa

from adapters.sql import Database
from bot.config.documents import read_yaml
from bot.sdk import Person
from bot.skills.loading import SkillFolder
from bot.skills.metrics.skill import metrics_skill
from demo.sales import data

VP, EMPLOYEE = Person("vp", "孙海峰", roles=frozenset({"vp"})), Person("employee", "林晓")
QUESTIONS = [
    (VP, "昨天的销售额"),
    (VP, "上个月各区域销售额"),
    (VP, "本季度比去年同期怎么样"),
    (VP, "华东今年每月的客单价"),  # the first to name a value, so it reads them all
    (VP, "华南今年每月的客单价"),
    (VP, "今年每天的销售额同比"),
    (VP, "销售额前十的客户"),
    (EMPLOYEE, "销售额前十的客户"),
]


@click.command()
@click.option("--orders", default=1_000_000, show_default=True)
def main(orders):
    folder = data.SKILLS / "sales"
    skill = metrics_skill(SkillFolder(folder, read_yaml((folder / "skill.yaml").read_text("utf-8")), "", False))
    with tempfile.TemporaryDirectory() as scratch:
        url = f"sqlite:///{Path(scratch) / 'sales.sqlite3'}"
        data.generate(sa.create_engine(url, poolclass=sa.NullPool), orders)
        with closing(Database(url, "url")) as database:
            print("| Asker | Question | Rows | CPU, ms |\n|---|---|---|---|")
            for asker, question in QUESTIONS:
                now = datetime.now(ZoneInfo("Asia/Shanghai"))
                ctx = SimpleNamespace(asker=asker, now=now, connection=lambda _: database)
                started = time.process_time()
                rows = skill.handle(ctx, question=question).data["total"]
                print(f"| `{asker.login}` | {question} | {rows} | {(time.process_time() - started) * 1000:,.0f} |")


if __name__ == "__main__":
    main()
