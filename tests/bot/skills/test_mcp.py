import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from adapters.errors import ConfigError, OutcomeUnknownError, UnavailableError
from bot.config.mcp import McpServerConfig
from bot.sdk import Person
from bot.skills.calls import ASKER, Caller
from bot.skills.mcp import as_skill

DESK = [sys.executable, str(Path(__file__).parents[2] / "standins" / "mcp_desk.py")]
TOKEN = "desk-token-1"
HR = Caller(Person("alice", "爱丽丝", roles=frozenset({"hr"})), ASKER)
CLERK = Caller(Person("bob", "鲍勃"), ASKER)


def result(office, skill, caller=HR, **args):
    return office.bot.gate.call(skill, args, caller).result


def close_ticket(office, ticket):
    gate = office.bot.gate
    return gate.write(gate.call("desk_close_ticket", {"ticket": ticket}, HR).proposal, HR)


def broken(office):
    return {str(place): problem for place, problem in office.bot.gate.catalog.broken.items()}


@contextmanager
def http_desk(port):
    with subprocess.Popen([*DESK, str(port)]) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            process.kill()


def test_a_stdio_servers_tools_pass_the_gate(office, monkeypatch):
    monkeypatch.setenv("DESK_TOKEN", TOKEN)
    monkeypatch.setenv("OTHER_TOKEN", "other-token-1")
    tools = {
        "close_ticket": {
            "title": "关闭工单",
            "examples": ["把工单<ticket=42>关掉"],
            "parameters": {"ticket": {"title": "工单号"}},
        },
        "desk.about": {"name": "about", "scope": ["hr"]},
        "note": {"timeout": 1},
    }
    read = ["list_tickets", "desk.about", "note", "lsit"]
    desk = {"command": DESK, "secrets": ["DESK_TOKEN"], "scope": "everyone", "read": read, "tools": tools}
    office.configure(mcp={"desk": desk})
    closed = office.folder / "closed.txt"

    listed = office.bot.gate.call(
        "desk_list_tickets", {"limit": "两", "state": "CLOSED", "since": "2026-11-01 15:00"}, HR
    )
    assert listed.result.data == [{"工单": n, "状态": "closed", "起": "2026-11-01T15:00:00+08:00"} for n in (41, 42)]
    assert listed.private
    assert result(office, "desk_list_tickets", state="lost").error_code == "invalid_arguments"
    assert result(office, "about", CLERK).error_code == "forbidden"
    about = result(office, "about").data
    assert about["variables"] == ["DESK_TOKEN"]
    assert "no such tool" in broken(office)["mcp:desk/lsit"]

    note = result(office, "desk_note", text="[a](b)")
    assert (note.message, [file.content for file in note.files]) == (r"\[a\](b)", [b"png"])
    assert "没有这条备注" in result(office, "desk_note", text="fail").message
    assert result(office, "desk_note", text="x", times=200_001).error_code == "too_large"
    assert result(office, "desk_note", text="hang").error_code == "timeout"

    person = office.person("employee")
    card = person.says("把工单42关掉").card  # though the server calls the tool read-only
    assert "工单号" in card.text
    assert not closed.exists()
    assert "工单 42 已关闭" in person.clicks(card, "确认", times=2).text

    for ticket in (404, 666):  # an error, then a server that dies after the work
        with pytest.raises(OutcomeUnknownError):
            close_ticket(office, ticket)
    assert result(office, "about").data["pid"] != about["pid"]
    assert closed.read_text() == "42 666 "


def test_an_http_server_may_come_and_go(office, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    desk = {"url": f"http://127.0.0.1:{port}/mcp", "token_env": "DESK_TOKEN", "scope": "everyone"}
    office.configure(mcp={"desk": desk | {"read": ["list_tickets"], "errors_change_nothing": True}})
    with pytest.raises(ConfigError, match="DESK_TOKEN is not set"):
        office.work()

    with http_desk(port):
        monkeypatch.setenv("DESK_TOKEN", "wrong-token")
        assert "HTTP 401; restart the bot" in broken(office)["mcp:desk"]
        monkeypatch.setenv("DESK_TOKEN", TOKEN)
        office.restart()
        assert len(result(office, "desk_list_tickets").data) == 3
        assert "没有这张工单" in close_ticket(office, 404).message

    with pytest.raises(UnavailableError):  # so the write is kept, and tried again
        close_ticket(office, 42)
    office.restart()
    assert "its skills will work when it is back" in broken(office)["mcp:desk"]
    assert result(office, "desk_list_tickets").error_code == "unavailable"
    with http_desk(port):
        assert close_ticket(office, 42).success
    assert (office.folder / "closed.txt").read_text() == "42 "


def test_a_servers_version_and_transport_are_found_or_the_cause_is_named(office, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    monkeypatch.setenv("DESK_TOKEN", TOKEN)
    old = [sys.executable, str(Path(DESK[1]).with_name("mcp_old.py"))]
    versions = ["2024-11-05", "2025-03-26", "2025-06-18", "2023-01-01"]
    servers = {f"v{version}": {"command": [*old, version], "read": ["hello"]} for version in versions}
    for path in ("events", "newest", "nowhere"):
        servers[path] = {"url": f"http://127.0.0.1:{port}/{path}", "token_env": "DESK_TOKEN", "read": ["list_tickets"]}
    servers["locked"] = {"url": f"http://127.0.0.1:{port}/sse"}
    office.configure(mcp={name: server | {"scope": "everyone"} for name, server in servers.items()})
    with http_desk(port):
        assert [result(office, f"v{version}_hello").message for version in versions[:3]] == versions[:3]
        assert [len(result(office, f"{path}_list_tickets").data) for path in ("events", "newest")] == [3, 3]
        problems = broken(office)
        assert "protocol version" in problems["mcp:v2023-01-01"]
        assert "HTTP 404" in problems["mcp:nowhere"] and "HTTP 401" in problems["mcp:locked"]


def test_parameters_that_only_a_tools_alternatives_name_are_kept():
    ways = [{"properties": {name: {"type": "string"}}, "required": [name]} for name in ("code", "name")]
    tool = {"name": "t", "inputSchema": {"type": "object", "oneOf": ways}}
    skill = as_skill("desk", McpServerConfig(command=["x"]), tool, None, ZoneInfo("UTC"))
    assert list(skill.manifest.properties) == ["code", "name"]


def test_servers_that_cannot_start_do_not_stop_the_bot(office):
    silent = {"command": [sys.executable, "-c", "import sys; sys.stdin.read()"], "start_seconds": 0.3}
    office.configure(
        mcp={"absent": {"command": ["./no-such-program"]}, "silent": silent, "quits": {"command": ["true"]}}
    )
    problems = broken(office)
    assert "no-such-program" in problems["mcp:absent"]
    assert "did not answer in time" in problems["mcp:silent"]
    assert "closed" in problems["mcp:quits"]
    assert result(office, "show_help").success


def test_a_tool_is_for_nobody_until_configured_and_fetches_no_schema():
    def skill(**properties):
        tool = {"name": "t", "inputSchema": {"type": "object", "properties": properties}}
        return as_skill("desk", McpServerConfig(command=["x"]), tool, None, ZoneInfo("UTC"))

    assert skill().writes
    assert not skill().manifest.allows(frozenset({"admin"}))
    with pytest.raises(ValueError, match="no schema is fetched"):
        skill(a={"items": {"$ref": "other.json"}})
