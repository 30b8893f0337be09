"""Marks planted in the company's data, each with the people who may see it, worked out from whole tables."""

import io
import re
import zipfile
from collections import defaultdict

from tests.skills.e9.staff import shared_with

ADMIN = "oaadmin"  # free SQL reads the business tables for this role

_MARK = re.compile(r"SECRET[a-z]+X|FAKE-[a-z]+")
_LETTERS = str.maketrans("0123456789", "abcdefghij")  # the check on figures would hold back a mark with digits


def marks_in(text):
    return set(_MARK.findall(text))


def marks_shown(message):
    """In its text, or anywhere in its workbook."""
    if not (message.file or b"").startswith(b"PK"):
        return marks_in(message.text)
    book = zipfile.ZipFile(io.BytesIO(message.file))
    return marks_in(message.text + "".join(book.read(name).decode() for name in book.namelist()))


class Secrets:
    def __init__(self, office, logins):
        self._office = office
        self.readers = defaultdict(set)  # the demo's own FAKE- values have none
        everyone = {row["id"]: row for row in self.table("hrmresource")}
        self._people = {key: row for key, row in everyone.items() if row["loginid"] in logins}
        ids = {row["loginid"]: key for key, row in self._people.items()}

        parties = defaultdict(set)
        for row in self.table("workflow_requestbase"):
            parties[row["requestid"]].add(row["creater"])
        for row in (*self.table("workflow_currentoperator"), *self.table("workflow_superviseoperator")):
            parties[row["requestid"]].update([] if row["usertype"] else [row["userid"]])
        for row in self.table("workflow_requestlog"):
            parties[row["requestid"]].update([row["operator"]] if row["logtype"] == "s" else [])  # they supervised it
        self.requests = {login: [key for key in parties if me in parties[key]] for login, me in ids.items()}
        self._plant("title", "workflow_requestbase", "requestname", "requestid", lambda row: parties[row["requestid"]])
        self._plant("remark", "workflow_requestlog", "remark", "logid", lambda row: parties[row["requestid"]])

        def owner_and_superiors(row):
            line = everyone.get(row["id"], {}).get("managerstr") or ""
            return {row["id"], ids["hr"], *map(int, re.findall(r"\d+", line))}

        office.sql("UPDATE hrmresource SET mobileshowtype = 1")
        self._plant("mobile", "hrmresource", "mobile", "id", lambda row: self._people)  # for anyone, but in no group
        self._plant("desk", "cus_fielddata", "field0", "seqorder", owner_and_superiors)
        self._plant("family", "cus_fielddata", "field3", "seqorder", lambda row: {row["id"], ids["hr"]})
        self._plant("pay", "cus_fielddata", "field7", "seqorder", None)  # closed in the demo's configuration
        self._plant("asset", "cptcapital", "name", "id", lambda row: {row["resourceid"], ids["hr"]})

        def attending(row):
            members = map(int, re.findall(r"\d+", row["hrmmembers"] or ""))
            return {row["caller"], row["contacter"], row["creater"], *members}

        self._plant("meeting", "meeting", "name", "id", attending)
        documents = {key: shared_with(self, person, "shareinnerdoc") for key, person in self._people.items()}
        self._plant(
            "document", "docdetail", "docsubject", "id", lambda row: {p for p in documents if row["id"] in documents[p]}
        )

    def table(self, name):
        return [row._asdict() for row in self._office.sql(f"SELECT * FROM {name}")]

    def mark(self, kind, logins, number=0):
        mark = f"SECRET{kind}{str(number).translate(_LETTERS)}X"
        self.readers[mark] = set(logins)
        return mark

    def closed_to(self, login, marks):
        return {mark for mark in marks if login not in self.readers[mark]}

    def _plant(self, kind, table, column, key, readers):
        changes = []
        for row in (row for row in self.table(table) if row[column]):
            logins = {self._people[each]["loginid"] for each in readers(row) if each in self._people} if readers else ()
            mark = self.mark(kind, {*logins, ADMIN} if readers else (), row[key])
            changes.append((f"{mark} {row[column]}", row[key]))
        with self._office.e9.begin() as connection:
            connection.exec_driver_sql(f"UPDATE {table} SET {column} = ? WHERE {key} = ?", changes)
