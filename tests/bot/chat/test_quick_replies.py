"""A question's options as buttons."""

import re

import pytest

from tests.support.wires import NO_APP, WIRES, DingTalkHttp, FeishuHttp, WeComApp, WeComUrl

LONG = "三楼东侧带投影仪的大会议室"
ASKS = """
from pathlib import Path
from bot.sdk import NeedsInput

def handle(room=""):
    if not room:
        question, *options = Path("question").read_text("utf-8").split("|")
        raise NeedsInput(question, "room", options)
    return f"看的是{room}"
"""


def opened(office, adapter):
    parameters = {"type": "object", "properties": {"room": {"type": "string"}}}
    office.add_skill("room", ASKS, audience="group", examples=["挑个包间"], parameters=parameters)
    return adapter(office)


def ask(wire, *options, question="哪一间？", group=None):
    (wire.office.folder / "question").write_text("|".join([question, *options]), "utf-8")
    wire.says("employee", "算了", group)
    return wire.says("employee", "挑个包间", group)


@pytest.mark.parametrize("adapter", WIRES)
def test_a_press_answers_the_question_for_who_was_asked_and_only_once(office, adapter):
    wire = opened(office, adapter).open()
    group = "team" if wire.hears_groups else None
    card = ask(wire, "小间", LONG, group=group).card
    assert re.search(f"哪一间？.*1.*小间.*2.*{LONG}", card.text, re.DOTALL) and "确认" not in card.text
    assert list(card.buttons) == ["小间", "2. 三楼东侧带投…"]
    assert "在问别人" in wire.clicks("manager", card, "小间").text
    assert f"看的是{LONG}" in wire.clicks("employee", card, "2. 三楼东侧带投…").to(group or "employee").text
    assert "已经过去了" in wire.clicks("employee", card, "小间").text


def test_an_old_card_cannot_pick_from_a_newer_list(office):
    wire = opened(office, WeComApp)
    old, new = ask(wire, "2", "小间").card, ask(wire, "小间", "大间").card
    assert all("已经过去了" in wire.clicks("employee", old, label).text for label in old.buttons)
    assert "看的是大间" in wire.clicks("employee", new, "大间").text
    ask(wire, "小间", "大间")
    assert "看的是小间" in wire.says("employee", "1").text


def test_an_option_that_reads_like_a_typed_press_confirms_nothing(office):
    wire = opened(office, WeComApp)
    before = office.approvals()
    wire.says("employee", "我的待办")
    typed = re.search(r"确认 \w{4}", wire.says("employee", "同意第1条").text)[0]
    assert f"看的是{typed}" in wire.clicks("employee", ask(wire, typed, "小间").card, typed).text
    assert office.approvals() == before


def test_what_a_card_cannot_show_whole_goes_as_text(office):
    wire = opened(office, WeComApp)
    for question, options in [
        ("哪一间？", [f"{number}号" for number in range(7)]),
        ("哪一间？", ["小间", LONG * 3]),
        ("哪一间？", ["小间", "小间"]),
        ("哪一间？", ["小间", "110101199003074477"]),
        ("哪一间？" * 10, ["小间", "大间"]),
    ]:
        (heard,) = ask(wire, *options, question=question)
        assert not heard.buttons and question in heard.text and "回复序号就行" in heard.text


@pytest.mark.parametrize(
    ("adapter", "settings"),
    [
        (WeComApp, {"WECOM_PLAIN_TEXT": "true"}),
        (WeComUrl, NO_APP),
        (DingTalkHttp, {"PUBLIC_URL": ""}),
        (DingTalkHttp, {}),
    ],
)
def test_where_buttons_would_not_work_a_number_does(office, adapter, settings):
    wire = opened(office, adapter)
    office.set(**settings)
    office.dingtalk.cards_permitted = False
    (heard,) = ask(wire, "小间", "大间")
    assert not heard.buttons and "大间" in heard.text and "序号" in heard.text
    assert "看的是大间" in wire.says("employee", "2").text


def test_a_press_fills_a_field_of_a_request(office):
    wire = FeishuHttp(office)
    assert "哪天" in wire.clicks("employee", wire.says("employee", "我要请假").card, "年假").text
