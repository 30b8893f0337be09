"""From invoices in a chat to one expense request, and never a second for the same invoice."""

import time
from dataclasses import replace
from decimal import Decimal

import pytest
import time_machine

from bot.jobs.queue import Job
from bot.skills.gate import Gate
from bot.store.tables import Action, business_keys
from demo.invoices import Sample, ofd, pdf, picture, xml, zipped
from tests.skills.e9.staff import account
from tests.skills.e9.test_writes import newest, requests
from tests.support.crashes import run_and_die
from tests.support.office import Heard
from tests.support.reading import read_in_this_process

HOTEL = Sample()
MEAL = Sample(number="26000000000000000002", item="*餐饮服务*餐费", amount=Decimal("330.19"), tax=Decimal("19.81"))
TRAIN = Sample(kind="railway", number="26000000000000000003", amount=Decimal("507.34"), tax=Decimal("45.66"))


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    read_in_this_process(monkeypatch)


def sent(office, login, *samples, **files):
    """The person, once they have sent these."""
    files |= {f"{sample.number[-2:]}.xml": xml(sample) for sample in samples}
    office.person(login).sends(*(office.wecom.file(login, name, content) for name, content in files.items()))
    return office.person(login)


def filed(office):
    """The newest expense request's total, the amounts of its rows, and how many files it has."""
    form = newest(office, "formtable_main_13")
    rows = office.sql("SELECT je FROM formtable_main_13_dt1 WHERE mainid = :id ORDER BY id", id=form.id)
    return form.bxje, [float(amount) for (amount,) in rows], len(form.fj.split(",")) if form.fj else 0


def test_three_invoices_make_one_request_and_nobody_claims_them_again(any_office):
    office, before = any_office, requests(any_office)
    employee = sent(office, "employee", **{"住宿.pdf": pdf(HOTEL), "餐费.ofd": ofd(MEAL), "车票.xml": xml(TRAIN)})
    rival = sent(office, "hr", MEAL).says("报销").card
    asked = employee.says("报销")
    assert all(
        words in asked.text for words in ("3 张，共 1,963.00 元", "差旅费", "业务招待费", "住宿费、餐费、火车票")
    )
    done = employee.clicks(asked.card, "确认", times=2).text
    assert "已提交" in done and "没有存上" not in done and filed(office) == ("1,963.00", [1060, 350, 553], 3)

    assert f"发票 {MEAL.number} 已经用在" in office.person("hr").clicks(rival, "确认").text
    assert "已经报销过" in employee.says("我要报销").text
    refused = sent(office, "buyer", **{"照片.png": picture(HOTEL)}).says("帮我把这张报了").text
    assert "已经有同事报销过" in refused and requests(office) == before + 1
    later = sent(office, "employee", replace(MEAL, number="26000000000000000004")).says("报销").text
    assert "1 张，共 350.00 元" in later and "没有计入" not in later


def test_what_is_amiss_is_named_and_left_out(office):
    amiss = {
        "不是本公司": replace(MEAL, buyer="别家贸易有限公司"),
        "税号": replace(MEAL, number="26000000000000000005", buyer_tax_id="91310000MA0000009X"),
        "红字": Sample(number="26000000000000000006", amount=Decimal(-100), tax=Decimal(-6), reverses="2" * 20),
        "却是 1,000.00": Sample(number="26000000000000000007", stated_total=Decimal("1000.00")),
    }
    employee = office.person("employee")
    assert all("还没有收到" in employee.says(text).text for text in ("看看发票", "帮我把这几张报了"))
    sent(office, "employee", *amiss.values(), **{"票.zip": zipped({"a.xml": xml(HOTEL), "a.ofd": ofd(HOTEL)})})
    read, asked = employee.says("这几张发票一共多少钱").text, employee.says("把这5张发票报了").text
    assert all(words in read and words in asked for words in amiss)
    assert all(words in read for words in ("5 张发票", "2,654.00", "1 张可以报，共 1,060.00", "没有验真"))
    assert "1 张，共 1,060.00 元" in asked


def test_a_person_chooses_among_their_invoices_and_corrects_the_card(office):
    employee = sent(office, "employee", HOTEL, MEAL, TRAIN)
    for text, shown in (
        ("只报第1、3张", "2 张，共 1,613.00 元"),
        ("我要报销打车费86元", "就说“加上附件”"),
        ("这些发票都报销吧", "3 张，共 1,963.00 元"),
        ("去掉第1张", "2 张，共 903.00 元"),
        ("第2张改成培训费", "培训费"),
        ("事由改成拜访客户", "拜访客户"),
    ):
        asked = employee.says(text)
        assert shown in asked.text, text
    employee.clicks(asked.card, "确认")
    assert filed(office) == ("903.00", [350, 553], 2)
    asked = employee.says("报销住宿费800元，附上发票")
    assert "和发票合计 1,060.00 元不一样" in asked.text and "已提交" in employee.clicks(asked.card, "确认").text
    assert filed(office) == ("800.00", [800], 1) and "没有可以报销的发票" in employee.says("报销").text


def test_another_request_is_not_taken_for_a_claim(office):
    assert "出差申请" in sent(office, "employee", HOTEL).says("明天去深圳出差两天，给客户汇报一下").text
    assert "发票：" not in office.person("employee").says("我要报销打车费86元，不要发票").text


def test_a_claim_lapses_only_while_its_request_is_withdrawn_or_returned(office):
    def claims(login):
        person = sent(office, login, HOTEL)
        assert "已提交" in person.clicks(person.says("报销").card, "确认").text
        return newest(office, "workflow_requestbase", "requestid").requestid

    api, me = office.bot.connections.services["e9_api"], account(office, "employee")["id"]
    employee = sent(office, "employee", HOTEL)
    employee.clicks(employee.says("报销").card, "取消")
    api.withdraw_request(me, first := claims("employee"), "")
    api.reject_request(account(office, "manager")["id"], claims("employee"), "不行")

    asked = sent(office, "hr", HOTEL).says("报销")
    assert "以前报过" in asked.text
    api.submit_request(me, first, "")
    assert "又提交了" in office.person("hr").clicks(asked.card, "确认").text
    assert "同事报销过" in office.person("hr").says("报销").text


def test_invoices_from_a_dm_stay_out_of_a_group(office):
    employee = office.person("employee", on="dingtalk")
    employee.sends(office.dingtalk.file("employee", "a.xml", xml(HOTEL)))
    assert "1,060" not in employee.says("看看发票", group="team").text and "1,060" in employee.says("看看发票").text


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("dies_on", [(Job, "finish"), (Gate, "write")], ids=["once sent", "before sending"])
def test_a_claim_killed_at_every_step_is_neither_doubled_nor_lost(office, dies_on):
    def killed_throughout(*callbacks):
        seen = len(office.wecom.seen)
        assert all(office.post(callback).status_code == 200 for callback in callbacks)
        while ready := office.bot.queue.ready():
            for job_id, kind in ready:
                if kind == "write":
                    run_and_die(office, job_id, Gate, "recheck")
                    run_and_die(office, job_id, *dies_on)
                elif kind != "send":  # which may repeat, as the docs say
                    run_and_die(office, job_id, Job, "finish")  # its work is done, and nothing of it is committed
                office.bot.runner.run(job_id) if kind == "send" else run_and_die(office, job_id)
                kills.append(kind)
        return Heard(office.wecom.seen[seen:])

    sent(office, "hr", HOTEL).says("报销")  # so that the children import nothing
    before, kills, wecom = requests(office), [], office.wecom
    office._clock = office.resources.enter_context(time_machine.travel(time.time()))
    files = [wecom.file("employee", f"{each.number}.xml", xml(each)) for each in (HOTEL, MEAL, TRAIN)]
    assert killed_throughout(*files).text.count("读到 1 张发票") == 3
    heard = killed_throughout(
        wecom.press("employee", killed_throughout(wecom.message("employee", "报销")).card, "确认")
    )
    assert [kills.count(kind) for kind in ("turn", "press", "write")] == [4, 1, 1]
    assert sum(bool(key.held and key.name) for key in office.rows(business_keys)) == 3
    assert "同事报销过" in office.person("hr").says("报销").text
    if dies_on == (Gate, "write"):  # nothing shows that it never left, so a person settles it
        assert "没能确认结果" in heard.text and requests(office) == before
        with office.bot.store.transaction() as tx:
            office.bot.ledger.resolve(tx, tx.find(Action, Action.table.c.state == "unknown"), False, "oaadmin")
        heard = office.person("employee").clicks(office.person("employee").says("报销").card, "确认")
    assert heard.text.count("已提交") == 1 and office.e9_api.calls == ["doCreateRequest"]
    assert requests(office) == before + 1 and filed(office) == ("1,963.00", [1060, 350, 553], 3)
