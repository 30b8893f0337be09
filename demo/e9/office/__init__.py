"""What the demo company keeps in E9 beside its workflows. Everything here is fictional."""

import random
from datetime import datetime

from demo.e9.office import tables
from demo.e9.office.assets import add_assets
from demo.e9.office.attendance import add_absences, add_attendance, add_leave
from demo.e9.office.documents import add_documents
from demo.e9.office.meetings import add_meetings
from demo.e9.office.modules import add_modules
from demo.e9.office.personnel import add_custom_fields, add_files, add_roles
from demo.e9.organisation import Staff
from demo.e9.rows import Rows


def add_office(rows: Rows, rng: random.Random, staff: Staff, now: datetime) -> None:
    today = now.date()
    add_files(rows, rng, staff, today)
    add_custom_fields(rows, rng, staff)
    roles = add_roles(rows, staff)
    add_leave(rows, rng, staff, today)
    add_absences(rows, rng, staff, today)
    add_attendance(rows, rng, staff, today)
    add_assets(rows, rng, staff, today)
    add_meetings(rows, rng, staff, today)
    add_documents(rows, staff, roles, today)
    add_modules(rows, rng, staff, roles, today)
    rows.add(tables.ecology_biz_ec, appid="FAKE-app-id", name="小办")
