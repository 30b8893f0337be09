"""Confirmed writes to a company's systems."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import redis
from click.testing import CliRunner

from adapters.cache import Cache
from bot.cli import main
from bot.skills.limits import BusyError, Limits
from bot.store.tables import actions
from tests.support.servers import free_port

WAITING = "已受理，等待系统恢复"
NUMBER = {"properties": {"id": {"type": "integer", "title": "工单号"}}}
CLOSE = {"connection": "desk", "method": "POST", "path": "/tickets/{id}/close"}


def states(office):
    return [action.state for action in office.rows(actions)]


def made(erp, table):
    with erp.database.connect() as db:
        return db.exec_driver_sql(f"SELECT * FROM {table} WHERE reference IS NOT NULL").mappings().all()


def test_an_order_waits_for_its_system_until_its_time_is_up(office):
    erp, buyer = office.erp, office.person("buyer")
    card = buyer.says("采购20台伺服电机").card
    assert "60,000" in card.text and "苏州恒动机电" in card.text and not made(erp, "orders")
    erp.faults = ["down"]
    assert WAITING in buyer.clicks(card, "确认").text
    heard = len(office.wecom.seen)
    office.later(30)
    office.later(60)
    assert len(office.wecom.seen) == heard and states(office) == ["queued"]
    erp.faults = []
    office.later(60)
    assert "PO100041" in office.wecom.seen[-1].text
    assert [(row["quantity"], row["warehouse"], row["buyer"]) for row in made(erp, "orders")] == [(20, "SH", "buyer")]

    card = buyer.says("采购2台示波器").card
    erp.faults = ["busy"]
    buyer.clicks(card, "确认")
    erp.faults = []
    office.later(3601)
    assert "没能在时限内完成" in office.wecom.seen[-1].text
    assert states(office) == ["done", "expired"] and len(made(erp, "orders")) == 1
    assert "有多种物料符合" in office.call("buyer", "create_purchase_order", material="轴承", quantity=2).message


def test_a_new_price_asks_again(office):
    erp, buyer = office.erp, office.person("buyer")
    card = buyer.says("采购20台伺服电机").card
    with erp.database.begin() as db:
        db.exec_driver_sql("UPDATE materials SET price = 3100")
    again = buyer.clicks(card, "确认").card
    assert "62,000" in again.text and not made(erp, "orders")
    buyer.clicks(again, "确认")
    assert [row["amount"] for row in made(erp, "orders")] == [62000]


def test_only_a_key_allows_a_resend_and_a_lookup_only_finds(office, desk):
    employee, existing = office.person("employee"), {"path": "/closed", "query": {"id": "{id}"}}
    for word, request in {"带键": {"idempotency": "header"}, "无键": {}, "先查": {"existing": existing}}.items():
        declared = {"effect": "write", "parameters": NUMBER, "examples": [f"{word}关闭<id=1>"]}
        office.add_yaml(f"close{len(request)}{len(str(request))}", http=CLOSE | request, **declared)

    def outcome(word, *replies):
        desk.asked, desk.replies = [], list(replies)
        employee.clicks(employee.says(f"{word}关闭7").card, "确认")
        for _ in range(3):
            office.later(60)
        return states(office)[-1], "".join(asked.method[0] for asked in desk.asked)

    lost = "", 500
    assert outcome("带键", lost, ("", 429), lost) == ("done", "PPPP")
    (key,) = {asked.headers["X-Idempotency-Key"] for asked in desk.asked}
    assert outcome("带键", lost, ("", 400)) == ("unknown", "PP")  # the first may have gone through
    assert desk.asked[0].headers["X-Idempotency-Key"] != key
    assert outcome("无键", ("", 429)) == ("done", "PP")
    assert outcome("无键", ("", 400)) == ("failed", "P")
    assert outcome("无键", lost) == ("unknown", "P") and "核实" in office.wecom.seen[-1].text
    assert outcome("先查", [{"id": 7}]) == ("done", "G")
    assert outcome("先查", lost, ("", 404)) == ("done", "GGP")
    assert outcome("先查", [], lost, lost, [{"id": 7}]) == ("done", "GPGG")
    assert outcome("先查", [], lost, []) == ("unknown", "GPG")


def test_a_write_is_resent_at_its_skills_pace(office, desk):
    declared = {"http": CLOSE | {"idempotency": "header"}, "retry": {"interval": 30}}
    office.add_yaml("close", effect="write", parameters=NUMBER, examples=["关闭工单<id=1>"], **declared)
    employee, desk.replies = office.person("employee"), [("", 500)]
    employee.clicks(employee.says("关闭工单1").card, "确认")
    office.later(10)
    assert states(office) == ["running"]
    office.later(21)
    assert states(office) == ["done"]


def test_an_empty_search_is_not_taken_for_the_write_having_happened(office, desk):
    request = CLOSE | {"existing": {"path": "/closed", "query": {"id": "{id}"}}}
    office.add_yaml("close", effect="write", parameters=NUMBER, examples=["关闭工单<id=1>"], http=request)
    employee = office.person("employee")
    for number, nothing in enumerate([{"items": [], "total": 0}, {"code": 0, "data": {"list": None}}], start=1):
        desk.replies = [nothing, {"success": True, "code": 0, "msg": "ok", "单号": "T-1"}]
        outcome = employee.clicks(employee.says(f"关闭工单{number}").card, "确认").text
        assert len(desk.sent("POST")) == number and outcome.endswith("已完成。\n\n• 单号：T-1")


def test_a_write_may_forbid_waiting_and_keeps_its_rate_by_waiting(office, desk):
    declared = {"effect": "write", "parameters": NUMBER, "examples": ["关闭<id=1>"], "fallback": "never"}
    office.add_yaml("close", http=CLOSE, rate={"calls": 2, "seconds": 200}, **declared)
    employee = office.person("employee")
    desk.replies = [("", 429)]
    said = [employee.clicks(employee.says(f"关闭{number}").card, "确认").text for number in (1, 2, 3)]
    assert "请稍后重新发起" in said[0] and WAITING not in said[2] and states(office) == ["failed", "done", "queued"]
    office.later(101)
    assert states(office)[-1] == "done" and len(desk.asked) == 3


def test_a_version_conflict_asks_the_person_again(office, desk):
    record = {"version": 1, "owner": "甲"}

    def answer(asked):
        if asked.method == "GET":
            return dict(record) if asked.target.endswith("/7") else ("", 404)
        if racing:
            record.update(racing.pop())
        return {} if asked.json["version"] == record["version"] else ({"message": "版本不符"}, 409)

    racing, desk.answer = [{"version": 3, "owner": "丙"}], answer
    version = {"path": "/tickets/{id}", "columns": {"owner": "处理人"}}
    request = CLOSE | {"body": {"version": "{version}"}, "version": version}
    office.add_yaml("close", http=request, effect="write", parameters=NUMBER, examples=["关闭<id=1>"])
    employee = office.person("employee")
    assert "没有找到" in employee.says("关闭8").text
    card = employee.says("关闭7").card
    record.update(version=2, owner="乙")  # before the press
    card = employee.clicks(card, "确认").card
    assert "乙" in card.text and not desk.sent("POST")
    card = employee.clicks(card, "确认").card  # between our last look and the write
    assert "丙" in card.text and "已完成" in employee.clicks(card, "确认").text
    assert [asked.json["version"] for asked in desk.sent("POST")] == [2, 3]
    assert states(office) == ["failed", "failed", "done"]


def test_writes_to_one_entity_take_turns(office, desk):
    office.add_yaml("close", http=CLOSE, effect="write", parameters=NUMBER, examples=["关闭<id=1>"], lock="ticket {id}")
    first, second = office.person("employee"), office.person("manager")
    cards = [first.says("关闭7").card, second.says("关闭7").card, second.says("关闭8").card]
    arrived, go_on = threading.Event(), threading.Event()
    desk.answer = lambda asked: {"ok": True} if arrived.is_set() else (arrived.set(), go_on.wait(60), {"ok": True})[-1]
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(first.clicks, cards[0], "确认")
        assert arrived.wait(60)
        second.clicks(cards[1], "确认")
        second.clicks(cards[2], "确认")
        while_held = states(office)
        go_on.set()
        slow.result()
    assert while_held == ["running", "queued", "done"]
    office.later(2)
    assert states(office) == ["done"] * 3


def test_without_redis_a_read_runs_and_a_locked_write_says_that_it_waits(office):
    erp, buyer = office.erp, office.person("buyer")
    office.set(REDIS_URL=f"redis://127.0.0.1:{free_port()}/0")
    assert office.call("buyer", "query_stock").success
    assert WAITING in buyer.clicks(buyer.says("采购2台示波器").card, "确认").text and not made(erp, "orders")


def test_a_lock_that_expired_cannot_release_its_next_owners(redis_url):
    with closing(Cache(redis_url)) as cache:
        limits = Limits(cache)
        late, current = limits.lock("order 1", 60), limits.lock("order 1", 60)
        late.__enter__()
        cache.redis.flushall()  # as if its time had run out
        with current:
            late.__exit__(None, None, None)
            with pytest.raises(BusyError), limits.lock("order 1", 60):
                pass
        with pytest.raises(TimeoutError), limits.lock("order 1", 60):
            raise TimeoutError
        with pytest.raises(BusyError), limits.lock("order 1", 60):  # the handler that timed out may still be at work
            pass


def test_events_go_to_a_webhook_a_queue_or_a_folder(office, desk, redis_url):
    office.export(QUEUE_URL=redis_url)
    (office.folder / "out").mkdir()
    targets = {
        "hook": {"type": "webhook", "url": f"{desk.base}/hook"},
        "queue": {"type": "queue", "url_env": "QUEUE_URL", "stream": "tickets"},
        "folder": {"type": "folder", "path": "out"},
    }
    office.configure(connections=targets)
    for name in targets:
        emit = {"connection": name, "event": {"id": "{id}", "by": "{asker.login}"}}
        office.add_yaml(name, emit=emit, effect="write", parameters=NUMBER, examples=[f"通知{name}，工单<id=1>"])
    employee, event = office.person("employee"), {"id": 7, "by": "employee"}
    cards = [employee.says(f"通知{name}，工单7").card for name in targets]
    assert not desk.asked and not office.bot.connections.systems["folder"].names()
    assert all("已发出" in employee.clicks(card, "确认", times=2).text for card in cards)
    assert [(asked.target, asked.json) for asked in desk.asked] == [("/hook", event)]
    with redis.Redis.from_url(redis_url) as server:
        assert [json.loads(entry[b"event"]) for _, entry in server.xrange("tickets")] == [event]
    folder = office.bot.connections.systems["folder"]
    assert [folder.read(name) for name in folder.names()] == [[{"id": "7", "by": "employee"}]]


def test_every_kind_of_write_has_a_dry_run_on_the_command_line(office):
    erp = office.erp
    office.configure(connections=office.config["connections"] | {"hook": {"type": "webhook", "url": erp.base}})
    office.add_yaml("tell", emit={"connection": "hook"}, effect="write", parameters=NUMBER)
    handler = "def handle(id): raise SystemExit\ndef dry_run(id): return f'would close {id}'"
    office.add_skill("close", handler, effect="write", parameters=NUMBER)
    office.set(TRUSTED_SKILLS_PATH="")
    for call, expected in {
        "create_purchase_order material=示波器 quantity=2": ["金额（元）：25,600", f"POST {erp.base}/orders", '"SH"'],
        "tell id=7": ["工单号：7", '{"id": 7}'],
        "close id=7": ["工单号：7", "would close 7"],
    }.items():
        run = CliRunner().invoke(main, f"skills try --as buyer {call}")
        assert run.exit_code == 0 and all(text in run.stdout for text in [*expected, "nothing was written"]), run.output
        assert "Bearer" not in run.output
    assert not made(erp, "orders") and not office.rows(actions)
