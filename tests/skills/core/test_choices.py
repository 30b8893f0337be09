"""Where several things fit, they are numbered, and the hint that comes with them works."""


def test_a_recipient_with_a_namesake_is_asked_about(office, mailbox):
    employee = office.person("employee")
    (first,), _ = office.sql("SELECT email FROM hrmresource WHERE lastname = '王磊' ORDER BY id")
    question = office.call("employee", "send_mail", to="王磊", text="周五开会")
    assert (question.error_code, len(question.rows)) == ("ambiguous", 2) and "“行政部的王磊”" in question.message
    assert first in employee.says("发邮件给行政部的王磊，内容：周五开会").text
    assert office.call("employee", "send_mail", to="陈静、王磊", text="周五开会").error_code == "refused"


def test_one_of_several_files_is_read_by_its_number(office):
    (exchange := office.folder / "exchange").mkdir()
    for name, material in (("库存1.csv", "螺栓"), ("库存2.csv", "垫片")):
        (exchange / name).write_text(f"物料,数量\n{material},2\n", "utf-8")
    office.configure(connections={"warehouse": {"type": "folder", "path": "exchange", "roles": ["buyer"]}})
    buyer = office.person("buyer")
    second = buyer.says("读取文件库存").text.partition("2. warehouse/")[2].split()[0]
    assert f"《{second}》共 1 行" in buyer.says("读取文件第2个").text


def test_a_schedule_is_cancelled_by_its_number_however_that_is_written(office):
    employee = office.person("employee")
    for words in ("每天9点把我的待办发给我", "每天12点把我的会议发给我"):
        employee.clicks(employee.says(words).card, "确认")
    employee.says("我的定时推送")
    for words in ("取消2号定时推送", "取消定时推送2", "删除定时推送第二条", "退订第2个"):
        assert "我的会议" in employee.says(words).card.text, words
