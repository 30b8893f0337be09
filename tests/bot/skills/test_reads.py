"""Reads while their system misbehaves: retries, limits, the cache and degrading."""

from dataclasses import replace

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.sdk import Person
from bot.skills.calls import ASKER, Audience, Caller

ROWS = {"connection": "desk", "path": "/rows"}
DOWN = "<html>503</html>", 503


def test_a_read_is_retried_with_backoff_and_as_late_as_the_system_asks(office, desk, waits):
    office.add_yaml("rows", http=ROWS, retry={"attempts": 4, "interval": 1, "backoff": 3})
    desk.replies = [DOWN, ("", 429, {"Retry-After": "7"}), DOWN]
    assert office.call("employee", "rows").success and waits == [1, 7, 9]
    for replies, code in [([DOWN] * 4, "unavailable"), ([({"message": "不对"}, 400)], "invalid_arguments")]:
        desk.asked, desk.replies = [], list(replies)
        assert office.call("employee", "rows").error_code == code and len(desk.asked) == len(replies)
    waits.clear()
    desk.replies = [("", 429, {"Retry-After": "86400"})]  # longer than anyone would wait
    assert office.call("employee", "rows").error_code == "unavailable" and waits == []


def test_the_bucket_queues_and_the_breaker_rests_a_failing_system(any_office, desk, waits):
    office = any_office
    office.add_yaml("paced", http=ROWS, rate={"calls": 2, "seconds": 50})
    office.add_yaml("rows", http=ROWS)
    assert all(office.call("employee", "paced").success for _ in range(4))
    assert waits == pytest.approx([25, 50], abs=10)
    assert office.call("manager", "paced").error_code == "busy" and len(desk.asked) == 4

    def requests_for(*replies):
        desk.asked, desk.replies = [], list(replies)
        for _ in replies:
            office.call("employee", "rows")
        return len(desk.asked)

    assert requests_for(*[DOWN] * 4, ("", 404), *[DOWN] * 4, {}) == 10  # any answer starts the count again
    assert requests_for(*[DOWN] * 7) == 5
    if office.bot.settings.redis_url:  # another process sees it
        assert "breaker open" in next(
            line for line in CliRunner().invoke(main, "skills").output.split("\n") if "rows" in line
        )
    office.later(500)
    assert requests_for({}) == 0 and office.call("employee", "paced").success
    office.later(101)
    assert requests_for(DOWN, {}) == 1
    office.later(601)
    assert requests_for({}, DOWN, {}) == 3


def test_the_cache_never_crosses_people_or_rights(office, desk):
    office.add_yaml("rows", http=ROWS, cache=60)
    desk.answer = lambda asked: {"n": len(desk.asked)}
    alice = Person("alice", "甲", "人事部", roles=frozenset({"hr"}))

    def seen(person, in_group=False, **args):
        return office.bot.gate.call("rows", args, Caller(person, Audience(in_group))).result.data["n"]

    others = [replace(alice, login="bob"), replace(alice, roles=frozenset()), replace(alice, department="仓库")]
    assert [seen(person) for person in (alice, alice, *others, alice)] == [1, 1, 2, 3, 4, 1]
    assert (seen(alice, in_group=True), seen(alice, args="x")) == (5, 6)
    assert office.bot.gate.call("rows", {}, Caller(alice, ASKER)).private
    office.later(61)
    assert seen(alice) == 7


def test_reads_degrade_to_the_snapshot_and_then_the_cache_and_say_as_of_when(office, waits):
    erp = office.erp

    def stock(login="employee"):
        return office.call(login, "query_stock", material="示波器")

    live = stock()
    assert live.notice == ""
    with erp.database.begin() as db:
        db.exec_driver_sql("UPDATE stock_snapshot SET taken_at = '2026-01-04 18:00:00'")
    office.later(11)
    erp.faults = ["page"]
    assert stock().data == live.data
    assert "这是快照，数据截至 2026-01-05 02:00" in office.person("employee").says("示波器的库存").text
    assert office.call("buyer", "get_price", material="示波器").error_code == "unavailable"
    with erp.database.begin() as db:
        db.exec_driver_sql("DROP TABLE stock_snapshot")
    assert stock().data == live.data and "上次查到的结果，数据截至 20" in stock().notice
    assert stock("manager").error_code == "unavailable"
    office.later(24 * 3600)
    assert stock().error_code == "unavailable"


def test_a_skill_may_forbid_degrading(office, desk):
    office.add_yaml("price", http=ROWS, cache=1, fallback="never")
    assert office.call("employee", "price").success
    office.later(2)
    desk.replies = [DOWN]
    assert office.call("employee", "price").error_code == "unavailable"


def test_two_versions_live_together(office):
    for version in "12":
        office.add_yaml("rows", folder=f"rows{version}", version=version)
        (office.folder / "skills" / f"rows{version}" / "handler.py").write_text(
            f"def handle(args): return 'v{version}'"
        )

    def answers(**choice):
        office.configure(skills={"rows": choice})
        return [
            office.bot.gate.call("rows", {}, Caller(Person(f"p{n % 50}", "人"), ASKER)).result.message
            for n in range(100)
        ]

    assert set(answers()) == {"v1"} and set(answers(version=2)) == {"v2"}
    shared = answers(weights={1: 80, 2: 20})
    assert shared[:50] == shared[50:] and 8 <= shared.count("v2") <= 36
    listed = [
        line.split(None, 1)[1] for line in CliRunner().invoke(main, "skills").output.splitlines() if "rows" in line
    ]
    assert listed == ["1      read   healthy, for 80% of people", "2      read   healthy, for 20% of people"]
    assert "没有启用" in answers(version=3)[0] and "only 1, 2" in office.bot.gate.catalog.off["rows"]
