"""Employees, their roles and their departments, as E9 records them."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from adapters.access import read_only
from adapters.office.directory import Employee
from adapters.sql import Database, Row

_EMPLOYED = (0, 1, 2, 3)  # on probation, regular, temporary, probation extended

_EMPLOYEES = """
SELECT h.id, h.loginid, h.lastname, h.status, d.departmentname, j.jobtitlename
FROM hrmresource h
LEFT JOIN hrmdepartment d ON d.id = h.departmentid
LEFT JOIN hrmjobtitles j ON j.id = h.jobtitle
WHERE {test} AND COALESCE(h.accounttype, 0) = 0
"""
_IN_CUSTOM_FIELD = "h.id IN (SELECT c.id FROM cus_fielddata c WHERE c.scope = 'HrmCustomFieldByInfoType' AND {test})"
_IDS = """
SELECT h.id, h.lastname, {column} AS code
FROM hrmresource h {join}
WHERE h.status IN (0, 1, 2, 3) AND COALESCE(h.accounttype, 0) = 0 AND {test}
ORDER BY h.id
"""
_CUSTOM_FIELDS = "LEFT JOIN cus_fielddata c ON c.id = h.id AND c.scope = 'HrmCustomFieldByInfoType'"
_ROLE_RULES = """
SELECT m.roleid, r.rolesmark, m.rolelevel, m.resourcetype, m.resourceid, m.seclevelfrom, m.seclevelto, m.jobtitlelevel,
       m.subdepid
FROM hrmrolemembers m
JOIN hrmroles r ON r.id = m.roleid
WHERE {test}
ORDER BY m.id
"""
_STAFF = """
SELECT h.id, h.loginid, h.lastname, h.seclevel, h.departmentid, h.subcompanyid1, h.jobtitle, d.departmentname
FROM hrmresource h
LEFT JOIN hrmdepartment d ON d.id = h.departmentid
WHERE h.status IN (0, 1, 2, 3) AND COALESCE(h.accounttype, 0) = 0 AND {test}
"""
_MANAGER = "SELECT m.loginid FROM hrmresource h JOIN hrmresource m ON m.id = h.managerid WHERE h.id = :id"
_MANAGERS = """
SELECT DISTINCT m.loginid FROM hrmresource h JOIN hrmresource m ON m.id = h.managerid
WHERE h.status IN (0, 1, 2, 3) AND m.id <> h.id AND {test}
"""
# What a role's member names, by its `resourcetype`: a person, a branch, a department or a job title.
# Other kinds grant nothing.
_MEMBER_COLUMNS = {1: "id", 2: "subcompanyid1", 3: "departmentid", 5: "jobtitle"}


class E9Directory:
    def __init__(self, database: Database, columns: Mapping[str, str], ignore_case: set[str]) -> None:
        """`columns` names, for each platform, the column of hrmresource or `cus_fielddata.COLUMN` with its ids."""
        self._database = database
        self._columns = {**columns, "login": "loginid"}
        self._ignore_case = ignore_case

    def find(self, platform: str, user_id: str) -> list[Employee]:
        table, _, column = self._columns.get(platform, "loginid").rpartition(".")
        value = f"{'c' if table else 'h'}.{column}"
        if platform in self._ignore_case:
            value, user_id = f"LOWER({value})", user_id.lower()
        test = f"{value} = :user_id"
        rows = self._database.query(
            _EMPLOYEES.format(test=_IN_CUSTOM_FIELD.format(test=test) if table else test), user_id=user_id
        )
        return [
            Employee(
                id=int(row["id"]),
                login=row["loginid"] or "",
                name=row["lastname"] or "",
                department=row["departmentname"] or "",
                title=row["jobtitlename"] or "",
                active=row["status"] in _EMPLOYED,
            )
            for row in rows
        ]

    def meet(self, platform: str, user_id: str) -> bool:
        return False

    def user_id(self, platform: str, employee: Employee) -> str | None:
        codes = [code for _, code in self._ids(platform, "h.id = :id", id=employee.id or 0) if code]
        return codes[0] if len(codes) == 1 else None

    def all_ids(self, platform: str) -> list[tuple[str, str]]:
        """Each present employee's name and id on `platform`, which is empty if they have none."""
        return self._ids(platform, "1 = 1")

    def _ids(self, platform: str, test: str, **params: int) -> list[tuple[str, str]]:
        table, _, column = self._columns.get(platform, "loginid").rpartition(".")
        sql = _IDS.format(column=f"{'c' if table else 'h'}.{column}", join=_CUSTOM_FIELDS if table else "", test=test)
        codes: dict[tuple[int, str], set[str]] = defaultdict(set)
        for row in self._database.query(sql, **params):  # a person has a custom row for each tab of their card
            codes[row["id"], row["lastname"] or ""].update([str(row["code"])] if row["code"] else [])
        return [(name, code) for (_, name), found in codes.items() for code in sorted(found) or [""]]

    def manager(self, employee: Employee) -> str:
        return next((row["loginid"] or "" for row in self._database.query(_MANAGER, id=employee.id)), "")

    def is_manager(self, employee: Employee) -> bool:
        return bool(self._database.query(_MANAGERS.format(test="m.id = :id"), id=employee.id))

    def managers(self) -> set[str]:
        return {row["loginid"] for row in self._database.query(_MANAGERS.format(test="1 = 1")) if row["loginid"]}

    def tagged(self, tags: Collection[str]) -> set[str]:
        return set()

    def tags(self, employee: Employee) -> set[str]:
        return set()

    def logins(self, roles: Collection[str], departments: Collection[str]) -> set[str]:
        found = [row for row in self.memberships() if row["rolesmark"] in roles] if roles else []
        if departments:
            units, staff = self._units(), self._database.query(_STAFF.format(test="1 = 1"))
            found += [row for row in staff if not _lineage(units, row["departmentid"]).isdisjoint(departments)]
        return {row["loginid"] for row in found if row["loginid"]}

    def roles(self, employee: Employee) -> set[str]:
        return {row["rolesmark"] for row in self.memberships(person=employee.id or 0)}

    @read_only
    def memberships(self, person: int | None = None, role: int | None = None) -> list[Row]:
        """A row for each present employee and each rule that puts them in a role: the rule's columns and their own."""
        rules = "(m.resourcetype <> 1 OR m.resourceid = :person)" if person is not None else "1 = 1"
        rules += " AND m.roleid = :role" if role is not None else ""
        staff = _STAFF.format(test="h.id = :person" if person is not None else "1 = 1")
        named: dict[tuple[int, str], list[Row]] = defaultdict(list)
        for employee in self._database.query(staff, person=person):
            for kind, column in _MEMBER_COLUMNS.items():
                named[kind, str(employee[column])].append(employee)
        return [
            rule | employee
            for rule in self._database.query(_ROLE_RULES.format(test=rules), person=str(person), role=role)
            for employee in named.get((rule["resourcetype"], str(rule["resourceid"])), [])
            if _reaches(rule, employee)
        ]

    def departments(self, employee: Employee) -> set[str]:
        (own,) = self._database.query("SELECT departmentid FROM hrmresource WHERE id = :id", id=employee.id)
        return _lineage(self._units(), own["departmentid"])

    def _units(self) -> dict[int, Row]:
        return {
            row["id"]: row for row in self._database.query("SELECT id, departmentname, supdepid FROM hrmdepartment")
        }


def _lineage(units: Mapping[int, Row], unit_id: int) -> set[str]:
    """The names of a department and of those above it."""
    names: dict[int, str] = {}
    while unit_id in units and unit_id not in names:  # the data may hold a cycle
        names[unit_id], unit_id = units[unit_id]["departmentname"], units[unit_id]["supdepid"]
    return set(names.values())


def _reaches(rule: Row, employee: Row) -> bool:
    """A unit's staff must be within the rule's security levels, and a job title may count only in some units."""
    match rule["resourcetype"]:
        case 2 | 3:
            level, highest = int(employee["seclevel"] or 0), rule["seclevelto"]
            return level >= int(rule["seclevelfrom"] or 0) and (highest in (None, "") or level <= int(highest))
        case 5:
            reach, units = str(rule["jobtitlelevel"]), str(rule["subdepid"] or "").split(",")
            own_unit = {"2": employee["subcompanyid1"], "3": employee["departmentid"]}.get(reach)
            return reach == "1" or (own_unit is not None and str(own_unit) in units)
    return True
