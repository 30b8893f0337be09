import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from adapters.access import read_only
from bot.sdk import File, Markdown, Person, Preview, Ref, RefusedError, Result, SkillError, UnavailableError
from bot.skills.calls import ASKER, Caller
from bot.skills.isolation.pool import Isolation, IsolationSettings
from bot.skills.isolation.wire import Wire, WireError
from bot.skills.isolation.worker import CrashError
from bot.skills.manifest import Manifest
from bot.store.tables import actions

ALICE = Person("alice", "爱丽丝", roles=frozenset({"hr"}), employee_id=1)

# Runs whatever a test gives it, so that one process serves many cases.
OBEDIENT = """
    import os, sys, time
    from bot.sdk import *

    def handle(args, ctx):
        scope = globals() | {"ctx": ctx}
        *statements, last = args.split("; ")
        exec("\\n".join(statements), scope)
        return eval(last, scope)
"""


class Till:
    def __init__(self):
        self.paid = []

    @read_only
    def balance(self, on):
        return {"on": on, "sum": Decimal("1200.50")}

    @read_only
    def busy(self):
        raise UnavailableError("busy", retry_after=7)

    def pay(self, amount):
        if amount < 0:
            raise RefusedError("金额不对")
        self.paid.append(amount)


@pytest.fixture
def apart(office):
    office.set(TRUSTED_SKILLS_PATH="")
    return office


@pytest.fixture
def load(tmp_path):
    """The `handle` of a handler with this source."""
    (tmp_path / "skill").mkdir()
    with closing(Isolation(IsolationSettings(handler_processes=2, handler_memory_mb=200))) as isolation:

        def load(source, **declared):
            (tmp_path / "skill" / "handler.py").write_text(textwrap.dedent(source), "utf-8")
            return isolation.hooks(tmp_path / "skill", Manifest(name="s", description="s", **declared))["handle"]

        yield load


def eventually(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def test_a_handler_has_its_own_warm_process_and_only_its_secrets(apart, monkeypatch, capsys):
    monkeypatch.setenv("DESK_TOKEN", "desk-token-1")
    monkeypatch.setenv("OTHER_TOKEN", "other-token-1")
    apart.add_skill("probe", OBEDIENT, secrets=["DESK_TOKEN"])

    def run(code):
        return apart.bot.gate.call("probe", {"args": code}, Caller(ALICE, ASKER)).result

    assert os.getpid() != run("os.getpid()").data == run("os.getpid()").data
    assert not [module for module in list(sys.modules.values()) if str(apart.folder) in repr(module)]
    assert run("[name for name in os.environ if 'TOKEN' in name or 'XIAOBAN' in name]").data == ["DESK_TOKEN"]
    assert run("print('x' * 200000); os.write(1, b'\\xff\\n'); print(os.environ['DESK_TOKEN']); 1").data == 1
    logged = []
    eventually(lambda: logged.append(capsys.readouterr().err) or '"line": "***"' in "".join(logged))
    assert "desk-token-1" not in "".join(logged)


def test_ctx_works_across_the_boundary_and_still_guards(apart):
    apart.configure(packs={"desk": {"floor": 3}})
    apart.add_skill("probe", OBEDIENT, audience="group")
    apart.add_skill("private", "def handle(args): return {'n': 1}")
    till = apart.bot.connections.systems["till"] = Till()
    caller = Caller(ALICE, ASKER, rows=[Ref("ticket", "7", "打印机")])

    def call(code):
        return apart.bot.gate.call("probe", {"args": code}, caller)

    def data(code):
        return call(code).result.data

    assert data("[ctx.asker.name, 'hr' in ctx.asker.roles, ctx.now.tzinfo.key]") == ["爱丽丝", True, "Asia/Shanghai"]
    assert data("ctx.connection('till').balance(on=ctx.now.date())['sum'] * 2") == "2401.00"
    assert data("ctx.connection('e9').query('SELECT :n AS n', n=5)") == [{"n": 5}]
    assert data("[ctx.options('desk'), ctx.recall('ticket', '第1条').id, ctx.results()]") == [{"floor": 3}, "7", []]
    assert data("'probe' in [skill.name for skill in ctx.skills()]") is True
    assert (data("ctx.call('private').data"), call("ctx.call('private').data").private) == ({"n": 1}, True)
    assert data("ctx.call('probe', args='os.getpid()').data != os.getpid()") is True
    assert not call("1").private

    made = call("Result('好', rows=[Ref('a', '1', 'b')], files=[File('a.bin', bytes(range(256)), 'x/y')])").result
    assert (made.rows, made.files) == ([Ref("a", "1", "b")], [File("a.bin", bytes(range(256)), "x/y")])
    assert call("raise SkillError('不行', 'not_found'); 1").result == Result.failure("not_found", "不行")
    assert call("ctx.connection('none')").result.error_code == "not_configured"
    assert call("ctx.connection('till').busy()").result.error_code == "unavailable"

    assert data("sys.kept = ctx; 1") == 1
    for code in ["ctx.connection('till').pay(1)", "ctx.may_write = True; ctx.connection('till').pay(1)", "1 / 0"]:
        assert call(code).result.error_code == "internal_error"
    assert call("sys.kept.options('desk')").result.error_code == "internal_error"
    assert till.paid == []


def test_a_pipeline_prepares_and_finishes_apart(apart):
    handler = """
        def prepare(ctx, args):
            return {"n": len(ctx.asker.login)}

        def handle(steps, args):
            return [steps["one"][0]["n"], steps["prepared"]]
    """
    steps = [{"id": "one", "sql": "SELECT :n + 1 AS n"}]
    apart.add_skill("sum", handler, type="sql_pipeline", connection="e9", steps=steps)
    assert apart.bot.gate.call("sum", {}, Caller(ALICE, ASKER)).result.data == [6, {"n": 5}]


def test_a_write_that_is_killed_or_hangs_is_unknown_and_a_refusal_is_not(apart):
    handler = """
        import os, time
        from bot.sdk import Preview

        def preview(amount):
            return Preview("付款", [("金额", amount)], precondition={"v": 1})

        def handle(amount, ctx):
            if amount == 1:
                os.kill(os.getpid(), 9)
            ctx.connection("till").pay(amount)
            if amount == 2:
                time.sleep(60)
            return f"已付 {amount}，版本 {ctx.precondition['v']}"
    """
    parameters = {"properties": {"amount": {"type": "integer"}}}
    apart.add_skill("pay", handler, effect="write", parameters=parameters, examples=["付款<amount=5>"], timeout=2)
    till = apart.bot.connections.systems["till"] = Till()
    person = apart.person("employee")
    said = {amount: person.clicks(person.says(f"付款{amount}").card, "确认").text for amount in (5, 1, 2)}
    assert "已付 5，版本 1" in said[5]
    assert [row.state for row in sorted(apart.rows(actions), key=lambda row: row.turn_id)] == [
        "done",
        "unknown",
        "unknown",
    ]
    proposal = apart.bot.gate.call("pay", {"amount": -1}, Caller(ALICE, ASKER)).proposal
    assert apart.bot.gate.write(proposal, Caller(ALICE, ASKER)).message == "金额不对"
    assert till.paid == [5, 2]


@pytest.mark.parametrize(
    ("fault", "error", "cause"),
    [
        ("re.match('(a+)+$', 'a' * 99 + 'b')", TimeoutError, "stopped"),
        ("os._exit(3)", CrashError, "status 3"),
        ("os.kill(os.getpid(), 11)", CrashError, "Segmentation"),
        ("[bytearray(1 << 20) for _ in range(1000)]", CrashError, "200 MB"),
        ("os.write(int(sys.argv[1]), b'rubbish\\n') and time.sleep(60)", CrashError, "no valid message"),
        ("'x' * (33 << 20)", ValueError, "32 MB"),
    ],
)
def test_a_fault_fails_that_call_alone(load, fault, error, cause):
    handle = load("import os, re, sys, time\ndef handle(args): return eval(args)", timeout=2)
    with pytest.raises(error, match=cause):
        handle(args=fault)
    assert handle(args="1 + 1") == 2


def test_calls_run_side_by_side_and_a_full_pool_says_so(load, tmp_path):
    source = """
        import pathlib, time

        def handle(args):
            pathlib.Path(args).touch()
            while not pathlib.Path("go").exists():
                time.sleep(0.01)
            return args
    """
    handle, folder = load(source, timeout=4), tmp_path / "skill"
    with ThreadPoolExecutor() as threads:
        calls = [threads.submit(handle, args=name) for name in "ab"]
        eventually(lambda: (folder / "a").exists() and (folder / "b").exists())
        with pytest.raises(UnavailableError, match="busy"):
            handle(args="c")
        (folder / "go").touch()
    assert [call.result() for call in calls] == ["a", "b"]
    assert not (folder / "c").exists()


def test_a_process_that_died_while_idle_is_replaced(load):
    handle = load("import os\ndef handle(): return os.getpid()")
    os.kill(first := handle(), signal.SIGKILL)
    eventually(lambda: not running(first))
    assert handle() != first


def test_a_handler_may_import_a_module_beside_it(load, tmp_path):
    (tmp_path / "skill" / "greetings.py").write_text("def handle(args): return 'hello ' + args")
    assert load("from greetings import handle")(args="you") == "hello you"


def test_a_broken_handler_names_its_cause(load):
    causes = {"def handle(:": "SyntaxError", "import os; os._exit(4)": "status 4", "async def handle(): 1": "plain def"}
    for source, cause in causes.items():
        with pytest.raises(ValueError, match=cause):
            load(source)
    with pytest.raises(ValueError, match="NO_SUCH_TOKEN is not set"):
        load("def handle(): pass", secrets=["NO_SUCH_TOKEN"])


def test_a_stuck_handler_and_its_children_die_with_a_bot_that_is_killed(tmp_path):
    handler = """
        import os, pathlib, re, subprocess

        def handle():
            pathlib.Path("pids").write_text(f"{os.getpid()} {subprocess.Popen(['sleep', '60']).pid}")
            re.match("(a+)+$", "a" * 99 + "b")
    """
    (tmp_path / "handler.py").write_text(textwrap.dedent(handler))
    program = """
        from pathlib import Path
        from bot.skills.isolation.pool import *
        Isolation(IsolationSettings()).hooks(Path(), Manifest(name="s", description="s"))["handle"]()
    """
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(program)], env=environment) as bot:
        try:
            eventually(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text())
            pids = (tmp_path / "pids").read_text().split()
            assert all(map(running, pids))
        finally:
            bot.kill()
    eventually(lambda: not any(map(running, pids)))


def test_values_cross_unchanged_and_nothing_else_is_built():
    left, right = socket.socketpair()
    with closing(Wire(left, str)) as sender, closing(Wire(right, str)) as receiver:
        values = [
            {1: (2.5, None), "dict": {"bytes": b"\0"}, ("a",): {"\n\ud800"}},
            [date(2025, 1, 5), datetime.now(ZoneInfo("Asia/Shanghai")), timedelta(-1, 5), Decimal("0.10")],
            Preview("付款", [("金额", "5")], key="k"),
            ALICE,
        ]
        sender.send("test", values, Markdown("*"), UnavailableError("busy", 7), SkillError("不行", "x"))
        _, arrived, markdown, busy, declined = receiver.receive()
        assert (arrived, type(markdown), busy.retry_after, declined.result.error_code) == (values, Markdown, 7, "x")
        for line in [b'[{"record": ["Popen", {"dict": []}]}]', b'[{"error": ["SystemExit", "", {"dict": []}]}]', b"7"]:
            left.sendall(line + b"\n")
            with pytest.raises(WireError):
                receiver.receive()
