"""The asset register: catalogue entries, and the real assets made from them."""

import random
from datetime import date, timedelta

from demo.e9.office import tables
from demo.e9.organisation import CAST, Staff
from demo.e9.rows import Row, Rows

_STATES = {1: "入库", 2: "使用", 3: "借用", 4: "维修", 5: "报废"}
_IN_STOCK, _IN_USE, _BORROWED, _IN_REPAIR, _SCRAPPED = _STATES

# Name, then model, type and price.
_CATALOGUE = {
    "笔记本电脑": ("14英寸 32G/1T", "电子设备", 7499),
    "台式电脑": ("16G/512G", "电子设备", 4599),
    "显示器": ("27英寸 4K", "电子设备", 1899.5),
    "投影仪": ("4000流明", "电子设备", 5200),
    "示波器": ("200MHz 四通道", "仪器仪表", 12800),
    "贴片机": ("SMT-460", "生产设备", 268000),
    "办公椅": ("网布 可升降", "办公家具", 680),
}


def add_assets(rows: Rows, rng: random.Random, staff: Staff, today: date) -> None:
    for state, name in _STATES.items():
        rows.add(tables.cptcapitalstate, id=state, name=name, issystem="1")
    kinds = dict.fromkeys(kind for _, kind, _ in _CATALOGUE.values())
    types = {kind: rows.add(tables.cptcapitaltype, name=kind)["id"] for kind in kinds}
    keeper, owner = staff.by_login["oaadmin"], staff.heads["行政部"]
    described = {
        name: {"name": name, "capitalspec": model, "capitaltypeid": types[kind], "startprice": price}
        for name, (model, kind, price) in _CATALOGUE.items()
    }
    # On a catalogue entry the person is its keeper, who does not hold any of these.
    entries = {
        name: rows.add(tables.cptcapital, isdata="1", resourceid=keeper["id"], **values)["id"]
        for name, values in described.items()
    }

    def add(name: str, user: Row | None, state: int = _IN_USE, count: int = 1) -> None:
        bought = today - timedelta(days=rng.randrange(30, 1400))
        asset = rows.add(tables.cptcapital, isdata="2", datatype=entries[name], stateid=state, **described[name])
        asset |= {"mark": f"ZC{bought.year}{asset['id']:04}", "selectdate": str(bought), "location": "总部库房"}
        asset |= {"capitalnum": count, "sptcount": "1" if count == 1 else None}
        asset |= {"blongdepartment": owner["departmentid"], "blongsubcompany": owner["subcompanyid1"]}
        if user:
            asset |= {"resourceid": user["id"], "departmentid": user["departmentid"], "location": user["workroom"]}

    for person in staff.everyone:
        in_factory = person["subcompanyid1"] != owner["subcompanyid1"]
        add("台式电脑" if in_factory else "笔记本电脑", person, _IN_REPAIR if rng.random() < 0.02 else _IN_USE)
        if person["loginid"] in CAST or rng.random() < 0.2:
            add("显示器", person)
    add("示波器", staff.by_login["employee"], _BORROWED)
    add("笔记本电脑", staff.leaver)  # never handed back
    for name, department in [("示波器", "硬件研发部")] * 4 + [("贴片机", "生产部")] * 2 + [("投影仪", "行政部")] * 3:
        add(name, staff.heads[department])
    add("办公椅", None, _IN_STOCK, count=24)
    for state in [_IN_STOCK] * 6 + [_SCRAPPED] * 4:
        add("笔记本电脑", None, state)
