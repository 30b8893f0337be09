"""Employees, their roles and their departments, as E9 records them."""

from collections.abc import Mapping

from adapters.people import Employee
from adapters.sql import Database, Row

_EMPLOYED = (0, 1, 2, 3)  # on probation, regular, temporary, probation extended

_EMPLOYEES = """
SELECT h.id, h.loginid, h.lastname, h.status, d.departmentname, j.jobtitlename
FROM hrmresource h
LEFT JOIN hrmdepartment d ON d.id = h.departmentid
LEFT JOIN hrmjobtitles j ON j.id = h.jobtitle
WHERE COALESCE(h.accounttype, 0) = 0 AND {test}
"""
_IN_CUSTOM_FIELD = "h.id IN (SELECT c.id FROM cus_fielddata c WHERE c.scope = 'HrmCustomFieldByInfoType' AND {test})"
_ROLE_MEMBERS = """
SELECT r.rolesmark, m.resourcetype, m.resourceid, m.seclevelfrom, m.seclevelto, m.jobtitlelevel, m.subdepid,
       h.id, h.seclevel, h.departmentid, h.subcompanyid1, h.jobtitle
FROM hrmrolemembers m
JOIN hrmroles r ON r.id = m.roleid
JOIN hrmresource h ON h.id = :person
WHERE m.resourcetype <> 1 OR m.resourceid = :person_text
"""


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

    def roles(self, employee: Employee) -> set[str]:
        rows = self._database.query(_ROLE_MEMBERS, person=employee.id, person_text=str(employee.id))
        return {row["rolesmark"] for row in rows if _is_member(row)}

    def departments(self, employee: Employee) -> set[str]:
        units = {
            row["id"]: row for row in self._database.query("SELECT id, departmentname, supdepid FROM hrmdepartment")
        }
        (own,) = self._database.query("SELECT departmentid FROM hrmresource WHERE id = :id", id=employee.id)
        names, unit_id = set(), own["departmentid"]
        while unit := units.pop(unit_id, None):  # popping ends a cycle in the data
            names.add(unit["departmentname"])
            unit_id = unit["supdepid"]
        return names


def _is_member(row: Row) -> bool:
    """A role's member may be a person, a branch, a department or a job title. Other kinds grant nothing."""

    def names(column: str) -> bool:
        return str(row["resourceid"]) == str(row[column])

    level, highest = int(row["seclevel"] or 0), row["seclevelto"]
    in_range = level >= int(row["seclevelfrom"] or 0) and (highest in (None, "") or level <= int(highest))
    match row["resourcetype"]:
        case 1:
            return names("id")
        case 2:
            return names("subcompanyid1") and in_range
        case 3:
            return names("departmentid") and in_range
        case 5:
            reach, units = str(row["jobtitlelevel"]), str(row["subdepid"] or "").split(",")
            own_unit = {"2": row["subcompanyid1"], "3": row["departmentid"]}.get(reach)
            return names("jobtitle") and (reach == "1" or (own_unit is not None and str(own_unit) in units))
    return False
