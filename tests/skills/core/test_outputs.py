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
