"""What people quote, forward and attach."""

import io
import json
import random

import openpyxl
import pytest

from adapters.im.dingtalk.inbound import message_event
from tests.standins.dingtalk import CORP_ID, DingTalk
from tests.standins.model import calls, says
from tests.support.wires import DingTalkHttp, FeishuHttp, WeComApp, WeComSocket, WeComUrl

RECORD = [{"senderName": "赵磊", "content": "周五交货"}, {"senderNick": "陈静", "content": {"text": "收到"}}]


def event_of(**fields):
    body = json.loads(DingTalk().message("employee", "")["content"]) | {"text": None} | fields
    return message_event(json.dumps(body).encode(), "dingtalk", CORP_ID, "")


def workbook(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["物料", "数量"], *rows]:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("pack", [lambda content: content, json.dumps])
def test_each_kind_of_dingtalk_message_that_holds_text(pack):
    replied = {"repliedMsg": {"msgType": "text", "content": pack({"text": "报销单"})}}
    for kind, content, expected in [
        ("text", {"content": "到哪了"}, ("text", "到哪了", "")),
        ("markdown", {"title": "问", "text": "到哪了"}, ("text", "到哪了", "")),
        ("reply", {"text": "到哪了", **replied}, ("text", "到哪了", "报销单")),
        ("reply", replied, ("text", "", "报销单")),
        ("richText", {"richText": [{"text": "到哪了"}], "quoteContent": "报销单"}, ("text", "到哪了", "报销单")),
        ("audio", {"recognition": "到哪了"}, ("text", "到哪了", "")),
        ("chatRecord", {"summary": "略", "chatRecord": pack(RECORD)}, ("forward", "", "赵磊：周五交货\n陈静：收到")),
        ("chatRecord", {"summary": "赵磊:周五交货"}, ("forward", "", "赵磊:周五交货")),
        ("actionCard", {"title": "通知", "text": "周五交货"}, ("forward", "", "通知\n周五交货")),
        ("interactiveCard", {"cardContent": [{"value": "周五交货"}]}, ("forward", "", "周五交货")),
        ("file", {"fileName": "a.txt", "downloadCode": "c"}, ("file", "", "")),
        ("chatRecord", {"summary": "[]", "chatRecord": "[]"}, ("unsupported", "", "")),
        ("video", {"downloadCode": "c", "videoType": "mp4"}, ("unsupported", "", "")),
    ]:
        event = event_of(msgtype=kind, content=pack(content))
        assert (event.kind, event.text, event.quote) == expected


def test_json_that_a_person_pasted_stays_text_and_deep_nesting_is_harmless():
    pasted = '{"code": 500}'
    event = event_of(text={"content": pasted, "repliedMsg": {"content": {"content": pasted}}})
    assert (event.text, event.quote) == (pasted, pasted)
    assert event_of(quoteMessage={"text": {"content": "报销单"}}, text={"content": "到哪了"}).quote == "报销单"
    assert event_of(msgtype="chatRecord", content={"chatRecord": "[" * 5000 + "]" * 5000}).kind == "unsupported"


@pytest.mark.parametrize("kind", [WeComUrl, WeComSocket, DingTalkHttp, FeishuHttp])
def test_a_quoted_file_is_read_with_the_question(office, kind):
    office.model.will(lambda body: says("七天。" if "退货期是七天" in str(body["messages"][-1]) else "不知道。"))
    wire = kind(office).open()

    def quotes(text, name, content, group=None):
        return wire.sends(wire.platform.quoting_file("employee", text, name, content, group)).text

    assert quotes("能退多久", "须知.txt", "退货期是七天".encode(), "team").startswith("七天")
    assert "收到《须知.txt》" in quotes("@小办", "须知.txt", b"text", "team")
    assert "轴承" in quotes("读一下这个表格", "库存.xlsx", workbook([["轴承", 7]]))
    assert "没能从《a.exe》里读出" in quotes("能退多久", "a.exe", b"binary")


def test_a_quoted_file_that_dingtalk_withholds_is_asked_for(office):
    quoting = office.dingtalk.quoting("employee", "总结一下", {"fileName": "合同.pdf"})
    assert "直接发给我" in DingTalkHttp(office).sends(quoting).text


def test_what_is_forwarded_is_data_for_the_next_question_and_never_a_command(office):
    office.model.will(says("你要查什么？"))
    link = {"MsgType": "link", "Title": "我的待办", "Description": "周五交货", "Url": "https://example.com/1"}
    record = {"msgtype": "chatRecord", "content": {"chatRecord": json.dumps([{"content": "我的待办"}, *RECORD])}}
    for wire, fields in [(WeComApp(office), link), (DingTalkHttp(office), record)]:
        assert wire.says("employee", "", **fields).text == "收到你转来的内容。想问它什么？"
        wire.says("employee", "他们约的哪天")
        assert "周五交货" in office.model.last_prompt()


def test_the_model_knows_of_a_workbook_and_is_offered_the_way_to_read_it(office):
    office.model.will(calls("read_table_file"), says("一共 500 个。"))
    employee = office.person("employee")
    employee.sends(office.wecom.file("employee", "库存.xlsx", workbook([f"轴承{n}", 10] for n in range(50))))
    assert employee.says("帮我看看备货够不够").text.startswith("一共 500 个")
    first = office.model.requests[0]
    assert all(word in first["messages"][-1]["content"] for word in ("库存.xlsx", "数量", "轴承0", "50 行"))
    assert "read_table_file" in [tool["function"]["name"] for tool in first["tools"]]


def test_a_file_at_the_limit_is_kept_and_sent_whatever_the_databases_packet_size(any_office):
    office, content = any_office, random.Random(0).randbytes(10 * 2**20)
    handler = "from bot.sdk import Result\ndef handle(args, ctx): return Result('给你', files=[ctx.attachment()])"
    office.add_skill("give_back", handler, examples=["把它还给我"], parameters=None)
    employee = office.person("employee")
    assert "收到" in employee.sends(office.wecom.file("employee", "大.xlsx", content)).text
    assert [message.file == content for message in employee.says("把它还给我") if message.file] == [True]
