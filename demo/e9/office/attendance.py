"""Leave balances for everyone, and daily attendance for some."""

import random
from datetime import date, timedelta
from itertools import cycle

from demo.e9.office import tables
from demo.e9.organisation import CAST, Staff
from demo.e9.rows import Row, Rows

_DAYS_BACK = 70
_INCIDENTS: list[Row] = [
    {"belate": 1, "belatemins": 12},
    {"forgotcheck": 1},
    {"leavemins": 240, "attendancedays": 0.5},
    {"belate": 1, "belatemins": 6},
    {"leaveeearly": 1, "leaveearlymins": 20},
    {"leavemins": 480, "attendancedays": 0},
    {"gravebelate": 1, "gravebelatemins": 75},
    {"absenteeism": 1, "attendancedays": 0},
]


def add_leave(rows: Rows, rng: random.Random, staff: Staff, today: date) -> None:
    def rule(name: str, unit: int, **changed: int) -> int:
        usual = {"leavename": name, "minimumunit": unit, "balanceenable": 1, "isenable": 1}
        return int(rows.add(tables.kq_leaverules, **usual | changed)["id"])

    def balance(person: Row, rule: int, year: int = today.year, **values: object) -> None:
        rows.add(tables.kq_balanceofleave, resourceid=person["id"], leaverulesid=rule, belongyear=str(year), **values)

    annual, lieu = rule("~`~`7 年假`~`8 Annual leave`~`9 年假`~`~", 2), rule("调休", 3)
    sick, withdrawn = rule("带薪病假", 1), rule("探亲假", 1, isenable=0)
    rule("事假", 2, balanceenable=0)
    for person in staff.everyone:
        days = 10 if person["workstartdate"] < f"{today.year - 10}" else 5
        balance(person, annual, baseamount=days, usedamount=rng.randrange(days * 2) / 2, baseamount2=2)
        if person["loginid"] in CAST:
            balance(person, sick, baseamount=5, extraamount=1, usedamount=rng.randrange(3), expirationdate="")
            balance(person, annual, today.year - 1, baseamount=days, usedamount=3)
            balance(person, annual, extraamount=3, isdelete=1)
            balance(person, withdrawn, baseamount=20)
            for hours, used, age in ((8, 4, 30), (3.5, 0, 10), (8, 0, 120)):  # the last has expired
                earned = today - timedelta(days=age)
                valid = {"effectivedate": str(earned), "expirationdate": str(earned + timedelta(days=90))}
                balance(person, lieu, earned.year, tiaoxiuamount=hours, usedamount=used, **valid)


def add_attendance(rows: Rows, rng: random.Random, staff: Staff, today: date) -> None:
    days = [today - timedelta(days=back) for back in range(_DAYS_BACK, -1, -1)]
    incidents = cycle(_INCIDENTS)
    for person in staff.everyone:
        # A short history for most people keeps the company quick to generate.
        for day in days if person["loginid"] in CAST else days[-3:]:
            working = int(day.weekday() < 5)
            incident = next(incidents) if working and rng.random() < 0.15 else {}
            usual = {"resourceid": person["id"], "kqdate": str(day), "workdays": working, "attendancedays": working}
            rows.add(tables.kq_format_total, **usual | incident)
