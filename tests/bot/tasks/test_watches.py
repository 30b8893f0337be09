import json
from datetime import datetime

import pytest

from bot.store.tasks import schedules
from bot.tasks.schedules import watches
from bot.tasks.schedules.watch_phrases import wish_in
from tests.bot.tasks.conftest import ZONE

LEVELS = """
import json
from pathlib import Path
from bot.sdk import Result

def handle():
    found = json.loads(Path("levels").read_text())
    rows = [{"水箱": name, "水位": level} for name, level in found["levels"].items()]
    return Result("水位", {"total": len(rows), "rows": rows}, as_of=found["as_of"], unsure=found["unsure"])
"""


@pytest.fixture
def levels(office):
    office.add_skill("levels", LEVELS, title="水位", parameters={}, examples=["水位"])

    def set_to(as_of=None, unsure=False, **found):
        (office.folder / "levels").write_text(json.dumps({"levels": found, "as_of": as_of, "unsure": unsure}))

    set_to(东=80, 西=40)
    return set_to


def watch(office, text, login="employee"):
    person = office.person(login)
    heard = person.says(text)
    person.clicks(heard.card, "确认")
    return heard.text


def told(office):
    return [message.text for message in office.wecom.seen if message.text.startswith("**提醒：")]


@pytest.mark.parametrize(
    ("sentence", "question", "condition"),
    [
        ("伺服电机库存低于50就告诉我", "伺服电机库存", "低于50"),
        ("帮我盯着螺栓的库存，不到一千五就说一声", "螺栓的库存", "低于1,500"),
        ("要是电机总库存降到１００台以下，马上通知我", "电机库存", "合计低于100"),
        ("控制板没货了叫我", "控制板库存", "不高于0"),
        ("电缆低于安全库存的时候提醒我", "电缆", "低于安全库存"),
        ("轴承库存低于50告诉我\n30", "轴承库存", "低于30"),
        ("我的请假通过或者被退回都通知我", "我的请假", "有变化"),
        ("PO100021签收了跟我说一声", "PO100021", "有变化"),
        ("有新的抄送就告诉我", "抄送", "有新记录"),
    ],
)
def test_conditions_as_people_say_them(sentence, question, condition):
    wish = wish_in(sentence)
    assert (wish.question, wish.rule.condition) == (question, condition)


def test_each_crossing_is_told_once_and_never_from_old_figures_or_at_night(office, at, levels):
    at("2026-09-14 10:00")
    assert "西 水位 40（已经如此" in watch(office, "水位低于50就告诉我")
    assert "已经开着了" in office.person("employee").says("水位不到50通知我").text
    for time, state, count in [
        ("14 10:06", {"东": 49}, 1),
        ("14 10:11", {"东": 30}, 1),
        ("14 10:16", {"东": 90, "as_of": "昨天"}, 1),
        ("14 10:21", {"东": 30}, 1),
        ("14 10:26", {"东": 50}, 1),
        ("14 23:30", {"东": 20}, 1),
        ("15 08:06", {"东": 20}, 2),
    ]:
        levels(西=40, **state)
        at(f"2026-09-{time}")
        assert len(told(office)) == count, time
    assert "东 水位 49" in told(office)[0] and "西" not in "".join(told(office))


def test_a_watch_expires_or_ends_with_its_owners_right_and_there_is_a_limit(office, at, levels, monkeypatch):
    monkeypatch.setattr(watches, "MOST_WATCHES", 2)
    at("2026-09-14 10:00")
    watch(office, "水位有变化告诉我"), watch(office, "待办超过100条告诉我")
    assert "最多同时盯 2 项" in office.person("employee").says("水位超过99告诉我").text
    office.configure(skills={"levels": {"scope": ["hr"]}})
    levels(东=1, 西=2)
    at("2026-09-14 10:06")
    assert "没有使用这项功能的权限" in office.wecom.seen[-1].text and not told(office)
    at("2026-10-14 10:30")
    assert "到期了" in office.wecom.seen[-1].text and not any(row.active for row in office.rows(schedules))


@pytest.mark.parametrize("words", [["我的请假有进展通知我"], ["我的请假", "第1条批了告诉我"]])
def test_an_applicant_hears_of_a_decision_and_not_of_time_passing(office, at, words):
    at(f"{datetime.now(ZONE):%Y-%m-%d} 10:00")
    for earlier in words[:-1]:
        office.person("employee").says(earlier)
    watch(office, words[-1])
    office.later(6 * 86400)
    assert not told(office)
    manager = office.person("manager")
    manager.clicks(manager.says("退回林晓的请假申请").card, "确认")
    office.later(301), office.later(301)
    (news,) = told(office)
    assert "请假申请-林晓" in news and "审批中 → " in news and "退回" in news


def test_asking_to_hear_of_an_approval_approves_nothing(office):
    for words in ("批了以后跟我说一声", "批下来告诉我", "退回以后跟我说一声", "我的请假通过了之后通知我"):
        assert "帮你盯着" in office.person("employee").says(words).text, words


def test_a_watch_that_the_first_release_stored_still_brings_cards(office, at):
    at(f"{datetime.now(ZONE):%Y-%m-%d} 10:00")
    watch(office, "开启待办提醒", "manager")
    new, *seen = [row.id for row in office.call("manager", "list_todos", period="最近7天").rows]
    choices = {"agree": "approve_request", "refuse": "reject_request"}
    content = {"title": "待办提醒", "noun": "新待办", "skill": "list_todos", "args": {"period": "最近7天"}}
    content |= {"parameter": "request", "choices": choices, "seen": seen}
    with office.bot.store.transaction() as tx:
        timing = {"cron": "*/2 * * * *", "workdays": False, "label": "有新的就发"}
        tx.update(schedules, office.rows(schedules)[0].id, content=content, timing=timing)
    before = len(office.wecom.seen)
    office.later(121)
    heard = office.wecom.seen[before:]
    office.later(121)
    assert sum(bool(message.buttons) for message in heard) == 1 and office.wecom.seen[before:] == heard
    assert new in office.rows(schedules)[0].content["seen"]


def test_nothing_is_set_on_a_question_that_was_understood_in_part(office, levels, orders):
    employee = office.person("employee")
    levels(东=1, unsure=True)
    for text in (
        "每天把伺服电机库存按供应商发给我",
        "每天把除了上海仓的库存发给我",
        "每天把PO999999和我的待办发给我",
        "每天把水位发给我",
        "水位有变化告诉我",
        "除了苏州仓的伺服电机库存低于50告诉我",
        "轴承库存低于50或者高于900告诉我",
        "我的待办和我的会议有变化告诉我",
    ):
        assert not any(message.buttons for message in employee.says(text)), text
