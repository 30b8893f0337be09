"""The three workflows that come with the packs, and their triggers."""

import time
from contextlib import closing

import pytest
import time_machine
from click.testing import CliRunner
from flask import request

from adapters.errors import ConfigError
from bot.cli import main
from bot.jobs.queue import Job
from bot.skills.gate import Gate
from bot.store.tasks import events, schedules, steps, tasks
from bot.wiring.build import build
from demo.erp import api as erp_api
from tests.standins.model import says
from tests.support.crashes import run_and_die

RESTOCKED = [("伺服电机", 49, "SZ"), ("铝型材", 712, "SN")]


def prepare(bot):
    bot.background.triggers.register()
    bot.retention.ensure_job()


def answer_cards(office):
    """Everyone says yes to whatever is open."""
    for card in [message for message in office.wecom.seen if message.buttons and not message.status]:
        office.post(office.wecom.press(card.to, card, next(iter(card.buttons))))
        card.status = "pressed"


def test_the_nightly_check_fires_once_with_two_clocks(any_office, orders, at):
    at("2026-09-15 22:00")
    other = any_office.resources.enter_context(closing(build()))
    prepare(any_office.bot), prepare(other)
    at("2026-09-15 22:59")
    assert any_office.rows(tasks) == [] and len(any_office.rows(schedules)) == 2
    any_office._clock.shift(61)
    for job_id, _ in any_office.bot.queue.ready():
        other.runner.run(job_id), any_office.bot.runner.run(job_id)
    any_office.work()
    consent = any_office.wecom.seen[-1]
    assert consent.to == "vp" and "166,936" in any_office.wecom.seen[-2].text
    confirmation = any_office.person("vp").clicks(consent, "同意").to("buyer")
    assert "数量 49" in confirmation.text and "数量 712" in confirmation.text and orders() == []
    *_, report, workbook = any_office.person("buyer").clicks(confirmation.card, "确认")
    assert "以上都已创建" in report.text and "补发" not in report.text and workbook.text == "库存风险清单.xlsx"
    assert (orders(), [task.state for task in any_office.rows(tasks)]) == (RESTOCKED, ["done"])


def test_a_run_that_orders_only_some_lines_says_which(office, orders, monkeypatch):
    create, buyer = erp_api._create_order, office.person("buyer")

    def refusing(db):
        refused = request.get_json()["material"] == "铝型材" and not request.args.get("dry_run")
        return {"code": 4999, "msg": "供应商已冻结"} if refused else create(db)

    monkeypatch.setattr(erp_api, "_create_order", refusing)
    buyer.says("运行库存风险检查")
    for _ in range(3):  # to start it, the manager's consent, and the orders
        answer_cards(office), office.work()
    review = next(message for message in office.wecom.seen if "跳过" in (message.buttons or ()))
    report = office.person(review.to).clicks(review, "跳过").to("buyer").text
    ordered, left = report.partition("没有全部下单成功")[2].split("还没有下单的")
    assert orders() == RESTOCKED[:1] and "以上都已创建" not in report
    assert "PO100041" in ordered and "伺服电机" in ordered and "铝型材" not in ordered
    assert "铝型材" in left and "伺服电机" not in left


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_check_makes_the_same_orders_when_killed_at_every_boundary_and_inside_its_writes(office, orders):
    buyer, kills = office.person("buyer"), []
    buyer.says("试运行库存风险检查")  # so that the children import nothing
    office.post(office.wecom.press("buyer", (card := buyer.says("运行库存风险检查").card), "确认"))
    card.status = "pressed"
    office._clock = office.resources.enter_context(time_machine.travel(time.time()))
    while ready := office.bot.queue.ready():
        for job_id, kind in ready:
            if kind in ("send", "press"):
                office.bot.runner.run(job_id)
                continue
            if kind == "write":
                run_and_die(office, job_id, Gate, "write")  # marked as running, and not yet sent
            run_and_die(office, job_id, Job, "finish")  # its work is done, and nothing of it is committed
            run_and_die(office, job_id)
            kills.append(kind)
        answer_cards(office)
    assert orders() == RESTOCKED and [task.state for task in office.rows(tasks)] == ["done"]
    assert [step.path for step in office.rows(steps)] == ["stock", "risks", "consent", "orders", "report"]
    assert (kills.count("step"), kills.count("write")) == (7, 3)
    assert sum("以上都已创建" in message.text for message in office.wecom.seen) == 2  # the dry run's, and the report


@pytest.mark.parametrize("with_model", [False, True])
def test_the_monday_digest_and_the_list_in_it_can_be_acted_on(office, at, with_model):
    if with_model:
        office.model.will(says("先处理最早的那条待办。"))
    at("2026-09-13 23:30")
    prepare(office.bot)
    at("2026-09-14 09:01")
    digest = "\n".join(message.text for message in office.wecom.seen if message.to == "manager")
    assert "本周 OA 简报" in digest and "条待办" in digest and ("先处理" in digest) == with_model
    first = office.call("manager", "list_todos").rows[0].label
    assert first in office.person("manager").says("同意第1条").text


@pytest.mark.parametrize("with_model", [False, True])
def test_a_new_ticket_is_classified_and_answered_once(office, hook, with_model):
    if with_model:
        office.model.will(says('{"category": "账号", "keywords": "VPN"}'))
    ticket = {"title": "VPN连不上 <@all>", "reporter": "hr"}
    assert [hook(ticket, "T1").json["status"] for _ in range(2)] == ["accepted", "repeat"]
    (answer,) = office.wecom.seen
    assert answer.to == "hr" and "IT服务指南" in answer.text and "<@all>" not in answer.text
    assert ("账号类" if with_model else "网络类") in answer.text


def test_an_event_that_is_not_right_is_refused_and_not_stored(office, hook):
    refusals = [
        hook({}, "1", secret="wrong"),
        hook({}, "2", age=700),
        hook({}, ""),
        hook(b"{", "3"),
        hook(b'"\\ud800"', "4"),
        hook(b"[" * 30 + b"]" * 30, "5"),
        hook("x" * 70_000, "6"),
        office.client.post("/hooks/other", json={}),
    ]
    assert [response.status_code for response in refusals] == [403, 403, 400, 400, 400, 400, 413, 404]
    assert office.rows(events) == []


def test_a_trigger_needs_someone_to_run_as_and_ends_with_its_declaration(office, at):
    at("2026-09-13 10:00")
    prepare(office.bot)
    office.configure(tasks={})
    prepare(office.bot)
    at("2026-09-14 10:00")
    assert (office.rows(tasks), office.rows(schedules)) == ([], [])
    office.configure(tasks={"run_as": {"stock_risk": "buyer"}})
    with pytest.raises(ConfigError, match="stock_risk, which is not a workflow"):
        prepare(office.bot)


def test_a_dry_run_from_the_command_line_takes_a_sample_event(office):
    office.restart()
    sample = '{"title": "忘了密码", "reporter": "hr"}'
    ran = CliRunner().invoke(main, ["try-workflow", "triage_ticket", "--as", "oaadmin", "--input", sample])
    assert ran.exit_code == 0 and "会发到 hr" in ran.output and "账号类" in ran.output and office.wecom.seen == []


def test_the_check_sees_more_shortages_than_one_page_shows(office, orders):
    with office.erp.database.begin() as connection:
        connection.exec_driver_sql("UPDATE stock SET quantity = 0")
    assert "有 36 项低于安全库存" in office.call("buyer", "try_workflow", name="库存风险检查").message
