"""What becomes of a step that fails."""

import pytest

from adapters.errors import UnavailableError
from bot.store.tables import actions
from bot.store.tasks import TaskState, tasks
from tests.standins.model import says

FLAKY = """
from pathlib import Path
from bot.sdk import UnavailableError

def handle(args):
    with Path("tries").open("a") as tries:
        tries.write("x")
    if not Path("mended").exists():
        raise UnavailableError("down")
    return "好了"
"""


@pytest.fixture
def tries(office):
    office.add_skill("flaky", FLAKY, title="查一查", retry={"attempts": 3, "interval": 0}, fallback="never")
    return lambda: len((office.folder / "tries").read_text())


def state(office):
    (task,) = office.rows(tasks)
    return task.state


def card_for(office, login):
    return [message for message in office.wecom.seen if message.buttons and message.to == login][-1]


def test_retries_wait_30_90_and_270_seconds_and_then_the_person_on_duty_decides(any_office, run, tries):
    run("[{id: a, skill: flaky, args: 甲}, {id: b, deliver: '{{ a.output.data }}'}]")
    counts = []
    for seconds in (28, 3, 86, 5, 266, 5):
        any_office.later(seconds)
        counts.append(tries())
    assert (counts, state(any_office)) == ([1, 2, 2, 3, 3, 4], "review")
    card = card_for(any_office, "oaadmin")
    assert list(card.buttons) == ["重试", "跳过", "取消"]
    assert all(fact in card.text for fact in ("演练", "查一查", "甲", "连不上"))
    assert "已经通知值班人" in any_office.wecom.seen[-1].text
    (any_office.folder / "mended").touch()
    assert any_office.person("oaadmin").clicks(card, "重试", times=2).to("employee").text == "好了"
    assert (tries(), state(any_office)) == (5, "done")


@pytest.mark.parametrize(
    ("button", "ending", "heard"), [("跳过", "done", "之后"), ("取消", "cancelled", "值班人取消了")]
)
def test_a_reference_that_meets_no_value_names_the_step_and_the_field(office, run, button, ending, heard):
    before = run("[{id: a, skill: list_todos}, {id: b, deliver: '{{ a.output.data.nope }}'}, {id: c, deliver: 之后}]")
    assert "步骤 b 的 deliver：a.output.data 里没有 nope" in before.to("employee").text
    assert list(before.card.buttons) == ["跳过", "取消"]
    assert heard in office.person("oaadmin").clicks(before.card, button).to("employee").text
    assert state(office) == ending


def test_a_repairable_write_gets_one_repair_and_a_new_card(office, run, ledger):
    office.model.will(says('{"text": "好"}'))
    employee = office.person("employee")
    first = run("[{id: a, skill: note, args: {text: 坏}}]").card
    second = employee.clicks(first, "确认").card
    assert "内容：好" in second.text and ledger() == []
    employee.clicks(second, "确认")
    assert (ledger(), len(office.model.requests), state(office)) == (["好"], 1, "done")


def test_a_retry_of_a_list_asks_only_for_what_failed(office, run, ledger):
    steps = "[{id: a, skill: note, each: \"{{ '甲 坏 乙' | split }}\", args: {text: '{{ item }}'}}]"
    heard = office.person("employee").clicks(first := run(steps).card, "确认")
    assert (ledger(), first.status, state(office)) == (["甲", "乙"], "部分完成", "review")
    again = office.person("oaadmin").clicks(heard.card, "重试").to("employee").card
    assert "坏" in again.text and "甲" not in again.text


def test_a_write_of_unknown_outcome_is_never_retried_until_someone_settles_it(office, run, ledger):
    card = run("[{id: a, skill: note, args: {text: 悬}, on_failure: skip}, {id: b, deliver: 之后}]").card
    review = office.person("employee").clicks(card, "确认").card
    assert (list(review.buttons), state(office)) == (["跳过", "取消"], "review")
    with office.bot.store.transaction() as tx:
        assert office.bot.ledger.resolve(tx, office.rows(actions)[0], took_effect=True, by="console")
    office.work()
    assert (ledger(), office.wecom.seen[-1].text, state(office)) == (["悬"], "之后", "done")


def test_a_no_stops_the_task_and_undoing_is_a_step_with_its_own_card(office, run, ledger):
    employee, manager = office.person("employee"), office.person("manager")
    heard = run("""
    - {id: book, skill: note, args: {text: 预订}}
    - {id: consent, approval: manager, show: {内容: "{{ book.output.data.text }}"}, on_failure: skip}
    - id: refused
      if: "{{ not consent.output.success }}"
      then: [{id: undo, skill: note, args: {text: "撤销{{ book.output.data.text }}"}}]
    - {id: last, skill: note, args: {text: 收尾}}
    """)
    asked = employee.clicks(heard.card, "确认").to("manager").card
    undo = manager.clicks(asked, "拒绝").to("employee").card
    assert "内容：预订" in asked.text and ledger() == ["预订"]
    ended = employee.clicks(employee.clicks(undo, "确认").card, "取消")
    assert "任务“演练”已取消" in ended.text and "2 项操作不会自动撤销" in ended.text
    assert (ledger(), state(office), ended.to("oaadmin")) == (["预订", "撤销预订"], "cancelled", [])


def test_a_stop_takes_back_the_cards_of_other_branches(office, run, ledger):
    steps = """
    - id: both
      parallel:
        - {id: a, skill: note, args: {text: 甲}}
        - {id: b, approval: manager, hours: 1, on_failure: stop}
    """
    card = run(steps).to("employee").card
    office.later(3601)
    assert "到期还没有人审批" in office.wecom.seen[-1].text
    office.person("employee").clicks(card, "确认")
    assert (ledger(), state(office)) == ([], "failed")


def test_a_task_ends_when_its_owner_leaves(office, run):
    run("[{id: a, wait: {seconds: 60}}, {id: b, skill: list_todos}]")
    office.sql("UPDATE hrmresource SET status = 5 WHERE loginid = 'employee'")
    office.later(61)
    assert (state(office), office.wecom.seen[-1].to) == ("failed", "oaadmin")


def test_the_person_on_duty_sees_no_private_value_even_in_the_error(office, run):
    office.add_skill("salary", "def handle(args): return '月薪九千'")
    steps = "[{id: a, skill: salary}, {id: b, skill: list_todos, args: {page: '{{ a.output.data }}'}}]"
    heard = run(steps)
    assert "月薪九千" in heard.to("employee").text and "月薪九千" not in heard.to("oaadmin").text
    assert "月薪九千" in office.person("oaadmin").says("启动演练").card.text  # their own


def test_a_write_that_never_left_is_not_tried_again_once_its_task_is_cancelled(office, run, ledger, monkeypatch):
    def cancelled_while_connecting(*args):
        with office.bot.store.transaction() as tx:
            office.bot.background.tasks.end(tx, task, TaskState.CANCELLED, "")
        raise UnavailableError("down")

    card, (task,) = run("[{id: a, skill: note, args: {text: 甲}}]").card, office.rows(tasks)
    with monkeypatch.context() as patch:
        patch.setattr(office.bot.gate, "write", cancelled_while_connecting)
        office.person("employee").clicks(card, "确认")
    office.later(5)
    assert (ledger(), card.status) == ([], "已取消")
