import hmac
import json
import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import yaml

ZONE = ZoneInfo("Asia/Shanghai")
TEXT = {"type": "string", "title": "内容"}
NOTE = """
from pathlib import Path
from bot.sdk import SkillError

def handle(text):
    if text == "坏":
        raise SkillError("没有这个词。", "not_found")
    with Path("notes").open("a") as notes:
        print(text, file=notes)
    if text == "悬":
        raise RuntimeError("after the write")
    return {"success": True, "message": f"已记下{text}", "data": {"text": text}}
"""


@pytest.fixture
def at(office):
    """Sets the clock to a local time such as 2026-09-28 09:00, and does what has become due."""

    def travel(text):
        office.later(datetime.fromisoformat(text).replace(tzinfo=ZONE).timestamp() - datetime.now(ZONE).timestamp())

    return travel


@pytest.fixture
def orders(office):
    """The orders that the ERP has taken since the test began."""
    erp = office.erp

    def made():
        with erp.database.connect() as connection:
            query = "SELECT name, quantity, warehouse FROM orders WHERE reference IS NOT NULL ORDER BY id"
            return [tuple(row) for row in connection.exec_driver_sql(query)]

    return made


@pytest.fixture
def ledger(office):
    """The skill `note`, which writes its text down. The fixture gives what has been written."""
    office.add_skill("note", NOTE, effect="write", title="记一笔", parameters={"properties": {"text": TEXT}})
    return lambda: (office.folder / "notes").read_text().split() if (office.folder / "notes").exists() else []


@pytest.fixture
def run(office):
    """Adds a workflow of these steps, starts it from a chat, and gives what followed."""

    def start(steps, login="employee", **declared):
        office.add_yaml(
            "job", title="演练", examples=["启动演练"], type="workflow", steps=yaml.safe_load(steps), **declared
        )
        heard = office.person(login).says("启动演练")
        return office.person(login).clicks(heard.card, "确认") if declared.get("effect") == "write" else heard

    return start


@pytest.fixture
def hook(office):
    """Posts a signed event to /hooks/ticket, and does what follows."""
    office.set(HOOK_TICKET_SECRET="hook-secret")

    def post(payload, event_id, secret="hook-secret", age=0):
        body, timestamp = (
            payload if isinstance(payload, bytes) else json.dumps(payload).encode(),
            str(int(time.time() - age)),
        )
        signature = hmac.new(secret.encode(), f"{timestamp}\n{event_id}\n".encode() + body, "sha256").hexdigest()
        headers = {"X-Timestamp": timestamp, "X-Event-Id": event_id, "X-Signature": signature}
        response = office.client.post("/hooks/ticket", data=body, headers=headers)
        office.work()
        return response

    return post
