from bot.store.tables import inbox
from tests.standins.model import says
from tests.support.wires import WeComUrl

TOO_FAST = "每分钟最多"


def test_a_flood_is_refused_once_and_holds_up_neither_a_press_nor_a_colleague(any_office):
    office = any_office
    office.set(MESSAGES_PER_MINUTE=4)
    office.add_skill("pay", "def handle(args): return '已付款'", effect="write", description="付款", examples=["付款"])
    employee = office.person("employee")
    card = employee.says("付款").card
    repeated = office.wecom.message("employee", "新对话")
    assert len(employee.sends(repeated, repeated, repeated, repeated)) == 1

    flood = [office.wecom.message("EMPLOYEE", "新对话") for _ in range(6)]
    heard = employee.sends(
        *flood, office.wecom.message("manager", "新对话"), office.wecom.press("employee", card, "确认")
    )
    assert (heard.text.count("已经清空"), heard.text.count(f"{TOO_FAST} 4 条")) == (3, 1)
    assert "已付款" in heard.text and heard.index(heard.to("manager")[0]) < 3
    assert all(row.answered_at for row in office.rows(inbox))

    office.later(61)
    assert "已经清空" in employee.says("新对话").text


def test_an_encrypted_id_is_counted_too_and_every_stream_ends_with_the_reason(office):
    wire = WeComUrl(office)
    office.set(MESSAGES_PER_MINUTE=2)
    employee = office.wecom.encrypted("employee")
    assert [TOO_FAST in wire.says(employee, "新对话").text for _ in range(4)] == [False, False, True, True]


def test_spent_tokens_stop_the_model_for_one_person_and_one_day(office):
    office.model.will(says("愿一切顺利。") | {"usage": {"prompt_tokens": 500, "completion_tokens": 100}})
    office.set(TOKENS_PER_DAY=1000)
    asking = "def handle(ctx): return ctx.connection('model').ask('写')"
    office.add_skill("poem", asking, description="作诗", examples=["作一首诗"], connections=["model"], parameters={})
    employee = office.person("employee")
    assert "顺利" in employee.says("写一句祝福的话").text and "顺利" in employee.says("作一首诗").text

    for person, question in ((employee, "作一首诗"), (office.person("employee", "dingtalk"), "写一句祝福的话")):
        assert "额度（1,000 token）已经用完" in person.says(question).text
    assert "待办" in employee.says("我的待办").text and len(office.model.requests) == 2
    assert "顺利" in office.person("manager").says("写一句祝福的话").text
    office.later(86_400)
    assert "顺利" in employee.says("写一句祝福的话").text


def test_the_command_line_has_no_limits(office):
    office.model.will(says("愿一切顺利。") | {"usage": {"prompt_tokens": 500}})
    office.set(TOKENS_PER_DAY=1, MESSAGES_PER_MINUTE=1)
    office.bot.start(sweep=False)
    assert all("顺利" in office.bot.terminal.ask("employee", "写一句祝福的话")["reply"] for _ in range(3))
