"""Random questions, in words and by names, against the same figures worked out here from the orders themselves."""

import random
from collections import defaultdict
from datetime import date, datetime, timedelta
from fractions import Fraction

from bot.sdk import Person
from tests.support.shop import CUSTOMERS, DECLARED, LIN, VP

RULES = [
    {"roles": ["vp"]},
    {"roles": ["lead"], "where": "region = :asker_department OR customer.name = '每日优选'"},
    {"where": "owner = :asker_login"},
]
SEES = {
    VP: lambda order: True,
    Person("he", "何", "华南区", roles=frozenset({"lead"})): lambda o: o["区域"] == "华南区" or o["客户"] == "每日优选",
    LIN: lambda order: order["owner"] == "lin",
}
# Today is 18 November 2026. Each period, and what 同比 and 环比 compare it with, by the first and the last day.
PERIODS = {
    "上个月": ("2026-10-01 2026-10-31", "2025-10-01 2025-10-31", "2026-09-01 2026-09-30"),
    "本月": ("2026-11-01 2026-11-18", "2025-11-01 2025-11-18", "2026-10-01 2026-10-18"),
    "本季度": ("2026-10-01 2026-11-18", "2025-10-01 2025-11-18", "2026-07-01 2026-08-18"),
    "今年": ("2026-01-01 2026-11-18", "2025-01-01 2025-11-18", "2025-01-01 2025-11-18"),
    "本周": ("2026-11-16 2026-11-18", "2025-11-16 2025-11-18", "2026-11-09 2026-11-11"),
    "最近30天": ("2026-10-20 2026-11-18", "2025-10-20 2025-11-18", "2026-09-20 2026-10-19"),
    "今年3月": ("2026-03-01 2026-03-31", "2025-03-01 2025-03-31", "2026-02-01 2026-02-28"),
    "": ("2000-01-01 2100-01-01",),
}


def total(orders, column):
    return sum(Fraction(str(order[column])) for order in orders if order[column] is not None)


def divided(above, below):
    return Fraction(above) / below if below else None


MEASURES = {
    "销售额": lambda orders: total(orders, "amount"),
    "订单数": len,
    "客单价": lambda orders: divided(total(orders, "amount"), len(orders)),
    "客户数": lambda orders: len({order["customer_id"] for order in orders} - {None}),
    "最大单": lambda orders: max((total([o], "amount") for o in orders if o["amount"] is not None), default=None),
    "均额": lambda orders: divided(total(orders, "amount"), sum(order["amount"] is not None for order in orders)),
    "网销额": lambda orders: total([order for order in orders if order["渠道"] == "线上"], "amount"),
}
MORE = {
    "最大单": {"max": "amount"},
    "均额": {"avg": "amount"},
    "网销额": {"sum": "amount", "where": "channel = '线上'"},
}


def rounded(figure):
    return None if figure is None else int(figure * 100 + Fraction(1, 2)) / 100


def random_order(rng):
    day = date(2026, 11, 18) - timedelta(rng.choice([rng.randrange(60), rng.randrange(365, 420), rng.randrange(690)]))
    return {
        "ordered_at": datetime.fromisoformat(f"{day} {rng.choice(['00:00:00', '12:30:00', '23:59:59'])}"),
        "customer_id": rng.choice([1, 2, 3, 4, None]),
        "region": rng.choice(["华东区", "华南区", "华南区", "西南区", None]),
        "channel": rng.choice(["线上", "直销", "直销 "]),
        "owner": rng.choice(["lin", "he", "gu"]),
        "amount": rng.choice([None, *[rng.randrange(1, 10**6) / 100] * 9]),
        "cancelled": int(rng.random() < 0.1),
    }


def labelled(order):
    return order | {
        "区域": order["region"] or "（空）",
        "渠道": order["channel"].strip(),
        "客户": CUSTOMERS[order["customer_id"] - 1] if order["customer_id"] else "（空）",
        "月份": f"{order['ordered_at']:%Y-%m}",
    }


def within(orders, period):
    first, last = period.split()
    return [order for order in orders if first <= f"{order['ordered_at']:%Y-%m-%d}" <= last]


def test_every_figure_is_the_one_worked_out_from_the_rows_that_the_asker_may_see(any_shop):
    rng = random.Random(17)
    stored = [random_order(rng) for _ in range(600)]
    any_shop.insert(stored)
    any_shop.declare(rows=RULES, measures=DECLARED["measures"] | MORE)
    answered = 0
    for _ in range(60):
        asker, measure, period = rng.choice(list(SEES)), rng.choice(list(MEASURES)), rng.choice(list(PERIODS))
        group, top = rng.choice(["", "区域", "渠道", "客户", "月份"]), rng.choice([None, None, 2])
        compare = rng.choice(["", "同比", "环比"]) if period and group != "月份" else ""
        only, without = rng.choice(["", "", "华南"]) if group != "区域" else "", rng.choice(["", "", "线上"])
        top = top if group not in ("", "月份") else None

        orders = [order for order in map(labelled, stored) if SEES[asker](order) and not order["cancelled"]]
        orders = [order for order in orders if order["区域"].startswith(only) and order["渠道"] != without]
        sides = [within(orders, PERIODS[period][at]) for at in {"": [0], "同比": [0, 1], "环比": [0, 2]}[compare]]
        groups = defaultdict(lambda sides=sides: [[] for _ in sides])
        if not group:  # a lone figure is given even with no orders
            groups[None] = [[] for _ in sides]
        for at, side in enumerate(sides):
            for order in side:
                groups[order.get(group)][at].append(order)
        exact = {label: [MEASURES[measure](side) for side in each] for label, each in groups.items()}
        order_of = sorted(exact, key=lambda label: (exact[label][0] is None, -(exact[label][0] or 0), label))
        columns = [measure, *{"": [], "同比": ["去年同期"], "环比": ["上期"]}[compare]]

        words = [
            period,
            only,
            group and f"各{group}",
            "的",
            measure,
            top and "前两名",
            compare,
            without and "，不含线上",
        ]
        names = {"measures": [measure], "by": group or None, "period": period, "compare": compare, "top": top}
        names |= {"filters": {"区域": [only]} if only else None, "exclude": {"渠道": [without]} if without else None}
        said = "".join(filter(None, words))
        result = any_shop.ask(said, asker=asker) if rng.random() < 0.6 else any_shop.ask(asker=asker, **names)
        assert result.success, (said, result.message)
        got = {row.get(group): [row[column] for column in columns] for row in result.data["rows"]}
        if group == "月份":  # a month with no orders is listed too
            assert all(not got.pop(month)[0] for month in set(got) - set(exact)), said
            order_of.sort()
        assert list(got.items()) == [(label, list(map(rounded, exact[label]))) for label in order_of[:top]], said
        totals = [result.data["totals"][column] for column in columns]
        assert totals == [rounded(MEASURES[measure](side)) for side in sides], said
        answered += any(sides)
    assert answered > 50
