"""Leave balances, leave taken and daily attendance."""

import random
from datetime import date, timedelta
from itertools import cycle

from adapters.office.e9.names import unpack
from demo.e9 import schema
from demo.e9.office import tables
from demo.e9.organisation import CAST, Staff
from demo.e9.papers import LEAVE
from demo.e9.rows import Row, Rows

_DAYS_BACK, _DAYS_AHEAD = 70, 30
_HOURS = 8  # in a working day
_BY_THE_HOUR = 3  # kq_leaverules.minimumunit
_INCIDENTS: list[Row] = [
    {"belate": 1, "belatemins": 12},
    {"forgotcheck": 1},
    {"belate": 1, "belatemins": 6},
    {"leaveeearly": 1, "leaveearlymins": 20},
    {"gravebelate": 1, "gravebelatemins": 75},
    {"absenteeism": 1, "attendancedays": 0},
]


def add_leave(rows: Rows, rng: random.Random, staff: Staff, today: date) -> None:
    def rule(name: str, unit: int, **changed: int) -> int:
        usual = {"leavename": name, "minimumunit": unit, "balanceenable": 1, "isenable": 1}
        return int(rows.add(tables.kq_leaverules, **usual | changed)["id"])

    def balance(person: Row, rule: int, year: int = today.year, **values: object) -> None:
        rows.add(tables.kq_balanceofleave, resourceid=person["id"], leaverulesid=rule, belongyear=str(year), **values)

    annual, lieu = rule("~`~`7 年假`~`8 Annual leave`~`9 年假`~`~", 2), rule("调休", _BY_THE_HOUR)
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


def add_absences(rows: Rows, rng: random.Random, staff: Staff, today: date) -> None:
    """Leave, day by day: that of each approved request, and some that HR imported, which reaches past today."""
    rules = {unpack(rule["leavename"]): rule for rule in rows.of(tables.kq_leaverules)}
    taken: set[tuple[int, date]] = set()

    def add(person: int, kind: str, first: date, count: int, share: float = 1, request: str | None = None) -> None:
        rule = rules.get(kind, rules["带薪病假"])
        for day in (first + timedelta(days=ahead) for ahead in range(count)):
            if day.weekday() < 5 and (person, day) not in taken:
                taken.add((person, day))
                whose = {"requestid": request, "resourceid": str(person), "newleavetype": str(rule["id"])}
                length = share * (_HOURS if rule["minimumunit"] == _BY_THE_HOUR else 1)
                rows.add(tables.kq_flow_split_leave, belongdate=str(day), duration=length, **whose)

    approved = {row["requestid"] for row in rows.of(schema.workflow_requestbase) if row["currentnodetype"] == "3"}
    kinds = next(field.options for field in LEAVE.fields if field.column == "qjlx")
    for form in (form for form in rows.of(LEAVE.table) if form["requestid"] in approved):
        first = date.fromisoformat(form["ksrq"])
        add(form["sqr"], unpack(kinds[form["qjlx"]]), first, form["qjts"], request=str(form["requestid"]))
    for person in staff.everyone:
        # Nothing lies ahead for the demo's logins, so that leave which they ask for meets none.
        last = -10 if person["loginid"] in CAST else _DAYS_AHEAD
        for _ in range(2):
            first = today + timedelta(days=rng.randrange(-_DAYS_BACK, last))
            kind, count, share = rng.choice([("年假", 3, 1), ("事假", 1, 0.5), ("带薪病假", 2, 1), ("调休", 1, 0.5)])
            add(person["id"], kind, first, count, share)


def add_attendance(rows: Rows, rng: random.Random, staff: Staff, today: date) -> None:
    hourly = {str(rule["id"]) for rule in rows.of(tables.kq_leaverules) if rule["minimumunit"] == _BY_THE_HOUR}
    away = {
        (int(row["resourceid"]), row["belongdate"]): row["duration"] / (_HOURS if row["newleavetype"] in hourly else 1)
        for row in rows.of(tables.kq_flow_split_leave)
    }
    days = [today - timedelta(days=back) for back in range(_DAYS_BACK, -1, -1)]
    calendar, incidents = [(str(day), int(day.weekday() < 5)) for day in days], cycle(_INCIDENTS)
    for person in staff.everyone:
        is_cast = person["loginid"] in CAST
        slips = 0.15 if is_cast else rng.choice([0, 0, 0.03, 0.03, 0.15])
        for day, working in calendar:
            usual = {"resourceid": person["id"], "kqdate": day, "workdays": working, "attendancedays": working}
            if share := away.get((person["id"], day)):
                usual |= {"leavemins": int(share * _HOURS * 60), "attendancedays": 1 - share}
            elif working and rng.random() < slips:
                usual |= next(incidents)
            if working or is_cast:  # leaving out most weekends keeps the company quick to generate
                rows.add(tables.kq_format_total, **usual)
