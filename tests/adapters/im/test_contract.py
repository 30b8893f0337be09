"""What every chat adapter must do, against stand-ins that enforce their platform's limits."""

import io
import re

import openpyxl
import pytest

from bot.store.tables import inbox, outbox, outbox_files
from tests.standins.model import says
from tests.support.wires import WIRES

SKILLS = {
    "report": ("月报", "return Result('月报在此', files=[File('月报.xlsx', b'xlsx' * 200_000, 'application/zip')])"),
    "lines": ("长文", "return '\\n\\n'.join(f'第{n}段' + '字' * 90 for n in range(15))"),
    "ledger": ("流水", "return table(['单号', '摘要'], [[f'{n:05}', '摘要' * 20] for n in range(700)])"),
}
BOOK_ROOM = """
from pathlib import Path

def handle(args):
    with Path("booked").open("a") as booked:
        booked.write("x")
    return "订好了"
"""


@pytest.fixture(params=WIRES)
def wire(request, office):
    return request.param(office)


def test_what_people_send_is_answered_once_and_in_order(wire):
    office, platform = wire.office, wire.platform
    office.model.will(lambda body: says("七天" if "七天" in str(body["messages"]) else "没看到"))
    wire.open()
    (answer,) = wire.sends(*[platform.message("employee", "我的待办")] * 3)
    assert answer.to == "employee" and "条待办" in answer.text
    first, second = wire.sends(platform.message("employee", "帮助"), platform.message("employee", "新对话"))
    assert "我是小办" in first.text and "清空" in second.text
    assert "条待办" in wire.sends(platform.voice("employee", "我的待办。")).text
    assert "请发文字" in wire.sends(platform.picture("employee")).text
    assert "没有找到你" in wire.says("nobody", "我的待办").text
    assert "收到《须知.txt》" in wire.sends(platform.file("employee", "须知.txt", "退货期是七天".encode("gbk"))).text
    assert wire.says("employee", "能退多久").text.startswith("七天")
    assert "http" not in str([row.route for row in [*office.rows(inbox), *office.rows(outbox)]])


def test_long_replies_and_files_arrive_whole(wire):
    for name, (example, body) in SKILLS.items():
        handler = f"from bot.sdk import File, Result, table\ndef handle(args): {body}"
        wire.office.add_skill(name, handler, examples=[example], parameters=None)
    wire.open()
    assert re.findall(r"第(\d+)段", wire.says("employee", "长文").text) == [str(n) for n in range(15)]
    heard = wire.says("employee", "月报")
    assert "月报在此" in heard.text
    assert [(message.text, message.file) for message in heard if message.file] == [("月报.xlsx", b"xlsx" * 200_000)]
    heard = wire.says("employee", "流水")
    (workbook,) = [message.file for message in heard if message.file]
    numbers = {row[0] for row in openpyxl.load_workbook(io.BytesIO(workbook)).active.values}
    assert len(heard) <= 5 and numbers >= {f"{n:05}" for n in range(700)}
    assert wire.office.rows(outbox_files) == []


def test_a_card_is_confirmed_once_by_its_requester(wire):
    office, before = wire.open().office, wire.office.approvals()
    wire.says("employee", "我的待办")
    card = wire.says("employee", "同意第1条").card
    assert "只有发起人" in wire.says("manager", "帮助").text + wire.clicks("manager", card, "确认").text
    assert (office.approvals(), card.status) == (before, "")
    assert "已同意" in wire.clicks("employee", card, "确认", times=2).text
    assert (office.approvals(), card.status) == (before + 1, wire.settled)
    wire.says("employee", "我的待办")
    code = re.search(r"确认 (\w{4})", wire.says("employee", "同意第1条").text)[1]
    assert "已同意" in wire.says("employee", f"确认 {code}").text
    assert office.approvals() == before + 2


def test_unprompted_messages_keep_their_order_through_failures_and_limits(wire):
    messenger = wire.open().office.bot.connections.services["messenger"]
    wire.says("employee", "新对话")
    wire.fail_once()
    assert all(messenger.notify("employee", f"提醒{n}") for n in range(35))
    assert not messenger.notify("nobody", "提醒")
    assert wire.later(0) == []
    for _ in range(3):
        wire.later(61)
    assert [message.text for message in wire.platform.seen[1:]] == [f"提醒{n}" for n in range(35)]
    assert getattr(wire.platform, "rate", wire.office.wecom.rate).refused == 0


def test_only_a_first_visit_is_welcomed(wire):
    platform = wire.open().platform
    arrive = getattr(platform, "visit", lambda user: platform.message(user, "你好"))
    (welcome,) = wire.sends(arrive("employee"))
    assert "林晓" in welcome.text and "待办" in welcome.text
    wire.later(86400)
    assert "林晓" not in wire.sends(arrive("employee")).text
    assert len(wire.says("manager", "我的待办")) == 1


@pytest.mark.parametrize("adapter", [wire for wire in WIRES if wire.hears_groups])
def test_a_group_sees_only_what_is_meant_for_it(office, adapter):
    wire = adapter(office)
    office.configure(chats={"groups": {"审批组": {"id": "open", "skills": ["list_todos"]}}})
    office.add_skill("book", BOOK_ROOM, effect="write", audience="group", examples=["订会议室"], parameters=None)
    wire.open()
    for text in (
        "@小办 陈静在哪个部门",
        "@张三 @小办 陈静在哪个部门",
        "陈静在哪个部门 @小办",
        "@Ops Bot 陈静在哪个部门",
    ):
        assert "人力资源部" in wire.says("employee", text, "team").to("team").text
    assert "人力资源部" in wire.sends(wire.platform.quoting("employee", "@小办", "陈静在哪个部门", "team")).text
    assert wire.says("employee", "群ID", "team").text.endswith("team")

    heard = wire.says("employee", "我的待办", "team")
    assert "条待办" in heard.to("employee").text
    assert heard.to("team").text == "林晓，这个不方便在群里说，我私聊发给你。"
    assert [message.to for message in wire.says("employee", "我的待办", "open")] == ["open"]
    heard = wire.says("employee", "同意第1条", "open")
    assert heard.card.to == "employee" and heard.to("open").text.endswith("私聊发给你。")

    card = wire.says("employee", "订会议室", "team").card
    assert card.to == "team" and "只有发起人" in wire.clicks("manager", card, "确认").text
    assert wire.clicks("employee", card, "确认").to("team").text == "订好了"
    assert (office.folder / "booked").read_text() == "x"
