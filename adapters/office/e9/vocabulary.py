"""The names that people at an E9 site say in their questions."""

from adapters.sql import Database

_NAMES = {
    "person": "SELECT DISTINCT h.lastname AS name FROM hrmresource h WHERE h.status IN (0, 1, 2, 3)",
    "department": "SELECT DISTINCT d.departmentname AS name FROM hrmdepartment d WHERE COALESCE(d.canceled, '0') <> '1'"
    " UNION SELECT s.subcompanyname FROM hrmsubcompany s WHERE COALESCE(s.canceled, '0') <> '1'",
    "workflow": "SELECT DISTINCT b.workflowname AS name FROM workflow_base b WHERE b.isvalid = '1'",
}


def site_names(database: Database) -> dict[str, list[str]]:
    return {kind: sorted(row["name"] for row in database.query(sql) if row["name"]) for kind, sql in _NAMES.items()}
