"""What surrounds the Procfile's roles: WeCom, a model, a list of people, and one write whose effects can be counted."""

import os
import re
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import yaml

from demo.loopback import serving
from tests.standins.model import ModelServer, says
from tests.standins.wecom import WeCom

ROOT = Path(__file__).parents[2]
PROCFILE = ROOT / "Procfile"

# No idempotency key, business key or lookup: nothing but the queue keeps it from paying twice.
PAY = {
    "name": "pay",
    "description": "付款",
    "effect": "write",
    "scope": "everyone",
    "parameters": {"properties": {"bill": {"type": "integer", "title": "账单"}}, "required": ["bill"]},
    "examples": ["支付账单 <bill=42>"],
}
PAY_HANDLER = """
import os, time

def handle(bill):
    with open("payments", "a") as payments:
        payments.write(f"{bill} {os.getpid()}\\n")
    time.sleep(0.3)
    return f"账单 {bill} 已支付"
"""


class Site(ExitStack):
    def __init__(self, folder, people, database_url, redis_url):
        super().__init__()
        self.folder = folder
        self.wecom, self.model, self.model_seconds = WeCom(), ModelServer(), 0
        for stand_in in self.wecom, self.model:
            stand_in.base = self.enter_context(serving(stand_in.app))
        self.model.will(self.repeat_the_password)

        skills = folder / "skills"
        (skills / "pay").mkdir(parents=True)
        (skills / "pay" / "skill.md").write_text(f"---\n{yaml.safe_dump(PAY)}---\n", "utf-8")
        (skills / "pay" / "handler.py").write_text(PAY_HANDLER, "utf-8")
        (folder / "payments").touch()
        roster = [{"login": login, "name": login} for login in people]
        (folder / "xiaoban.yaml").write_text(yaml.safe_dump({"identity": {"people": roster}}), "utf-8")

        ours = {"DATABASE_URL": database_url, "REDIS_URL": redis_url, **self.wecom.settings(), **self.model.settings()}
        ours |= {"SKILLS_PATH": skills, "TRUSTED_SKILLS_PATH": skills}
        self.environment = {
            **{name: value for name, value in os.environ.items() if not re.search("^XIAOBAN_|(?i:_proxy)$", name)},
            **{f"XIAOBAN_{name}": str(value) for name, value in ours.items()},
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": str(ROOT),
            "HOST": "127.0.0.1",
        }

    def repeat_the_password(self, request):
        time.sleep(self.model_seconds)
        passwords = re.findall("暗号是 ([a-z]+)", request["messages"][-1]["content"])  # a summary may have none
        return says(f"听到了 {''.join(passwords[-1:])}") | {"usage": {"prompt_tokens": 100, "completion_tokens": 7}}

    def payments(self):
        """Each bill that was paid, with the process that paid it."""
        return [tuple(map(int, line.split())) for line in (self.folder / "payments").read_text().splitlines()]
