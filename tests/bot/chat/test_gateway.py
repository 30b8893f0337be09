"""Long connections: who holds them, and what happens when they break."""

import itertools
import json

import pytest
import sqlalchemy as sa

from bot.chat.gateway import LEASE_S, QUIET_S, YIELD_S
from bot.store.tables import inbox
from bot.wiring.build import build
from tests.support.servers import eventually
from tests.support.wires import DingTalkStream, WeComSocket, gateway_of


@pytest.fixture
def wecom(office):
    return WeComSocket(office).open()


@pytest.fixture
def dingtalk(office):
    return DingTalkStream(office).open()


def after(wire, seconds):
    wire.office.later(seconds)
    wire.gateway.step()


def noticed(wire):
    eventually(lambda: wire.gateway._connection.ended)
    wire.gateway.step()


def test_one_process_holds_the_bot_sends_for_the_others_and_is_replaced_when_it_dies(any_office):
    wire = WeComSocket(any_office).open()
    other = build()
    any_office.resources.callback(other.close)
    standby = gateway_of(other, wire.channel, other.resources)
    standby.step()
    assert wire.platform.subscriptions == 1

    wire.deliver(wire.platform.message("employee", "帮助"))
    while ready := other.queue.ready():
        other.runner.run(ready[0][0])
    assert wire.platform.seen == []
    wire.gateway.step()
    assert [message.via for message in wire.platform.seen] == ["stream"]

    any_office.later(LEASE_S + 1)
    standby.step()
    for _ in range(3):
        after(wire, 2)
        standby.step()
    assert wire.platform.subscriptions == 2
    standby.stop()
    after(wire, 1)
    assert wire.platform.subscriptions == 3


def test_another_client_is_not_fought(wecom):
    wecom.platform.evict()
    noticed(wecom)
    after(wecom, YIELD_S - 10)
    assert wecom.platform.subscriptions == 1
    after(wecom, 11)
    assert wecom.platform.subscriptions == 2


def test_a_dead_socket_that_answers_pings_is_replaced_and_loses_no_answer(wecom):
    wecom.deliver(wecom.platform.message("employee", "帮助"))
    wecom.platform.holder = None
    wecom.settle()
    wecom.gateway.step()
    after(wecom, 1)
    assert (wecom.platform.subscriptions, len(wecom.platform.seen)) == (2, 1)

    wecom.platform.holder = None
    after(wecom, QUIET_S - 10)
    assert wecom.platform.holder is None
    after(wecom, 11)
    assert len(wecom.says("employee", "帮助")) == 1
    after(wecom, QUIET_S + 1)  # replacing a live socket evicts it, which is no reason to yield
    after(wecom, 1)
    assert (wecom.platform.subscriptions, len(wecom.says("employee", "帮助"))) == (4, 1)


def test_two_unanswered_pings_end_the_socket(wecom):
    wecom.platform.answers_pings = False
    for _ in range(3):
        after(wecom, 30)
    assert wecom.platform.subscriptions == 1
    wecom.gateway.step()
    assert wecom.platform.subscriptions == 2


def test_a_wrong_secret_is_not_hammered(office):
    wire = WeComSocket(office)
    office.set(WECOM_BOT_SECRET="mistyped")
    after(wire.open(), 200)
    assert wire.platform.wrong_secrets == 1


def test_reconnecting_backs_off(office, dingtalk):
    office.dingtalk.faults = [("<html>", 502)] * 6
    dingtalk.stream.ask_to_reconnect()
    noticed(dingtalk)
    attempts_at = []
    for second in range(1, 200):
        left = len(office.dingtalk.faults)
        after(dingtalk, 1)
        attempts_at += [second] * (left - len(office.dingtalk.faults))
    gaps = [later - earlier for earlier, later in itertools.pairwise(attempts_at)]
    assert gaps == sorted(gaps) and gaps[-1] >= 16 and dingtalk.stream.connections == 2
    eventually(lambda: len(dingtalk.stream.open) == 1)
    assert len(dingtalk.says("employee", "帮助")) == 1


def test_stream_mode_stores_before_it_acknowledges_and_closes_the_route(office, dingtalk):
    callback = office.dingtalk.message("employee", "帮助")
    assert office.post(callback).status_code == 404
    assert dingtalk.stream.push("SYSTEM", "ping", json.dumps({"opaque": "x"})) == (200, {"opaque": "x"})
    assert dingtalk.stream.push("CALLBACK", "/v1.0/other", "{}")[0] == 404
    assert dingtalk.stream.deliver(callback | {"content": "{}"})[0] == 500
    for old, new, code in (("jobs", "away", 500), ("away", "jobs", 200)):
        with office.bot.store.transaction() as tx:
            tx.execute(sa.text(f"ALTER TABLE {old} RENAME TO {new}"))
        assert (dingtalk.stream.deliver(callback)[0], len(office.rows(inbox))) == (code, code == 200)


def test_serve_opens_both_connections(office, launch):
    wecom, dingtalk = WeComSocket(office), DingTalkStream(office)
    server = launch("serve")
    eventually(lambda: wecom.platform.holder and dingtalk.stream.open)
    wecom.platform.deliver(wecom.platform.message("employee", "帮助", "team"))
    dingtalk.deliver(dingtalk.platform.message("employee", "帮助", "team"))
    eventually(lambda: office.wecom.seen and office.dingtalk.seen)
    server.popen.terminate()
    assert server.popen.wait() == 0
    assert "ticket" not in server.log.read_text()
