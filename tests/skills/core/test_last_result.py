"""What 结果 means in a mail or an export, and that all of it is there."""

import pytest

from tests.skills.core.test_outputs import STOCK, values
from tests.standins.model import says


@pytest.fixture
def office(office):
    paged = {"properties": {"page": {"type": "integer", "default": 1}}}
    office.add_skill("stock", STOCK, title="库存", examples=["看看螺栓存货"], parameters=paged)
    return office


def mailed(office, mailbox, *before, group=None):
    """The text of the card, and the mail that pressing it sends."""
    employee = office.person("employee", on="dingtalk")
    for text in before:
        employee.says(text, group=group)
    heard = employee.says("把结果发邮件给a@example.com", group=group)
    employee.clicks(heard.card, "确认")
    return heard, mailbox.mail[-1]


def body(mail):
    return mail.get_body(("plain",)).get_content()


@pytest.mark.parametrize("group", [None, "team"])
def test_the_result_is_the_last_answer_and_the_card_names_it(office, mailbox, group):
    office.add_skill("payslip", "def handle(args): return '实发八千'", title="工资条", examples=["瞧瞧工资条"])
    heard, mail = mailed(office, mailbox, "看看螺栓存货", "算一下 12*12", group=group)
    assert "刚才的结果（计算）" in heard.text and "144" in body(mail)
    assert "螺栓" not in body(mail) and not list(mail.iter_attachments())
    heard, mail = mailed(office, mailbox, "算一下 12*12", "瞧瞧工资条", group=group)
    assert "实发八千" in body(mail) and "实发" not in heard.to("team").text
    _, mail = mailed(office, mailbox, "导出", group=group)  # the file is of the table, which is the topic again
    assert "螺栓9" in body(mail) and "实发" not in body(mail)


def test_the_models_answer_is_a_result_and_its_question_is_not(office, mailbox):
    office.model.will(says("祝你一切顺利。"), says("你想发给谁？"))
    heard, mail = mailed(office, mailbox, "看看螺栓存货", "写句祝福的话", "帮忙寄一下呗")
    assert "小办的回答" in heard.text and "一切顺利" in body(mail) and "螺栓" not in body(mail)


@pytest.mark.parametrize("then", [[], ["下一页"]])
def test_a_mail_carries_the_rows_that_the_chat_left_for_the_next_page(office, mailbox, then):
    assert office.erp
    _, mail = mailed(office, mailbox, "查库存", *then)
    (attachment,) = mail.iter_attachments()
    assert len(values(attachment.get_content())) == 1 + 36
    assert "下一页" not in body(mail) and "见附件（共 36 行）" in body(mail)


def test_an_export_of_a_snapshot_says_so(office):
    office.erp.faults = ["down"]
    employee = office.person("employee")
    employee.says("查库存")
    assert "这是快照" in employee.says("导出").text
