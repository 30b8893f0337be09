"""Messages as people send them."""

import io
import json

import docx
import pytest

from adapters.im.dingtalk.inbound import message_event
from adapters.im.mentions import without_mentions
from adapters.im.wecom.bot import parse
from bot.store.tables import inbox_files
from tests.standins.dingtalk import CORP_ID, DingTalk
from tests.standins.model import says


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("@小办 我的待办", "我的待办"),
        ("@小办我的待办", "我的待办"),
        ("@小办，我的待办", "我的待办"),
        ("我的待办@小办", "我的待办"),
        ("@Ops Bot 我的待办", "我的待办"),
        ("@Ops Bot weekly numbers", "weekly numbers"),
        ("@Bot ERP 库存", "ERP 库存"),
        ("@OA 小助手 我的待办", "我的待办"),
        ("@运营 小助手 我的待办", "我的待办"),
        ("@行政 小 王\u2005我的待办", "我的待办"),
        ("我的待办 @Ops Bot", "我的待办"),
        ("@张三 @小办 我的待办", "我的待办"),
        ("@张三 @Ops Bot 我的待办", "我的待办"),
        ("@小办 @张三 的电话", "张三 的电话"),
        ("@张三 的电话 @Ops Bot", "张三 的电话"),
        ("@Ops Bot 查一下 @张三", "查一下 张三"),
        ("@小办 发给 lin@example.com", "发给 lin@example.com"),
        ("@小办 单价 @ 5 元", "单价 @ 5 元"),
        ("@小办", ""),
    ],
)
def test_mentions_are_taken_out_of_a_question(said, asked):
    assert without_mentions(said, ["小办"], in_group=True, names_bot=True) == asked


def test_a_mention_that_cannot_be_the_bots_is_kept_as_a_name():
    assert without_mentions("查一下 @张三", ["小办"], in_group=True, names_bot=False) == "查一下 张三"
    assert without_mentions("@张三 电话", ["小办"], in_group=False, names_bot=False) == "张三 电话"


@pytest.mark.parametrize(
    "quoted",
    [
        {"text": "报销单"},
        {"content": "报销单"},
        {"richText": [{"msgType": "text", "content": "报销单"}, {"msgType": "picture", "content": "code"}]},
        {"cardContent": [{"elementType": "RICHTEXT", "children": [{"elementType": "TEXT", "value": "报销单"}]}]},
    ],
)
def test_each_shape_of_a_dingtalk_quote(quoted):
    body = DingTalk().quoting("employee", "到哪了", quoted)["content"].encode()
    assert message_event(body, "dingtalk", CORP_ID, "").quote == "报销单"


@pytest.mark.parametrize("texts", [["@运营机器人", "我的待办"], ["我的待办", "@运营机器人"]])
def test_a_mention_in_dingtalk_rich_text_does_not_run_into_the_question(texts):
    body = {"msgId": "1", "conversationType": "2", "atUsers": [{"dingtalkId": "bot"}], "msgtype": "richText"}
    body["content"] = {"richText": [{"text": text} for text in texts]}
    event = message_event(json.dumps(body).encode(), "dingtalk", CORP_ID, "")
    assert without_mentions(event.text, ["小办"], True, event.names_bot) == "我的待办"


def test_a_dingtalk_quote_with_no_content_is_no_quote():
    body = json.loads(DingTalk().quoting("employee", "到哪了", "")["content"])
    del body["text"]["repliedMsg"]["content"]
    event = message_event(json.dumps(body).encode(), "dingtalk", CORP_ID, "")
    assert (event.text.strip(), event.quote) == ("到哪了", "")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"voice": {"content": "报销单"}}, "报销单"),
        ({"mixed": {"msg_item": [{"text": {"content": "报销单"}}, {"image": {"url": "x"}}]}}, "报销单"),
        ({"image": {"url": "x"}}, ""),
    ],
)
def test_each_shape_of_a_wecom_message_or_quote(body, words):
    message = parse({"msgid": "1", "from": {"userid": "a"}, **body, "quote": body})
    assert (message.words, message.quote.words) == (words, words)


def test_files_are_read_refused_with_a_reason_and_forgotten(any_office):
    office = any_office
    office.model.will(lambda body: says("有" if "三十天" in str(body["messages"][-1]) else "没有"))
    employee = office.person("employee")

    def sends(name, content):
        return employee.sends(office.wecom.file("employee", name, content)).text

    assert "超过了 10 MB" in sends("大.pdf", b"x" * (10 * 2**20 + 1))
    assert "还读不了" in sends("a.exe", b"binary")
    assert "读出文字" in sends("坏.pdf", b"not a PDF") and "读出文字" in sends("坏.docx", b"not a zip")
    assert "读一下这个表格" in sends("库存.csv", b"a,b\n1,2\n")
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("账期是三十天")
    document.save(saved)
    assert sends("合同.docx", saved.getvalue()) == "收到《合同.docx》。想问它什么？"
    answers = [employee.says(text).text for text in ("多久结一次", "随便聊聊", "再看看那个文件")]
    assert [answer.splitlines()[0] for answer in answers] == ["有", "没有", "有"]
    assert [row.name for row in office.rows(inbox_files)] == ["库存.csv", "合同.docx"]
    office.later(1801)
    assert office.rows(inbox_files) == []
