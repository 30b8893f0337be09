"""What the people skills should answer, worked out in Python from whole tables."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from demo.e9.organisation import CAST

# The six, and a manager in the other branch.
LOGINS = [*CAST, "u0239"]


def today():
    return datetime.now(ZoneInfo("Asia/Shanghai")).date()


def plain(name):
    return re.sub(r"~`~`7 ([^`]*)`.*", r"\1", name)


def by_id(e9, table):
    return {row["id"]: row for row in e9.table(table)}


def employed(e9):
    columns = "id, lastname, workcode, status, accounttype, seclevel, departmentid, subcompanyid1, jobtitle, managerid"
    everyone = e9.sql(f"SELECT {columns} FROM hrmresource ORDER BY id")
    return [row._asdict() for row in everyone if row.status < 4 and not row.accounttype]


def account(e9, login):
    (row,) = e9.sql("SELECT * FROM hrmresource WHERE loginid = :login", login=login)
    return row._asdict()


def departments_in(e9, name):
    departments = e9.table("hrmdepartment")
    inside = {row["id"] for row in departments if row["departmentmark"] == name}
    for _ in departments:
        inside |= {row["id"] for row in departments if row["supdepid"] in inside}
    return inside


def role_levels(e9, people):
    """(person, role, level) for each rule that takes one of `people` in."""
    found = set()
    for rule in e9.table("hrmrolemembers"):
        column = {1: "id", 2: "subcompanyid1", 3: "departmentid", 5: "jobtitle"}[rule["resourcetype"]]
        levels = range(rule["seclevelfrom"] or 0, (rule["seclevelto"] or 100) + 1)
        members = [row for row in people if row[column] == int(rule["resourceid"]) and row["seclevel"] in levels]
        found |= {(row["id"], rule["roleid"], int(rule["rolelevel"])) for row in members}
    return found


def shared_with(e9, person, table):
    """The ids of the documents or rows that the grants in `table` open to the person."""
    roles = {role * 10 + level for _, role, level in role_levels(e9, [person])}
    own = {2: {person["subcompanyid1"]}, 3: {person["departmentid"]}, 4: roles, 5: {1}, 6: {person["jobtitle"]}}

    def opens(grant):
        if grant["type"] == 1:
            return grant["content"] == person["id"]
        if grant["type"] == 6 and grant["joblevel"] != 2:
            unit = person["subcompanyid1" if grant["joblevel"] else "departmentid"]
            if str(unit) not in grant["jobleveltext"].split(","):
                return False
        highest = grant.get("seclevelmax") or grant.get("showlevel2") or 100
        return grant["content"] in own.get(grant["type"], ()) and grant["seclevel"] <= person["seclevel"] <= highest

    return {grant["sourceid"] for grant in e9.table(table) if opens(grant)}


def every_page(e9, login, skill, **args):
    rows, page = [], 0
    while True:
        page += 1
        result = e9.call(login, skill, page=page, **args)
        assert result.success, result.message
        rows += result.data["rows"]
        if len(rows) >= result.data["total"]:
            assert len(rows) == result.data["total"]
            return rows
        assert "下一页" in result.message


def column(result, label):
    assert result.success, result.message
    return [row[label] for row in result.data["rows"]]
