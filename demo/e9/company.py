"""Generating the demo company: the same from the same seed, and dated back from today."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from demo.e9 import schema
from demo.e9.organisation import add_organisation
from demo.e9.requests import add_requests
from demo.e9.rows import Rows
from demo.e9.workflows import add_workflows

TIMEZONE = ZoneInfo("Asia/Shanghai")


def generate(engine: sa.Engine, seed: int = 9) -> None:
    rows, rng = Rows(), random.Random(seed)
    staff = add_organisation(rows, rng)
    add_requests(rows, rng, staff, add_workflows(rows, staff), datetime.now(TIMEZONE))
    with engine.begin() as connection:
        schema.metadata.create_all(connection)
        rows.write(connection)
