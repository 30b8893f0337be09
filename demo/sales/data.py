"""Made-up orders from the start of the year before last until now. Times are local."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

import sqlalchemy as sa

SKILLS = Path(__file__).with_name("skills")

schema = sa.MetaData()
customers = sa.Table(
    "customers",
    schema,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.String(40)),
    sa.Column("industry", sa.String(20)),
)
products = sa.Table(
    "products",
    schema,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.String(40)),
    sa.Column("category", sa.String(20)),
)
orders = sa.Table(
    "orders",
    schema,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("ordered_at", sa.DateTime, index=True),
    sa.Column("customer_id", sa.ForeignKey("customers.id")),
    sa.Column("product_id", sa.ForeignKey("products.id")),
    sa.Column("region", sa.String(10)),
    sa.Column("channel", sa.String(10)),
    sa.Column("owner", sa.String(20), index=True),
    sa.Column("owner_name", sa.String(20)),
    sa.Column("quantity", sa.Integer),
    sa.Column("amount", sa.Numeric(12, 2)),
    sa.Column("cost", sa.Numeric(12, 2)),
    sa.Column("cancelled", sa.Integer),
)

_CITIES = {
    "华东区": ("上海", "苏州", "杭州", "南京"),
    "华南区": ("深圳", "广州", "东莞"),
    "华北区": ("北京", "天津"),
    "西南区": ("成都", "重庆"),
    "华中区": ("武汉",),
}
_BRANDS = "远川 启衡 澄岳 瀚桥 屹辰 朗屿 铭泽 沐阳 拓岭 锦澜 骏驰 云杉"
_TRADES = {"汽车": "汽配", "电子": "电子", "医药": "制药", "食品": "食品", "能源": "新能源"}
_PRODUCTS = [
    ("工业网关", "通信设备", 2600),
    ("无线模块", "通信设备", 380),
    ("运动控制器", "控制设备", 5200),
    ("伺服驱动器", "控制设备", 3400),
    ("变频器", "控制设备", 1900),
    ("视觉相机", "检测设备", 6800),
    ("激光测距仪", "检测设备", 1500),
    ("数据采集卡", "检测设备", 920),
]
# The demo's own logins hold accounts too, so that each of them has rows to see.
_OWNERS = {"employee": "林晓", "manager": "周建国", "s01": "顾一鸣", "s02": "江若琳", "s03": "秦海", "s04": "白露"}
_CHANNELS = ("直销", "直销", "经销商", "经销商", "线上")
_BATCH = 20_000


def generate(engine: sa.Engine, count: int = 6000, seed: int = 17) -> None:
    rng = random.Random(seed)
    places = [(region, city) for region, cities in _CITIES.items() for city in cities for _ in range(5)]
    names = rng.sample([(brand, industry) for brand in _BRANDS.split() for industry in _TRADES], len(places))
    schema.create_all(engine)
    with engine.begin() as db:
        named = (
            {"name": f"{city}{brand}{_TRADES[industry]}", "industry": industry}
            for (_, city), (brand, industry) in zip(places, names, strict=True)
        )
        db.execute(customers.insert(), [{"id": at, **row} for at, row in enumerate(named, start=1)])
        listed = enumerate(_PRODUCTS, start=1)
        db.execute(products.insert(), [{"id": at, "name": name, "category": kind} for at, (name, kind, _) in listed])
        rows = _orders(rng, count, [region for region, _ in places])
        while batch := list(islice(rows, _BATCH)):
            db.execute(orders.insert(), batch)


def _orders(rng: random.Random, count: int, regions: list[str]) -> Iterator[dict[str, object]]:
    now = datetime.now(ZoneInfo("Asia/Shanghai")).replace(tzinfo=None, microsecond=0)
    first = now.replace(year=now.year - 2, month=1, day=1, hour=0, minute=0, second=0)
    logins = list(_OWNERS)
    for number in range(1, count + 1):
        customer, product, quantity = rng.randrange(len(regions)), rng.randrange(len(_PRODUCTS)), rng.randint(1, 20)
        listed, owner = quantity * _PRODUCTS[product][2], logins[customer % len(logins)]
        elapsed = (now - first).total_seconds() * (number / count) ** 0.85  # orders come faster as the business grows
        yield {
            "id": number,
            "ordered_at": first + timedelta(seconds=int(elapsed)),
            "customer_id": customer + 1,
            "product_id": product + 1,
            "region": regions[customer],
            "channel": rng.choice(_CHANNELS),
            "owner": owner,
            "owner_name": _OWNERS[owner],
            "quantity": quantity,
            "amount": round(listed * rng.uniform(0.85, 1), 2),
            "cost": round(listed * rng.uniform(0.55, 0.7), 2),
            "cancelled": int(rng.random() < 0.03),
        }
