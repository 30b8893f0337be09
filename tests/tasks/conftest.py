from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

ZONE = ZoneInfo("Asia/Shanghai")


@pytest.fixture
def at(office):
    """Sets the clock to a local time such as 2026-09-28 09:00, and does what has become due."""

    def travel(text):
        office.later(datetime.fromisoformat(text).replace(tzinfo=ZONE).timestamp() - datetime.now(ZONE).timestamp())

    return travel


@pytest.fixture
def orders(office):
    """The orders that the ERP has taken since the test began."""
    erp = office.erp

    def made():
        with erp.database.connect() as connection:
            query = "SELECT name, quantity, warehouse FROM orders WHERE reference IS NOT NULL ORDER BY id"
            return [tuple(row) for row in connection.exec_driver_sql(query)]

    return made
