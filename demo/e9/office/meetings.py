"""Meeting rooms, and meetings from two weeks ago to two weeks ahead."""

import random
from datetime import date, timedelta

from demo.e9.office import tables
from demo.e9.organisation import CAST, Staff
from demo.e9.rows import Row, Rows

_DRAFT, _AWAITING_APPROVAL, _BOOKED, _RETURNED, _CANCELLED, _ENDED = range(6)
_ROOMS = {"黄浦厅": 1, "静安厅": 1, "徐汇厅": 1, "培训教室": 1, "太湖厅": 2}
_SLOTS = [("09:30", "10:30"), ("10:30", "12:00"), ("14:00", "15:30"), ("16:00", "17:00")]
_TOPICS = [
    "项目周例会",
    "需求评审会",
    "供应商沟通会",
    "质量分析会",
    "预算沟通会",
    "客户方案讨论",
    "招聘面试",
    "安全培训",
]


def add_meetings(rows: Rows, rng: random.Random, staff: Staff, today: date) -> None:
    rooms = [
        str(rows.add(tables.meetingroom, name=name, subcompanyid=branch, status="1")["id"])
        for name, branch in _ROOMS.items()
    ]
    rows.add(tables.meetingroom, name="老楼会议室", subcompanyid=1, status="2")
    cast, heads = [staff.by_login[login] for login in CAST], list(staff.heads.values())
    calendar = [today + timedelta(days=ahead) for ahead in range(-14, 15)]
    workdays = [day for day in calendar if day.weekday() < 5]
    coming = [day for day in workdays if day >= today]

    def add(name: str, day: date, slot: tuple[str, str], room: str, people: list[Row], **changed: object) -> Row:
        ids = list(dict.fromkeys(person["id"] for person in people))
        values = {"name": name, "address": room, "hrmmembers": ",".join(map(str, ids[1:])), "repeattype": 0}
        values |= {"begindate": str(day), "enddate": str(day), "begintime": slot[0], "endtime": slot[1]}
        values |= dict.fromkeys(("caller", "contacter", "creater"), ids[0])
        meeting = rows.add(tables.meeting, **values | {"meetingstatus": _ENDED if day < today else _BOOKED} | changed)
        for member in ids[1:]:
            rows.add(tables.meeting_member2, meetingid=meeting["id"], membertype=1, memberid=member)
        return meeting

    for day in workdays:
        for room, slot in rng.sample([(room, slot) for room in rooms[1:] for slot in _SLOTS], 5):
            people = [rng.choice(heads), *rng.sample(staff.everyone, 3), *rng.sample(cast, rng.random() < 0.5)]
            add(rng.choice(_TOPICS), day, slot, room, people)

    # The first room is kept for these, so that none of them clashes with the others.
    manager, employee = staff.by_login["manager"], staff.by_login["employee"]
    team = [manager, employee]
    add("研发晨会", coming[0], ("09:00", "09:30"), rooms[0], team)
    add("月度经营分析会", coming[1], _SLOTS[2], rooms[0], [staff.by_login["vp"], *cast])
    add("年度战略研讨", coming[3], ("09:00", "12:00"), rooms[0], cast[::-1], enddate=str(coming[4]))
    add("客户现场验收", coming[2], _SLOTS[1], "", team, customizeaddress="客户园区3号楼")
    add("两地视频会", coming[2], ("17:00", "18:00"), f"{rooms[0]},{rooms[-1]}", team)
    add("架构讨论", coming[1], _SLOTS[0], rooms[0], team, meetingstatus=_CANCELLED, cancel="1")
    add("团建筹备", coming[1], _SLOTS[1], rooms[0], team, meetingstatus=_DRAFT)
    add("新品发布彩排", coming[1], _SLOTS[3], rooms[0], team, meetingstatus=_AWAITING_APPROVAL)
    add(
        "研发晨会（周期）",
        coming[0],
        ("09:00", "09:30"),
        rooms[0],
        team,
        repeattype=1,
        enddate=str(today + timedelta(days=90)),
    )
    visit = add("客户来访接待", coming[2], _SLOTS[0], rooms[0], [staff.heads["华东销售部"]])
    rows.add(tables.meeting_member2, meetingid=visit["id"], membertype=2, memberid=employee["id"])  # a customer's id
