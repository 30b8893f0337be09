"""export_table, draw_chart and send_mail, as people use them."""

import io

import openpyxl
import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from adapters.files import charts
from bot.sdk import Person, Result
from bot.skills.calls import ASKER, Call, Caller
from bot.store.tables import actions, outbox

STOCK = """
from bot.sdk import Result, table

ROWS = [{"料号": f"{n:04}", "物料": "=1+1" if n == 0 else f"螺栓{n}", "数量": n} for n in range(23)]

def handle(page):
    rows = ROWS[page * 10 - 10 : page * 10]
    return Result(table(list(ROWS[0]), (row.values() for row in rows)), {"total": len(ROWS), "rows": rows})
"""
SALES = [
    {"#": 1, "地区": "华东", "月份": "2026-10", "销售额": 120.5, "成本": "80.10"},
    {"#": 2, "地区": "华北 $a$", "月份": "2026-09", "销售额": 0.1, "成本": "-1"},
    {"#": 3, "地区": "华北 $a$", "月份": "2026-11", "销售额": 0.2, "成本": None},
    {"#": 4, "地区": "合计", "月份": "", "销售额": 120.8, "成本": None},
]


@pytest.fixture
def office(office):
    paged = {"properties": {"page": {"type": "integer", "default": 1}}}
    office.add_skill("stock", STOCK, title="库存", examples=["看看螺栓存货"], parameters=paged)
    return office


@pytest.fixture
def drawn(monkeypatch):
    """The figures that were saved."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *a, **k: figures.append(self) or save(self, *a, **k))
    return figures


def after(office, rows, skill, **args):
    earlier = [Call("sales", {}, Result("销售", rows))]
    return office.bot.gate.call(skill, args, Caller(Person("employee", "小李"), ASKER, earlier=earlier)).result


def values(content):
    return list(openpyxl.load_workbook(io.BytesIO(content)).active.values)


def test_an_export_holds_every_page_and_goes_where_its_table_went(office):
    employee = office.person("employee", on="dingtalk")
    assert "还没有可以导出的表格" in employee.says("导出成Excel").text
    employee.says("看看螺栓存货", group="team")
    heard = employee.says("导出成Excel", group="team")
    assert "共 23 行" in heard.to("employee").text and "库存" not in heard.to("team").text
    (sent,) = [row for row in office.rows(outbox) if row.kind == "file"]
    assert (sent.chat_id, sent.state) == ("employee", "sent") and sent.content["name"].startswith("库存_")

    first_page = Call("stock", {"page": 1}, Result("", {"total": 23, "rows": [{"料号": "0000"}]}))
    (file,) = office.bot.gate.call(
        "export_table", {}, Caller(Person("vp", "王总"), ASKER, earlier=[first_page])
    ).result.files
    rows = values(file.content)
    assert (rows[:2], rows[-1], len(rows)) == (
        [("料号", "物料", "数量"), ("0000", "=1+1", 0)],
        ("0022", "螺栓22", 22),
        24,
    )
    assert "全部 9 行中的 4 行" in after(office, {"total": 9, "rows": SALES}, "export_table").message


def test_a_chart_shows_the_tables_figures_in_a_font_that_has_its_characters(office, drawn, chinese_font):

    def texts(rows=SALES, **args):
        (file,) = after(office, rows, "draw_chart", **args).files
        assert file.content.startswith(b"\x89PNG")
        return [text.get_text() for text in drawn[-1].findobj(Text)]

    assert {"华东", "华北 $a$", "120.5", "0.3", "销售额合计"} <= {*texts(by="地区")} and "合计" not in texts()
    font = font_manager.get_font(font_manager.findfont(drawn[-1].axes[0].get_xticklabels()[0].get_fontproperties()))
    assert all(font.get_char_index(ord(character)) for character in "华东北销售额")
    texts(by="月份", values="销售额、成本")
    assert list(drawn[-1].axes[0].lines[0].get_ydata()) == [0.1, 120.5, 0.2] and len(drawn[-1].axes[0].lines) == 2
    todos = [{"标题": f"申请{n}", "流程": "请假" if n else "报销"} for n in range(4)]
    assert {"请假  3（75.0%）", "报销  1（25.0%）"} <= {*texts(todos, kind="饼图")}

    assert "可以选：地区、月份" in after(office, SALES, "draw_chart", by="客户").message
    assert "负数" in after(office, SALES, "draw_chart", kind="饼图", values="成本").message
    assert "没有数据" in after(office, [], "draw_chart").message


def test_without_matplotlib_or_a_font_the_reply_says_what_to_install(office, monkeypatch):
    office.set(CHART_FONT=font_manager.findfont("DejaVu Sans"))
    assert "没有中文字体" in after(office, SALES, "draw_chart").message
    monkeypatch.setattr(charts, "find_spec", lambda name: None)
    assert "`pip install matplotlib`" in after(office, SALES, "draw_chart").message


def test_a_mail_is_sent_once_after_the_press_as_the_card_showed_it(office, mailbox):
    employee = office.person("employee")
    employee.says("看看螺栓存货")
    heard = employee.says("把结果发邮件给陈静")
    ((address,),) = office.sql("SELECT email FROM hrmresource WHERE loginid = 'hr'")
    assert all(shown in heard.text for shown in (address, "螺栓9", "库存.xlsx（共 23 行）")) and not mailbox.mail

    office.add_skill("stock", STOCK.replace("螺栓", "垫片"), parameters={"properties": {"page": {"default": 1}}})
    assert f"邮件已发给 {address}" in employee.clicks(heard.card, "确认", times=2).text
    (mail,) = mailbox.mail
    assert (mail["To"], mail["Subject"]) == (address, "库存")
    assert "物料：螺栓9 · 数量：9" in mail.get_body(("plain",)).get_content()
    assert ">螺栓9</td>" in mail.get_body(("html",)).get_content()
    (attachment,) = mail.iter_attachments()
    assert attachment.get_filename() == "库存.xlsx" and values(attachment.get_content())[-1] == ("0022", "螺栓22", 22)


def answer_to(office, *messages):
    """The answer to the last message of a new conversation."""
    office.bot.start(sweep=False)
    return [office.bot.terminal.ask("employee", message) for message in ("新对话", *messages)][-1]


def card_after(office, *messages):
    last = answer_to(office, *messages)
    assert last["card"], (messages, last["reply"])
    return dict(last["card"]["fields"])


def test_a_note_goes_with_the_result_that_the_request_names(office, mailbox):
    for said in (
        "把这个表发邮件给陈静，说请尽快补货",
        "把结果发邮件给陈静，说请尽快补货",
        "把结果发邮件给陈静：请尽快补货",
        "把这个表发邮件给陈静，请尽快补货",
        "给陈静发邮件把这个表发过去，说请尽快补货",
        "把刚才的表格发给陈静，告诉她请尽快补货",
        "把这个发到我的邮箱，正文写请尽快补货",
        "给陈静发邮件，说请尽快补货，附上刚才的表",
        "给陈静发邮件，附上刚才的表，说请尽快补货",
    ):
        body = card_after(office, "看看螺栓存货", said)["正文"]
        assert body.startswith("请尽快补货\n") and "螺栓9" in body, said
    for note in ("请重新报销，附上发票", "明天开会，带上这份名单", "考试结果出来了", "把表发给我"):
        body = card_after(office, "看看螺栓存货", f"给陈静发邮件，说{note}")["正文"]
        assert body.startswith(f"{note}\n") and "螺栓" not in body


def test_an_earlier_file_is_made_again_and_the_card_says_so(office, mailbox, chinese_font):
    for first, said, shown in (
        ("画个图", "把图发邮件给陈静", "库存.png（重新生成"),
        ("画个图", "发邮件把这张图寄给陈静，谢谢", "库存.png（重新生成"),
        ("画个饼图", "把刚才的饼图发给陈静，说请查收", "数量的饼图"),
        ("导出成Excel", "把这个Excel发邮件给陈静", ".xlsx（重新生成"),
        ("导出成Excel", "把导出的文件发到我邮箱", ".xlsx（重新生成"),
        ("导出成Excel", "给陈静发邮件，说请查收，附上Excel", ".xlsx（重新生成"),
    ):
        assert shown in answer_to(office, "看看螺栓存货", first, said)["reply"], said


def test_the_picture_is_in_the_mail(office, mailbox, chinese_font):
    employee = office.person("employee")
    employee.says("看看螺栓存货")
    employee.says("画个图")
    employee.clicks(employee.says("把图发邮件给陈静").card, "确认")
    picture, _ = mailbox.mail[-1].iter_attachments()
    assert picture.get_content().startswith(b"\x89PNG")


def test_a_file_that_cannot_be_made_is_not_replaced_by_the_table(office, mailbox, monkeypatch):
    assert "我手上没有“这个文件”" in after(office, SALES, "send_mail", to="a@example.com", attach="这个文件").message
    assert "还没有可以附上的结果" in office.person("employee").says("把图发邮件给陈静").text
    monkeypatch.setattr(charts, "find_spec", lambda name: None)
    assert "还不能画图" in after(office, SALES, "send_mail", to="a@example.com", attach="图").message


def test_the_subject_and_the_note_are_read_without_the_words_that_lead_in(office, mailbox):
    for said, subject, note in (
        ("给林晓发邮件，标题：放假通知，正文：元旦放假三天。", "放假通知", "元旦放假三天"),
        ("给林晓发邮件，主题是放假通知，正文是元旦放假三天", "放假通知", "元旦放假三天"),
        ("给林晓发邮件 主题：放假通知 内容：元旦放假三天", "放假通知", "元旦放假三天"),
        ("给林晓发邮件，内容：元旦放假三天，主题：放假通知", "放假通知", "元旦放假三天"),
        ("给林晓发邮件，说明天不用来开会了", None, "明天不用来开会了"),
        ("给林晓发邮件，说周五开会，主题是安全", None, "周五开会，主题是安全"),
        ("发邮件告诉林晓后天放假", None, "后天放假"),
        ("发邮件通知孙海峰明天开会", None, "明天开会"),
        ("发邮件跟林晓说后天放假", None, "后天放假"),
    ):
        fields = card_after(office, said)
        assert fields["正文"].splitlines()[0] == note, said
        assert fields["主题"] == subject if subject else fields["主题"].startswith("来自"), said
    assert card_after(office, "发邮件给林晓", "请把结果告诉我")["正文"].startswith("请把结果告诉我")
    assert card_after(office, "看看螺栓存货", "把结果发邮件给陈静，主题是缺货清单")["主题"] == "缺货清单"


def test_a_question_or_a_denial_about_a_mail_makes_no_card(office, mailbox):
    for said in ("给林晓发邮件说了什么", "发邮件告诉林晓后天放假了吗", "不要把结果发邮件给陈静，说了也没用"):
        assert not answer_to(office, "看看螺栓存货", said)["card"], said


def test_mail_goes_only_to_the_listed_domains_also_at_the_press(office, mailbox):
    for to in (
        "a@other.example",
        "a@example.com.other.example",
        "a%other.example@example.com",
        "a@example.com\nb@c.cn",
    ):
        assert after(office, SALES, "send_mail", to=to).error_code == "forbidden"
    assert "“李和平”" in after(office, SALES, "send_mail", to="李和平和陈静").message
    assert after(office, SALES, "send_mail", to="查无此人").error_code == "not_found"
    assert after(office, SALES, "send_mail", to="a@example.com", draft={}).error_code == "invalid_arguments"

    employee = office.person("employee")
    card = employee.says("发邮件给a@example.com，内容：周五开会").card
    office.configure(output={"mail_domains": ["*.example.com"]})
    assert "没有执行" in employee.clicks(card, "确认").text and not mailbox.mail


def test_a_mail_is_tried_again_only_if_the_server_did_not_take_it(office, mailbox):
    def send(to):
        employee = office.person("employee")
        return employee.clicks(employee.says(f"发邮件给{to}，内容：周五开会").card, "确认").text

    mailbox.unknown = {"gone@example.com"}
    assert "已发给 a@example.com。邮件服务器拒收了 gone@example.com" in send("a@example.com gone@example.com")
    assert "550 no such user" in send("gone@example.com")
    mailbox.faults = ["451 try later", "250 OK", None]
    send("b@example.com")
    office.later(10)
    assert "没能确认结果" in send("c@example.com")
    office.later(300)
    assert mailbox.recipients == [["a@example.com"], ["b@example.com"], ["c@example.com"]]
    assert [row.state for row in office.rows(actions)] == ["done", "failed", "done", "unknown"]
