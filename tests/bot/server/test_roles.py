"""The Procfile under honcho, on MariaDB and Redis."""

import json
import os
import re
import signal
import subprocess
import sys
import threading

import httpx2
import pytest
import sqlalchemy as sa

from adapters.errors import ConfigError
from benchmarks import faults
from bot.server import roles
from tests.standins.wecom_bot import SocketBot
from tests.support.servers import Process, eventually, free_port
from tests.support.site import FOR_THE_MODEL, PROCFILE, Site


def test_the_roles_answer_write_count_and_hand_back(tmp_path, new_mariadb, redis_url):
    database_url, port, log = new_mariadb(), free_port(), tmp_path / "honcho.log"
    honcho = [sys.executable, "-m", "honcho", "-f", PROCFILE, "-d", tmp_path, "--no-colour", "start"]
    with Site(tmp_path, ["lin"], database_url, redis_url) as site:
        smart_bot = SocketBot(site.wecom, site)
        site.environment |= {f"XIAOBAN_{name}": value for name, value in smart_bot.settings().items()}
        options = {"cwd": tmp_path, "env": site.environment | {"PORT": str(port), "XIAOBAN_STOP_SECONDS": "0.5"}}
        subprocess.run([*honcho, "release"], check=True, capture_output=True, **options)
        running = Process([*honcho, "web", "worker", "clock", "gateway"], port, log, **options)
        site.callback(running.popen.wait)
        site.callback(running.popen.terminate)  # honcho gives each role a process group, and ends them itself
        http = site.enter_context(httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=90))

        def post(callback):
            assert http.post(callback.pop("path"), **callback).status_code == 200

        def hear(text):
            return eventually(lambda: next((seen for seen in site.wecom.seen if text in seen.text), None))

        post(site.wecom.message("lin", FOR_THE_MODEL.format(42)))
        hear("42+0 = ")
        post(site.wecom.message("lin", "支付账单 7"))
        post(site.wecom.press("lin", hear("账单：7"), "确认"))
        hear("账单 7 已支付")
        assert [bill for bill, _ in site.payments()] == [7]
        # The worker counted it, and the web process reports it.
        eventually(lambda: 'xiaoban_writes_total{skill="pay",state="done"} 1.0' in http.get("/metrics").text)
        assert 'xiaoban_model_tokens_total{kind="prompt",model="scripted"} 200.0' in http.get("/metrics").text

        # In through the gateway, answered by the worker, and out through the gateway again.
        eventually(lambda: smart_bot.holder)
        smart_bot.deliver(smart_bot.message("lin", "计算 1+2"))
        eventually(lambda: any("1+2 = " in seen.text for seen in smart_bot.seen))

        # Each process takes an edit by itself.
        with (tmp_path / "xiaoban.yaml").open("a") as config:
            config.write("skills: {pay: {scope: [admin]}}\n")
        eventually(lambda: log.read_text().count("an edit has taken effect") == 4)
        post(site.wecom.message("lin", "支付账单 8"))
        hear("权限")

        never = threading.Event()
        site.callback(never.set)
        site.model.will(lambda request: never.wait() and {})
        post(site.wecom.message("lin", "随便聊聊"))
        eventually(lambda: len(site.model.requests) == 3 and log.read_text().count('"event": "ready"') == 3)
        os.kill(running.popen.pid, signal.SIGTERM)
        running.popen.wait()

    output = log.read_text()
    assert sorted(re.findall(r"(\w+)\.1 stopped \(rc=0\)", output)) == ["clock", "gateway", "web", "worker"], output
    lines = [json.loads(line.partition("| ")[2]) for line in output.splitlines() if " system " not in line]
    assert [line["turn"] for line in lines if line["event"] == "answered"] == [1, 2, 4, 5]
    with sa.create_engine(database_url, poolclass=sa.NullPool).connect() as connection:
        unfinished = connection.exec_driver_sql("SELECT ref, lease, crashes FROM jobs WHERE kind = 'turn'").all()
    assert unfinished == [(6, None, 0)]


def test_the_promises_hold_while_processes_and_servers_fail(tmp_path):
    report = faults.run(tmp_path, faults.SHORT, seed=41)  # it freezes and kills first, while the workers are busy
    assert (report["messages"], report["confirmed"], report["answered_by_apology"]) == (50, 18, 0)
    assert report["cards_confirmed"] == {"WeCom": 4, "DingTalk": 3, "Feishu": 3}
    assert report["never_confirmed"] == 10
    assert faults.broken(report) == {}


@pytest.mark.parametrize("role", [roles.work, roles.keep_time, roles.hold_connections])
@pytest.mark.parametrize(
    ("database", "redis", "missing"),
    [
        ("mysql://127.0.0.1:1/x", "", ["REDIS_URL"]),
        ("sqlite:///shared.sqlite3", "redis://127.0.0.1:1", ["DATABASE_URL"]),
        ("", "", ["DATABASE_URL", "REDIS_URL"]),
    ],
)
def test_a_role_without_shared_storage_is_refused_by_name(monkeypatch, role, database, redis, missing):
    monkeypatch.setenv("XIAOBAN_DATABASE_URL", database)
    monkeypatch.setenv("XIAOBAN_REDIS_URL", redis)
    with pytest.raises(ConfigError) as refusal:
        role()
    assert re.findall(r"XIAOBAN_(\w+)", str(refusal.value)) == missing
