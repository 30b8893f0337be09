"""Generating the demo company: the same from the same seed, and dated back from today."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from demo.e9 import schema
from demo.e9.cases import add_cases, add_delegation
from demo.e9.office import add_office
from demo.e9.organisation import add_organisation
from demo.e9.requests import History
from demo.e9.rows import Rows
from demo.e9.workflows import add_workflows

TIMEZONE = ZoneInfo("Asia/Shanghai")


def generate(engine: sa.Engine, seed: int = 9) -> None:
    rows, rng, now = Rows(), random.Random(seed), datetime.now(TIMEZONE)
    staff = add_organisation(rows, rng)
    workflows = add_workflows(rows, staff)
    add_delegation(rows, staff, workflows, now)
    history = History(rows, rng, staff, workflows, now)
    history.add_everyday_requests()
    add_cases(history)
    history.write()
    add_office(rows, rng, staff, now)
    with engine.begin() as connection:
        schema.metadata.create_all(connection)
        rows.write(connection)
