"""Several writes on one card."""

import re
import time

import pytest
import time_machine

from bot.jobs.queue import Job
from bot.sdk import MOST_WRITES
from bot.skills.gate import Gate
from bot.store.tables import actions
from tests.standins.model import says, tool_call
from tests.support.crashes import run_and_die

CLOSE = """
from pathlib import Path
from bot.sdk import Preview

def preview(args):
    numbers = [int(each) for each in args.split("/")]
    fields = {str(n): [("工单", n), ("金额", n * 1000)] for n in numbers if n}
    cards = [Preview("关闭这张工单？", fields[n], {"args": n}, key=n) for n in fields]
    return [*cards, *(["没有 0 号工单。"] if 0 in numbers else [])]

def handle(args):
    with Path("closed").open("a") as closed:
        closed.write(f"{args} ")
    return f"工单 {args} 已关闭"
"""


def todos(office):
    return office.call("manager", "list_todos").rows


def with_the_list(office):
    manager = office.person("manager")
    manager.says("我的待办")
    return manager, todos(office)


def last_log(office):
    return office.sql("SELECT MAX(logid) FROM workflow_requestlog")[0][0]


def decided_since(office, logid):
    logged = "SELECT requestid FROM workflow_requestlog WHERE logid > :logid AND logtype IN ('0', '3') ORDER BY logid"
    return [str(row[0]) for row in office.sql(logged, logid=logid)]


def take_away(office, row):
    office.sql("UPDATE workflow_currentoperator SET isremark = '2' WHERE requestid = :id", id=row.id)


@pytest.fixture
def closed(office):
    office.add_skill("close", CLOSE, effect="write", phrasings=[r"关闭(?P<args>[\d/]+)"])
    return lambda: (office.folder / "closed").read_text().split() if (office.folder / "closed").exists() else []


def test_one_press_decides_each_and_one_that_has_changed_is_skipped_and_named(any_office):
    (manager, rows), before = with_the_list(any_office), last_log(any_office)
    heard = manager.says("同意第1、3、5条")
    assert all(rows[at].label in heard.text and f"requestid={rows[at].id}" in heard.text for at in (0, 2, 4))
    assert (
        "发起人 林晓" in heard.text and "总金额 196,000 元" in heard.text and "此前意见 林晓批准：已核对" in heard.text
    )
    any_office.sql("UPDATE workflow_requestbase SET requestname = '改过' WHERE requestid = :id", id=rows[2].id)
    (report,) = manager.clicks(heard.card, "确认", times=2)
    assert "3 项里办好了 2 项" in report.text and f"第2项（{rows[2].label}）：没有执行" in report.text
    assert (decided_since(any_office, before), heard.card.status) == ([rows[0].id, rows[4].id], "部分完成")


def test_words_for_several_reach_the_skill_whole(office):
    manager, rows = with_the_list(office)
    everything = list(range(1, len(rows) + 1))
    for said, skill, places, comment in [
        ("前三条都同意", "approve", [1, 2, 3], "同意"),
        ("同意第1，2条，注意预算", "approve", [1, 2], "注意预算"),
        ("第一条跟第三条没问题，过", "approve", [1, 3], "同意"),
        ("批准第２到４条，意见：同意第一方案", "approve", [2, 3, 4], "同意第一方案"),
        ("第一二三条通过", "approve", [1, 2, 3], "同意"),
        ("同意第2、2条", "approve", [2], "同意"),
        ("把请假的都批了", "approve", [1], "同意"),
        ("何超的都批了吧", "approve", [2, 3], "同意"),
        ("批准林晓的请假和何超的采购", "approve", [1, 3], "同意"),
        ("除了请假的，其他都批了", "approve", everything[1:], "同意"),
        ("马子涵的三个单子都给他过了", "approve", [5, 7, 8], "同意"),
        ("把我的待办全批了", "approve", everything, "同意"),
        ("全部退回，理由：预算冻结", "reject", everything, "预算冻结"),
        ("最后两条退回，缺发票", "reject", everything[-2:], "缺发票"),
        ("前2条都不同意", "reject", [1, 2], "退回"),
    ]:
        office.later(10)  # WeCom takes only so many messages a minute
        card_id = manager.says(said).card.card_id
        made = [(row.skill, row.args) for row in office.rows(actions) if row.card_id == card_id]
        wanted = [{"request": f"#{rows[place - 1].id}", "comment": comment} for place in places]
        assert made == [(f"{skill}_request", args) for args in wanted], said
    proposed = len(office.rows(actions))
    for said in (
        "别全部同意",
        "都批了吗",
        "领导都同意了",
        "同意第1条，第2条退回",
        "同意第1、30条",
        "除了借款都同意",
        "这三条都批了",
    ):
        manager.says(said)
        assert len(office.rows(actions)) == proposed, said


def test_all_means_the_list_just_shown_and_what_is_left_out_is_named(office):
    manager, rows = with_the_list(office)
    take_away(office, rows[1])
    heard = manager.says("同意前3条")
    assert f"“{rows[1].label}”现在不需要你审批" in heard.text and "共 2 项" in heard.card.text
    manager.says("请假的待办")
    heard = manager.says("全部同意")
    assert f"另有 {len(rows) - 2} 条在等你审批" in heard.text and rows[2].label not in heard.text


def test_more_to_dos_than_a_card_takes_are_refused(office):
    ((me,),) = office.sql("SELECT id FROM hrmresource WHERE loginid = 'manager'")
    office.sql("UPDATE workflow_currentoperator SET userid = :me WHERE isremark = '0'", me=me)
    assert f"一张卡片最多办 {MOST_WRITES} 条" in office.person("manager").says("所有待办都同意").text
    assert office.rows(actions) == []


def test_any_preview_may_give_several_and_a_repeat_among_them_is_skipped(office, closed):
    employee = office.person("employee")
    too_many = "/".join(map(str, range(1, MOST_WRITES + 2)))
    assert f"最多办 {MOST_WRITES} 项" in employee.says(f"关闭{too_many}").text
    assert "没有 0 号工单" in employee.says("关闭0").text and office.rows(actions) == []
    single, heard = employee.says("关闭1").card, employee.says("关闭1/0/2/3")
    assert "没有 0 号工单" in heard.text and "关闭工单，共 3 项" in heard.card.text and "金额 3,000" in heard.text
    employee.clicks(single, "确认")
    assert "第1项（1）：同一件事已经确认过了" in employee.clicks(heard.card, "确认").text
    assert closed() == ["1", "2", "3"]


def test_an_approval_rule_adds_up_the_card_and_leaves_out_a_repeat(office, closed):
    office.configure(approvals={"rules": [{"amount": {"field": "金额", "above": 4000}, "approvers": "manager"}]})
    employee = office.person("employee")
    employee.clicks(employee.says("关闭1").card, "确认")
    heard = employee.clicks(employee.says("关闭1/2/3").card, "确认")
    assert "共 2 项" in heard.to("manager").text and closed() == ["1"]
    employee.says(re.search(r"取消 \w{4}", heard.to("employee").text)[0])
    assert heard.card.status and closed() == ["1"]


def test_the_models_writes_share_a_card_while_it_has_room(office, closed):
    wanted = ["1", "/".join(map(str, range(2, MOST_WRITES + 2))), "30"]
    office.model.will(says(None, "tool_calls", tool_calls=[tool_call("close", f'{{"args": "{n}"}}') for n in wanted]))
    employee = office.person("employee")
    heard = employee.says("那些打印机的单子都不用管了")
    assert "还没有办" in heard.text and "共 2 项" in heard.card.text
    assert "2 项都办好了" in employee.clicks(heard.card, "确认").text and closed() == ["1", "30"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_batch_killed_at_every_step_doubles_nothing_and_loses_nothing(office):
    (manager, rows), kills = with_the_list(office), []
    manager.clicks(manager.says("同意第8条").card, "确认")  # so that the children import nothing
    before, seen = last_log(office), len(office.wecom.seen)
    office._clock = office.resources.enter_context(time_machine.travel(time.time()))
    inside_a_write = [
        (Gate, "recheck"),  # nothing has left
        (Job, "finish"),  # E9 has it, and we have not recorded that
        (Gate, "write"),  # marked as running, and not yet sent: E9 has no key to send it again under
        (Job, "step"),  # checked, and not yet marked
    ]

    def work():
        while ready := office.bot.queue.ready():
            job_id, kind = ready[0]
            if kind == "send":
                office.bot.runner.run(job_id)
                continue
            run_and_die(office, job_id, *(inside_a_write.pop(0) if kind == "write" else (Job, "finish")))
            run_and_die(office, job_id)
            kills.append(kind)

    office.post(office.wecom.message("manager", "前四条都同意"))
    work()
    (card,) = [message for message in office.wecom.seen[seen:] if message.buttons]
    office.post(office.wecom.press("manager", card, "确认"))
    work()
    assert kills == ["turn", "press", *["write"] * 4]
    assert decided_since(office, before) == [rows[at].id for at in (0, 1, 3)]
    assert [row.state for row in office.rows(actions)[1:]] == ["done", "done", "unknown", "done"]
    (report,) = [message.text for message in office.wecom.seen[seen:] if "办好了" in message.text]
    assert re.search(f"第3项（{rows[2].label}）.*请到系统里核实", report) and card.status == "部分完成"
