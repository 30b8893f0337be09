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


def field_labels(database: Database) -> set[str]:
    """The labels of the fields of forms, and those of custom HR fields that are stored as text."""
    on_forms = (
        "SELECT DISTINCT l.labelname FROM workflow_billfield f"
        " JOIN htmllabelinfo l ON l.indexid = f.fieldlabel AND l.languageid = 7"
    )
    custom = (
        "SELECT d.fieldlabel, f.fieldlable, f.hrm_fieldlable"
        " FROM cus_formfield f JOIN cus_formdict d ON d.id = f.fieldid"
    )
    return {str(label) for sql in (on_forms, custom) for row in database.query(sql) for label in row.values() if label}
