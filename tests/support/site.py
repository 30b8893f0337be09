"""What surrounds the Procfile's roles: three platforms, a model, a list of people, and writes that can be counted."""

import os
import re
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import yaml

from demo.loopback import serving
from tests.standins.dingtalk import DingTalk
from tests.standins.feishu import Feishu
from tests.standins.model import ModelServer, calls, says
from tests.standins.wecom import WeCom

ROOT = Path(__file__).parents[2]
PROCFILE = ROOT / "Procfile"
FOR_THE_MODEL = "先别急，慢慢算一下这个式子是几：{}+0"  # it takes two requests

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

def handle(bill, count=1):
    with open("payments", "a") as payments:
        payments.write(f"{bill} {os.getpid()}\\n")
    time.sleep(0.3)
    return f"账单 {bill} 已支付"
"""
BATCH = 3
PAY_SEVERAL = PAY | {
    "name": "pay_several",
    "description": "合并结清相邻的账单",
    "parameters": {"properties": {"bill": {"type": "integer"}, "count": {"type": "integer", "default": BATCH}}},
    "examples": ["合并结清 <bill=42>"],
}
PAY_SEVERAL_HANDLER = f"""
from bot.sdk import Preview
{PAY_HANDLER}
def preview(bill, count):
    bills = range(bill, bill + count)
    return [Preview("付款？", [("账单", str(each))], {{"bill": each, "count": 1}}) for each in bills]
"""


class Site(ExitStack):
    def __init__(self, folder, people, database_url, redis_url):
        super().__init__()
        self.folder = folder
        self.wecom, self.model, self.model_seconds = WeCom(), ModelServer(), 0
        self.platforms = self.wecom, DingTalk(), Feishu()
        ours = {"DATABASE_URL": database_url, "REDIS_URL": redis_url}
        for stand_in in *self.platforms, self.model:
            stand_in.base = self.enter_context(serving(stand_in.app))
            ours |= stand_in.settings()
        self.model.will(self.calculate_and_answer)

        skills = folder / "skills"
        for manifest, handler in (PAY, PAY_HANDLER), (PAY_SEVERAL, PAY_SEVERAL_HANDLER):
            (skill := skills / manifest["name"]).mkdir(parents=True)
            (skill / "skill.md").write_text(f"---\n{yaml.safe_dump(manifest)}---\n", "utf-8")
            (skill / "handler.py").write_text(handler, "utf-8")
        (folder / "payments").touch()
        roster = [{"login": login, "name": login} for login in people]
        (folder / "xiaoban.yaml").write_text(yaml.safe_dump({"identity": {"people": roster}}), "utf-8")

        ours |= {"SKILLS_PATH": skills, "TRUSTED_SKILLS_PATH": skills}
        self.environment = {
            **{name: value for name, value in os.environ.items() if not re.search("^XIAOBAN_|(?i:_proxy)$", name)},
            **{f"XIAOBAN_{name}": str(value) for name, value in ours.items()},
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": str(ROOT),
            "HOST": "127.0.0.1",
        }

    def calculate_and_answer(self, request):
        time.sleep(self.model_seconds)
        last = request["messages"][-1]
        if last["role"] == "tool":
            reply = says("[[1]]")
        elif request.get("tools"):
            reply = calls("calculate", expression=re.findall(r"是几：(\d+\+0)", last["content"])[-1])
        else:
            reply = says("算过几个数。")  # a summary
        return reply | {"usage": {"prompt_tokens": 100, "completion_tokens": 7}}

    def payments(self):
        """Each bill that was paid, with the process that paid it."""
        return [tuple(map(int, line.split())) for line in (self.folder / "payments").read_text().splitlines()]
