"""The demo ERP's tables, and its nightly archive. Times are UTC, days are China's, and states are codes."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

SCHEMA = """
CREATE TABLE materials (code TEXT PRIMARY KEY, name TEXT, unit TEXT, price NUMERIC, supplier TEXT);
CREATE TABLE stock (code TEXT, warehouse TEXT, quantity INT, safety INT, idle_days INT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, order_no TEXT, code TEXT, name TEXT, quantity INT, amount NUMERIC,
    warehouse TEXT, status INT, carrier TEXT, tracking_no TEXT, updated_at TEXT, buyer TEXT, reference TEXT,
    ordered_on TEXT);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, ticket_no TEXT, title TEXT, priority INT, reporter TEXT, reference TEXT);
CREATE TABLE idempotency (key TEXT PRIMARY KEY, reply TEXT)
"""
WAREHOUSES = ("SH", "SZ", "SN")
DRAFT, PAID, SHIPPED, RECEIVED = 10, 20, 30, 40

# Name, unit, price, supplier, safety stock.
_MATERIALS = [
    ("伺服电机", "台", 3000, "苏州恒动机电", 40),
    ("深沟球轴承", "个", 18.5, "宁波润达轴承", 800),
    ("圆锥滚子轴承", "个", 46, "宁波润达轴承", 300),
    ("六角螺栓 M8", "个", 0.35, "昆山固联五金", 5000),
    ("控制板", "件", 420, "深圳联芯电子", 120),
    ("触摸屏", "件", 860, "深圳联芯电子", 60),
    ("开关电源", "台", 135, "东莞明稳电源", 150),
    ("示波器", "台", 12800, "上海衡测仪器", 3),
    ("温度传感器", "个", 64, "杭州感知科技", 200),
    ("屏蔽电缆", "米", 7.2, "无锡通缆线材", 2000),
    ("铝型材", "米", 28, "佛山轻合铝业", 600),
    ("包装纸箱", "个", 4.8, "嘉兴新纸包装", 1500),
]
_ORDERS, _PURGED = 40, 15


def utc_text(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S}"


def day_text(moment: datetime) -> str:
    return str(moment.astimezone(ZoneInfo("Asia/Shanghai")).date())


def upgrade(engine: sa.Engine) -> None:
    """Gives the orders of a kept demo their dates, if they have none."""
    with engine.begin() as db:
        if all(column["name"] != "ordered_on" for column in sa.inspect(db).get_columns("orders")):
            db.exec_driver_sql("ALTER TABLE orders ADD COLUMN ordered_on TEXT")
            db.exec_driver_sql("UPDATE orders SET ordered_on = DATE(updated_at, '+8 hours')")


def generate(engine: sa.Engine, seed: int = 6) -> None:
    rng, now = random.Random(seed), datetime.now(UTC)
    with engine.begin() as db:
        run = db.exec_driver_sql
        for statement in SCHEMA.split(";"):
            run(statement)
        for number, (name, unit, price, supplier, safety) in enumerate(_MATERIALS, start=1):
            run("INSERT INTO materials VALUES (?, ?, ?, ?, ?)", (f"M{number:03}", name, unit, price, supplier))
            for warehouse in WAREHOUSES:
                level = (round(safety * rng.uniform(0.5, 4)), safety, rng.choice([0, 1, 3, 6, 14, 45, 120]))
                run("INSERT INTO stock VALUES (?, ?, ?, ?, ?)", (f"M{number:03}", warehouse, *level))
        for number in range(1, _ORDERS + 1):
            index, age = rng.randrange(len(_MATERIALS)), (_ORDERS - number) * 3 + 1
            name, _, price, _, quantity = _MATERIALS[index]
            status = RECEIVED if number <= 20 else (SHIPPED, PAID, SHIPPED, RECEIVED)[number % 4 - 1]
            shipment = ("顺丰速运", f"SF{rng.randrange(10**9, 10**10)}") if status >= SHIPPED else (None, None)
            what = (
                f"PO{100000 + number}",
                f"M{index + 1:03}",
                name,
                quantity,
                quantity * price,
                rng.choice(WAREHOUSES),
            )
            changed = utc_text(now - timedelta(days=age, minutes=rng.randrange(600)))
            values = (number, *what, status, *shipment, changed, day_text(now - timedelta(days=age + 2)))
            run(f"INSERT INTO orders VALUES ({'?, ' * 11}'buyer', NULL, ?)", values)
        taken = utc_text((now - timedelta(days=1)).replace(hour=18, minute=0, second=0))
        run(f"CREATE TABLE stock_snapshot AS SELECT *, '{taken}' AS taken_at FROM stock JOIN materials USING (code)")
        run(f"CREATE TABLE order_archive AS SELECT *, '{taken}' AS taken_at FROM orders")
        run("DELETE FROM orders WHERE id <= ?", (_PURGED,))
