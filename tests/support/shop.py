"""The demo's sales skill over tables that a test fills, with no bot around it and a date of the test's choosing."""

from contextlib import ExitStack, closing
from datetime import datetime
from types import SimpleNamespace

import sqlalchemy as sa

from adapters.connections.dictionary import Dictionary
from adapters.connections.sql import TranslatedDatabase
from bot.config.documents import read_yaml
from bot.sdk import Person, SkillError
from bot.skills.arguments import normalise
from bot.skills.loading import SkillFolder
from bot.skills.metrics.skill import metrics_skill
from demo.sales import data

DECLARED = read_yaml((data.SKILLS / "sales" / "skill.yaml").read_text("utf-8"))
VP, LIN = Person("vp", "孙海峰", roles=frozenset({"vp"})), Person("lin", "林晓", "华东销售部")
CUSTOMERS = ["上海华星科技有限公司", "北京华星贸易", "每日优选", "O'Neil 100%_:x"]
ORDER = {"customer_id": 1, "product_id": 1, "region": "华东区", "channel": "直销", "owner": "lin", "owner_name": "林晓"}


class Shop(ExitStack):
    def __init__(self, folder, url):
        super().__init__()
        self.folder, self.url, self.today = folder, url, "2026-11-18"
        self.engine = sa.create_engine(url, poolclass=sa.NullPool)
        data.schema.create_all(self.engine)
        with self.engine.begin() as db:
            db.execute(data.customers.insert(), [{"id": at, "name": name} for at, name in enumerate(CUSTOMERS, 1)])
            db.execute(data.products.insert(), [{"id": 1, "name": "网关"}, {"id": 2, "name": "相机"}])
        self.translate()
        self.declare()

    @staticmethod
    def run_at(url, *statements):
        with sa.create_engine(url, poolclass=sa.NullPool).begin() as db:
            for statement in statements:
                db.exec_driver_sql(statement)

    def run(self, *statements):
        self.run_at(self.url, *statements)

    def translate(self, **dictionary):
        self.database = self.enter_context(closing(TranslatedDatabase(self.url, "URL", Dictionary(**dictionary))))

    def declare(self, base=DECLARED, **changes):
        self.skill = metrics_skill(SkillFolder(self.folder, base | changes, "", built_in=False))

    def sell(self, when, amount, **others):
        order = {"ordered_at": datetime.fromisoformat(when), "amount": amount, "cost": 0, "quantity": 1, "cancelled": 0}
        self.insert([ORDER | order | others])

    def insert(self, orders):
        with self.engine.begin() as db:
            db.execute(data.orders.insert(), orders)

    def ask(self, *lines, asker=VP, **args):
        now = datetime.fromisoformat(f"{self.today} 10:00+08:00")
        ctx = SimpleNamespace(asker=asker, now=now, connection=lambda _: self.database)
        try:
            return self.skill.handle(ctx, **normalise(self.skill.manifest, {"question": "\n".join(lines), **args}, now))
        except SkillError as error:
            return error.result

    def rows(self, *lines, **options):
        result = self.ask(*lines, **options)
        assert result.success, result.message
        return [tuple(row.values()) for row in result.data["rows"]]
