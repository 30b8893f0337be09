"""Scheduled reports in an outage: late if need be, and never lost in silence."""

import pytest

from adapters.errors import UnavailableError
from adapters.office.e9.directory import E9Directory
from bot.store.tasks import tasks
from tests.bot.tasks.test_schedules import pushed, schedule

OWNERS = ["employee", "manager", "hr", "buyer", "vp", "oaadmin"]
DOWN = ("", 503)


@pytest.fixture
def reports(office, desk, at):
    office.add_yaml("sales", title="销量", examples=["销量"], http={"connection": "desk", "path": "/sales"})
    at("2026-09-14 08:00")
    for login in OWNERS:
        schedule(office, "每天早上9点把销量发给我", login)
    desk.answer = lambda _: DOWN


def told_of_a_loss(office):
    return sorted(
        message.to for message in office.wecom.seen if "没有完成" in message.text or "没能运行" in message.text
    )


def test_retries_outlast_the_breaker_that_a_short_outage_opened(office, desk, at, reports):
    at("2026-09-14 09:00")
    desk.answer = lambda _: {"sold": 7}
    for seconds in (31, 91, 271, 211):
        office.later(seconds)
    assert sorted(message.to for message in pushed(office.wecom)) == sorted(OWNERS)
    assert told_of_a_loss(office) == []


def test_each_owner_hears_once_of_a_report_that_a_long_outage_cost(office, at, reports):
    at("2026-09-14 09:00")
    for _ in range(6):
        office.later(602)
    assert told_of_a_loss(office) == sorted(OWNERS) and pushed(office.wecom) == []


def test_an_owner_hears_of_a_firing_that_crashed(office, at, reports, monkeypatch):
    monkeypatch.setattr("bot.tasks.schedules.reports.Plan", None)
    at("2026-09-14 09:00")
    assert told_of_a_loss(office) == sorted(OWNERS)


def test_news_of_a_loss_waits_for_the_directory_that_says_where_the_owner_is(office, at, reports, monkeypatch):
    def away(*_):
        raise UnavailableError("E9 is down")

    at("2026-09-14 09:00")
    with office.bot.store.transaction() as tx:  # as for a task that a trigger started
        tx.execute(tasks.update().values(dm=None))
    with monkeypatch.context() as outage:
        outage.setattr(E9Directory, "find", away)
        for _ in range(9):
            office.later(300)
    office.later(61)
    assert told_of_a_loss(office) == sorted(OWNERS)
