"""Starting what is measured, talking to it as WeCom does, and reading what it uses from /proc."""

import asyncio
import os
import re
import subprocess
import sys
import time
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiohttp
import sqlalchemy as sa
from aiohttp import web

from adapters.im.envelope import Envelope
from benchmarks.load.stand_ins import WECOM_SENDS_A_MINUTE, Heard, StandIns
from demo.e9.api import E9StandIn
from demo.loopback import serving
from tests.support import servers
from tests.support.site import ROOT

CORP_ID, AGENT_ID, TOKEN, AES_KEY = "ww0123456789abcdef", 1, "load-token", "A" * 43
CONFIG = """
roles:
  admin: {e9_roles: [OA管理员]}
  hr: {e9_roles: [人事专员]}
packs:
  e9: {submit_workflows: [请假申请]}
"""
PATIENCE_S = 120
CPU = "CPU a message, ms"

Figures = dict[str, float]


class Rig:
    def __init__(self, roles: dict[int, str], url: str, session: aiohttp.ClientSession, stand_ins: StandIns) -> None:
        """`roles` names each process that is measured, by its id."""
        self.stand_ins = stand_ins
        self._roles, self._url, self._session = roles, url, session
        self._envelope = Envelope(TOKEN, AES_KEY, CORP_ID)

    async def say(self, user: str, text: str) -> float:
        """Seconds until the acknowledgement."""
        return await self._call_back(user, MsgType="text", Content=text, MsgId=uuid.uuid4().int >> 65)

    async def confirm(self, user: str, card: dict[str, Any]) -> float:
        pressed = {"EventKey": card["button_list"][0]["key"], "TaskId": card["task_id"], "ResponseCode": "code"}
        return await self._call_back(user, MsgType="event", Event="template_card_event", **pressed)

    async def hear(self, user: str) -> Heard:
        return await asyncio.wait_for(self.stand_ins.heard[user].get(), PATIENCE_S)

    async def hear_card(self, user: str) -> Heard:
        """Passes over the details that come before it."""
        while not (heard := await self.hear(user)).card:
            pass
        return heard

    def usage(self) -> Figures:
        """Totals so far, for `used_since`."""
        cpu: Figures = defaultdict(float)
        for pid, role in self._roles.items():
            cpu[f"  in {role}, ms"] += sum(map(_cpu_ms, _family(pid)))
        return {CPU: sum(cpu.values()), **(cpu if len(cpu) > 1 else {})}

    def used_since(self, before: Figures, messages: int) -> Figures:
        return {name: (total - before[name]) / messages for name, total in self.usage().items()}

    def megabytes(self) -> float:
        """Resident memory, with a page that two processes share counted twice."""
        pages = sum(int((process / "statm").read_text().split()[1]) for process in self._processes())
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def threads(self) -> int:
        return sum(1 for process in self._processes() for _ in (process / "task").iterdir())

    def open_files(self) -> list[str]:
        targets = []
        for link in (link for process in self._processes() for link in (process / "fd").iterdir()):
            with suppress(FileNotFoundError):
                targets.append(str(link.readlink()))
        return targets

    def _processes(self) -> list[Path]:
        return [member for pid in self._roles for member in _family(pid)]

    async def _call_back(self, user: str, **fields: object) -> float:
        now = str(int(time.time()))
        fields |= {"FromUserName": user, "CreateTime": now, "AgentID": AGENT_ID}
        xml = "<xml>" + "".join(f"<{name}>{value}</{name}>" for name, value in fields.items()) + "</xml>"
        sealed = self._envelope.seal(xml.encode())
        query = {"msg_signature": self._envelope.sign(now, "1", sealed), "timestamp": now, "nonce": "1"}
        body, started = f"<xml><Encrypt>{sealed}</Encrypt></xml>", time.perf_counter()
        async with self._session.post(f"{self._url}/im/wecom", params=query, data=body, raise_for_status=True) as reply:
            await reply.read()
        return time.perf_counter() - started


def _family(pid: int) -> list[Path]:
    process = Path(f"/proc/{pid}")
    children = (process / f"task/{pid}/children").read_text().split()
    return [process, *(member for child in children for member in _family(int(child)))]


def _cpu_ms(process: Path) -> float:
    fields = (process / "stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) * 1000 / os.sysconf("SC_CLK_TCK")


def percentile(seconds: Sequence[float], share: float) -> float:
    """In milliseconds."""
    return sorted(seconds)[min(int(len(seconds) * share), len(seconds) - 1)] * 1000


@asynccontextmanager
async def running(
    folder: Path, one_core: bool = False, workers: int = 0, floor: bool = False, limit: int | None = None
) -> AsyncIterator[Rig]:
    """`serve` on its defaults, or the Procfile's roles with that many workers, or the floor.

    `folder` holds E9. A `limit` of sends a minute replaces WeCom's, both in the stand-in and in the bot.
    """
    limits = f"chats: {{app_limits: {{wecom: [[{limit}, 60]]}}}}" if limit else ""
    (folder / "xiaoban.yaml").write_text(CONFIG + limits, "utf-8")
    async with AsyncExitStack() as stack:
        stand_ins = StandIns(limit or WECOM_SENDS_A_MINUTE)
        runner = web.AppRunner(stand_ins.app, access_log=None)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        environment = _environment(folder, f"http://127.0.0.1:{runner.addresses[0][1]}", stack)
        environment |= {"XIAOBAN_ONE_CORE": "true"} if one_core else {}
        environment |= _shared_storage(folder, stack) if workers else {}
        port, log = servers.free_port(), folder / "server.log"

        def start(*command: str) -> subprocess.Popen[bytes]:
            process = servers.Process([sys.executable, "-m", *command], None, log, cwd=folder, env=environment)
            stack.callback(process.kill)
            return process.popen

        log.write_text("")
        if workers:
            assert start("bot", "migrate").wait() == 0, log.read_text()
            roles = {start("bot", role).pid: role for role in ["clock", *["worker"] * workers]}
            roles[start("bot", "web", "--port", str(port)).pid] = "web"
        elif floor:
            roles = {start("benchmarks.load.floor", str(port)).pid: "floor"}
        else:
            roles = {start("bot", "serve", "--port", str(port)).pid: "serve"}
        ready = re.compile('"event": "(ready|listening)"')
        await _until(lambda: len(ready.findall(log.read_text())) >= len(roles), log)
        await asyncio.sleep(2)
        one_per_callback = aiohttp.TCPConnector(force_close=True, limit=0)
        session = await stack.enter_async_context(aiohttp.ClientSession(connector=one_per_callback))
        try:
            yield Rig(roles, f"http://127.0.0.1:{port}", session, stand_ins)
        finally:
            faults = [line for line in log.read_text().splitlines() if '"level": "error"' in line]
            sys.stderr.writelines(f"{line}\n" for line in faults[-10:])


async def _until(condition: Callable[[], bool], log: Path) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, log.read_text()
        await asyncio.sleep(0.1)


def _environment(folder: Path, stand_ins: str, stack: AsyncExitStack) -> dict[str, str]:
    e9_url = f"sqlite:///{folder / 'e9.sqlite3'}"
    e9 = E9StandIn(sa.create_engine(e9_url))
    settings = {"DATA_DIR": folder, "E9_DATABASE_URL": e9_url, "KNOWLEDGE_DIR": ROOT / "demo" / "knowledge"}
    settings |= {"LLM_BASE_URL": f"{stand_ins}/v1", "LLM_API_KEY": "sk-load-key", "LLM_MODEL": "stand-in"}
    settings |= {"WECOM_CORP_ID": CORP_ID, "WECOM_AGENT_ID": AGENT_ID, "WECOM_SECRET": "load-secret"}
    settings |= {"WECOM_TOKEN": TOKEN, "WECOM_AES_KEY": AES_KEY, "WECOM_API_BASE": stand_ins}
    return {
        **{name: value for name, value in os.environ.items() if not re.match("(?i)XIAOBAN_|.*_proxy$", name)},
        **{f"XIAOBAN_{name}": str(value) for name, value in settings.items()},
        **e9.settings(stack.enter_context(serving(e9.app))),
        "PYTHONPATH": str(ROOT),
    }


def _shared_storage(folder: Path, stack: AsyncExitStack) -> dict[str, str]:
    for name in "mariadb", "redis":
        (folder / name).mkdir()
    mysql = stack.enter_context(servers.mariadb_server(folder / "mariadb"))
    redis = stack.enter_context(servers.redis_server(folder / "redis"))
    return {
        "XIAOBAN_DATABASE_URL": servers.new_database(mysql),
        "XIAOBAN_REDIS_URL": f"redis://127.0.0.1:{redis.port}/0",
    }
