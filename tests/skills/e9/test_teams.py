"""What managers and HR ask about their people, and who is refused."""

from collections import Counter
from datetime import timedelta

import pytest

from tests.skills.e9.staff import account, column, departments_in, employed, every_page, plain, today
from tests.skills.e9.test_added_rows import add

SKILLS = ["list_team_leave", "get_team_attendance", "list_staff_dates"]


def days(first, last):
    return str(today() + timedelta(days=first)), str(today() + timedelta(days=last))


def team_of(e9, login):
    """Names by id: everyone for HR, and otherwise those below the person."""
    everyone, below = employed(e9), {account(e9, login)["id"]}
    for _ in range(4):
        below |= {row["id"] for row in everyone if row["managerid"] in below}
    below.remove(account(e9, login)["id"])
    return {row["id"]: plain(row["lastname"]) for row in everyone if login == "hr" or row["id"] in below}


@pytest.mark.parametrize("skill", SKILLS)
def test_only_superiors_and_hr_are_answered(e9, skill):
    for login in ("employee", "buyer", "oaadmin"):
        assert e9.call(login, skill).error_code == "forbidden"
        assert e9.call(login, skill, department="我们组").error_code == "forbidden"
    assert e9.call("manager", skill, department="财务部").error_code == "forbidden"
    assert "你在研发中心及其下级部门的下属" in e9.call("manager", skill, department="研发中心").message
    assert e9.call("hr", skill, department="财务部").success and e9.call("vp", skill, department="财务部").success


@pytest.mark.parametrize("skill", SKILLS[:2])
def test_one_person_is_shown_to_themselves_their_superiors_and_hr(e9, skill):
    answered = {login: e9.call(login, skill, person="林晓") for login in ("employee", "manager", "vp", "hr")}
    assert all(result.success and result.data == answered["hr"].data for result in answered.values())
    for login, person in (("buyer", "林晓"), ("oaadmin", "林晓"), ("employee", "周建国"), ("manager", "陈静")):
        assert e9.call(login, skill, person=person).error_code == "forbidden"


def test_one_persons_attendance_is_what_they_see_themselves(e9):
    period = "/".join(days(-60, 0))
    theirs = e9.call("manager", "get_team_attendance", person="林晓", period=period)
    assert theirs.data == e9.call("employee", "get_attendance", period=period).data and "林晓应出勤" in theirs.message


def test_lateness_is_ranked_and_perfect_attendance_listed(e9):
    first, last = days(-40, -5)
    report = e9.sql("SELECT * FROM kq_format_total WHERE kqdate BETWEEN :first AND :last", first=first, last=last)
    late, flawed = Counter(), set()
    for day in report:
        late[day.resourceid] += (day.belate or 0) + (day.gravebelate or 0)
        if late[day.resourceid] or day.leaveeearly or day.absenteeism or day.forgotcheck or day.leavemins:
            flawed.add(day.resourceid)
    for login in ("manager", "hr"):
        team = team_of(e9, login)
        rows = every_page(e9, login, "get_team_attendance", period=f"{first}/{last}", kind="迟到")
        shown = [(row["迟到次数"], row["姓名"]) for row in rows]
        assert shown and sorted(shown) == sorted((late[key], name) for key, name in team.items() if late[key])
        assert shown == sorted(shown, key=lambda row: -row[0])
        rows = every_page(e9, login, "get_team_attendance", period=f"{first}/{last}", kind="全勤")
        assert [row["姓名"] for row in rows] == [name for key, name in team.items() if key not in flawed]


def test_everyone_on_leave_is_listed(e9):
    first, last = days(-10, 10)
    away = {int(row["resourceid"]) for row in e9.table("kq_flow_split_leave") if first <= row["belongdate"] <= last}
    for login in ("manager", "hr"):
        rows = every_page(e9, login, "list_team_leave", period=f"{first}/{last}")
        assert rows and sorted(row["姓名"] for row in rows) == sorted(
            name for key, name in team_of(e9, login).items() if key in away
        )


def test_leave_counts_the_days_inside_the_period_and_obeys_what_is_closed(e9_writable):
    e9, me = e9_writable, str(account(e9_writable, "employee")["id"])
    ((request,),) = e9.sql("SELECT MIN(requestid) FROM formtable_main_11")
    with e9.e9.begin() as db:
        for day, rule, length in ((1, "1", 1), (2, "1", 1), (3, "1", 0.5), (7, "2", 2)):
            row = {"belongdate": f"2020-09-0{day}", "newleavetype": rule, "duration": length}
            row |= {"requestid": str(request)} if rule == "1" else {"leavebackrequestid": "9"}
            add(db, "kq_flow_split_leave", resourceid=me, **row)

    def ask(**more):
        return e9.call("manager", "list_team_leave", period="2020-09-02/2020-09-30", **more)

    (row,) = ask().data["rows"]
    assert list(row.values())[2:] == ["年假、调休", "2020年9月2日至9月3日、2020年9月7日", 1.5, 2, "有销假，未扣除"]
    assert column(ask(kind="年假"), "小时") == [None] and ask(kind="婚假").error_code == "not_found"
    e9.configure(packs={"e9": {"closed_fields": ["请假类型", "合同到期"], "closed_workflows": ["请假申请"]}})
    assert column(ask(), "天数") == [None] and "调休" not in str(ask().as_json())
    assert ask(kind="调休").error_code == e9.call("hr", "list_staff_dates", kind="合同到期").error_code == "forbidden"
    assert "合同" not in e9.call("hr", "list_staff_dates").message


def test_contracts_and_probations_come_in_order_of_their_end(e9):
    first, last = days(-30, 200)
    files = e9.sql("SELECT id, departmentid, enddate, probationenddate FROM hrmresource")
    for login, unit in (("manager", "软件研发部"), ("hr", "研发中心")):
        team, inside = team_of(e9, login), departments_in(e9, unit)
        expected = [
            (day, team[file.id], kind)
            for file in files
            for kind, day in (("合同到期", file.enddate), ("试用期结束", file.probationenddate))
            if file.id in team and file.departmentid in inside and first <= day <= last
        ]
        rows = every_page(e9, login, "list_staff_dates", period=f"{first}/{last}", department=unit)
        assert rows and sorted((row["日期"], row["姓名"], row["事项"]) for row in rows) == sorted(expected)
        assert [row["日期"] for row in rows] == sorted(day for day, _, _ in expected)


def test_a_name_after_my_own_attendance_asks_for_theirs_under_the_same_rights(e9):
    for login, expected in (("manager", "林晓应出勤"), ("buyer", "只有本人、上级和人事")):
        e9.says(login, "我上个月的考勤")
        assert expected in e9.says(login, "林晓呢").text
